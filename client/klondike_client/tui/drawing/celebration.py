"""A few seconds of falling suits, for a win."""

import time
from random import Random

from klondike_client.tui.drawing.canvas import Area, Canvas
from klondike_client.tui.words import SUIT_SIGNS

_LAST_START = 2.0
_LONGEST_FALL = 2.0


class Celebration:
    def __init__(self) -> None:
        self._began = time.monotonic()

    @property
    def over(self) -> bool:
        return time.monotonic() - self._began > _LAST_START + _LONGEST_FALL

    def draw(self, canvas: Canvas, area: Area) -> None:
        # The same seed each time, so that each frame finds the same suits a little further down.
        random, seconds = Random(0), time.monotonic() - self._began
        styles = (canvas.look.accent, canvas.look.warning, canvas.look.strong)
        for x in range(area.x, area.right):
            suit, style = random.choice([*SUIT_SIGNS.values()]), random.choice(styles)
            fallen = (seconds - random.uniform(0, _LAST_START)) / random.uniform(1, _LONGEST_FALL)
            if 0 <= fallen < 1:
                canvas.put(x, area.y + int(fallen * area.height), suit, style)
