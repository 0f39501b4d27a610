"""The bots on offer: how well each plays, and how fast."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

from klondike_engine.bots.choosing import Skill
from klondike_engine.bots.player import Player
from klondike_engine.game.moves import Move
from klondike_engine.game.rules import Rules
from klondike_engine.game.view import View

Bot: TypeAlias = Callable[[View], Move | None]
"""Answers a view with a move, or with None to give up."""


class _Medians(NamedTuple):
    """Seconds to a win under each preset, as measured by bench/bots.py."""

    classic: int
    classic_strict: int
    draw3: int
    one_pass: int
    vegas: int


@dataclass(frozen=True)
class Level:
    title: str
    _skill: Skill
    beat_ms: int
    """How long an ordinary card move takes."""
    _medians: _Medians

    def typical_seconds(self, rules: Rules) -> int:
        """The median time of this level's wins, under the preset most like these rules."""
        medians, few_passes = self._medians, rules.passes is not None and rules.passes <= 3
        if rules.draw == 3:
            return medians.vegas if few_passes else medians.draw3
        if rules.passes == 1:
            return medians.one_pass
        return medians.classic_strict if rules.group_limit else medians.classic

    def new_bot(self, seed: int) -> Bot:
        return Player(self._skill, seed)


DEFAULT_LEVEL = "medium"
LEVELS: Mapping[str, Level] = MappingProxyType(
    {
        "easy": Level(
            "Easy Bot",
            Skill(breadth=8, whim=60, hasty=True),
            2400,
            _Medians(382, 341, 355, 323, 297),
        ),
        "medium": Level(
            "Medium Bot",
            Skill(breadth=14, whim=200),
            1500,
            _Medians(268, 233, 237, 202, 200),
        ),
        "hard": Level(
            "Hard Bot",
            Skill(breadth=120, whim=30),
            950,
            _Medians(168, 159, 149, 128, 122),
        ),
        "expert": Level(
            "Expert Bot",
            Skill(breadth=3000, slack=2, whim=5, patient=True, foresight=True),
            600,
            _Medians(114, 105, 97, 83, 79),
        ),
    }
)


def new_bot(level: str, seed: int) -> Bot:
    """A bot for one game. The same seed plays the same way; other seeds vary."""
    if level not in LEVELS:
        raise ValueError(f"{level!r:.40} is not a bot level; choose from {', '.join(LEVELS)}")
    return LEVELS[level].new_bot(seed)
