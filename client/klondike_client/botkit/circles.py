"""Noticing that a bot is getting nowhere."""

from collections import Counter
from collections.abc import Hashable

from klondike_engine import View

MOST_VISITS = 10
"""To one position. A bot that plays by chance may well come back to it a few times."""
MOST_IDLE_MOVES = 300


class Circles:
    """Progress is a new card seen, or fewer cards face down, in the talon or off the foundations
    than ever before. There is only so much of it, so every game ends."""

    def __init__(self) -> None:
        self._idle_moves = 0
        self._fewest: tuple[int, ...] | None = None
        self._visits: Counter[Hashable] = Counter()

    def going_round(self, view: View) -> bool:
        """Call it once for each position, in order."""
        left = (view.talon.count(None), sum(view.face_down), len(view.talon), -view.best_foundation)
        fewest = tuple(map(min, left, self._fewest or left))
        if fewest == self._fewest:
            self._idle_moves += 1
        else:
            self._fewest, self._idle_moves = fewest, 0
            self._visits.clear()
        # Each reshuffle is a new chance, though the stock looks the same.
        shuffles = view.recycles if view.rules.reshuffle else 0
        position = (shuffles, view.drawn, *map(tuple, (view.talon, *view.columns)))
        self._visits[position] += 1
        return self._visits[position] >= MOST_VISITS or self._idle_moves >= MOST_IDLE_MOVES
