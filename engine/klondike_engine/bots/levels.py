"""The bots on offer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import TypeAlias

from klondike_engine.game.moves import DRAW, Move
from klondike_engine.game.rules import Rules
from klondike_engine.game.view import WASTE, View

Bot: TypeAlias = Callable[[View], Move | None]


@dataclass(frozen=True)
class Level:
    title: str
    move_ms: int

    def typical_seconds(self, rules: Rules) -> int:
        return self.move_ms * 150 // 1000


DEFAULT_LEVEL = "medium"
LEVELS: Mapping[str, Level] = MappingProxyType(
    {
        "easy": Level("Easy Bot", 2400),
        "medium": Level("Medium Bot", 1600),
        "hard": Level("Hard Bot", 1100),
        "expert": Level("Expert Bot", 700),
    }
)


def _useful(view: View) -> list[Move]:
    heads = {view.face_up(i)[0] for i, hidden in enumerate(view.face_down) if hidden}
    moves = [m for m in view.table_moves() if m.column is None or m.card in heads]
    return moves or (view.placements(view.waste[-1], WASTE) if view.drawn else [])


def hint(view: View) -> Move | None:
    if moves := _useful(view):
        return moves[0]
    ahead = view.copy()
    for _ in range(50):
        if DRAW not in ahead.legal_moves() or (view.rules.reshuffle and ahead.recycles > 9):
            return None
        ahead.advance(DRAW)
        if None in ahead.talon[: ahead.drawn] or _useful(ahead):
            return DRAW
    return None


def new_bot(level: str, seed: int) -> Bot:
    random = Random(f"{LEVELS[level].title} {seed}")
    return lambda view: random.choice(moves) if (moves := _useful(view)) else hint(view)
