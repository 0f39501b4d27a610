"""What each kind of move is worth. No cycle of moves gains points under either table."""

from typing import NamedTuple

from klondike_engine.game.rules import Rules


class Points(NamedTuple):
    start: int
    waste_to_tableau: int
    to_foundation: int
    card_turned: int
    taken_back: int


POINTS = {
    "standard": Points(
        start=0, waste_to_tableau=5, to_foundation=10, card_turned=5, taken_back=-15
    ),
    "vegas": Points(start=-52, waste_to_tableau=0, to_foundation=5, card_turned=0, taken_back=-5),
}


def recycle_points(rules: Rules, nth: int) -> int:
    """The worth of turning the waste over for the ``nth`` time."""
    if rules.scoring == "vegas":
        return 0
    if rules.draw == 1:
        return -100
    return -20 if nth >= 4 else 0


def displayed_score(rules: Rules, score: int) -> int:
    """A standard score shows as 0 while it is negative; the debt is still carried."""
    return max(score, 0) if rules.scoring == "standard" else score
