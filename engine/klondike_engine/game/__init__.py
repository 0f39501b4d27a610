"""One player, one deal: cards, rules, moves and what has been seen. Knows nothing of races."""
