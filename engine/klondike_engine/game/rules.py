"""The variations of Klondike, and the presets that name the usual ones."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

MAX_PASSES = 100


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """Each field is explained in docs/rules.md."""

    draw: int = 1
    passes: int | None = None
    open_waste: bool = False
    reshuffle: bool = False
    take_back: bool = True
    empty_column: Literal["king", "any"] = "king"
    group_limit: bool = False
    aces_first: bool = False
    undo: bool = True
    scoring: Literal["standard", "vegas"] = "standard"

    def __post_init__(self) -> None:
        if type(self.draw) is not int or self.draw not in (1, 3):
            raise ValueError(f"draw must be 1 or 3, not {self.draw!r}")
        if self.passes is not None and not (
            type(self.passes) is int and 1 <= self.passes <= MAX_PASSES
        ):
            raise ValueError(
                f"passes must be 1 to {MAX_PASSES}, or left empty for no limit, not {self.passes!r}"
            )
        if self.empty_column not in ("king", "any"):
            raise ValueError(f"empty_column must be 'king' or 'any', not {self.empty_column!r}")
        if self.scoring not in ("standard", "vegas"):
            raise ValueError(f"scoring must be 'standard' or 'vegas', not {self.scoring!r}")
        for switch in ("open_waste", "reshuffle", "take_back", "group_limit", "aces_first", "undo"):
            if not isinstance(getattr(self, switch), bool):
                raise ValueError(f"{switch} must be true or false, not {getattr(self, switch)!r}")


_CLASSIC = Rules(open_waste=True)
_ONE_PASS = Rules(passes=1, undo=False)

DEFAULT_PRESET = "classic"
PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        "classic": _CLASSIC,
        "one-pass": _ONE_PASS,
        "draw3": Rules(draw=3),
        "vegas": Rules(draw=3, passes=3, undo=False, scoring="vegas"),
        "classic-strict": replace(_CLASSIC, take_back=False, group_limit=True),
        "one-pass-strict": replace(_ONE_PASS, take_back=False, aces_first=True),
    }
)
