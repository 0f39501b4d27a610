"""One player's line in the result of a race."""

from typing import Literal, TypeAlias

from msgspec import Struct

from klondike_engine.race.seat_events import Status

Criterion: TypeAlias = Literal[
    "score", "finished", "moves", "time", "foundation", "face_down", "reached", "tie", "alone"
]


class Placing(Struct, frozen=True):
    """Times are milliseconds from the start."""

    id: str
    place: int
    """Equal results share a place."""
    status: Status
    time: int | None
    """When the game was won."""
    foundation: int
    """With ``face_down`` and ``reached``, the best position and when it was first reached."""
    face_down: int
    reached: int
    moves: int
    score: int
    decided_by: Criterion
    """What parts this player from the one above; for the first, from the one below."""
