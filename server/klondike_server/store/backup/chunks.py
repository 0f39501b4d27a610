"""What a backup holds, in no store's layout. The fields and tags are part of the file's format."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta, Struct

ROWS = 1000
"""In one chunk, which is all that a restore holds in memory or sends to Redis at once."""

Instant: TypeAlias = Annotated[int, Meta(ge=0, lt=2**48)]
T = TypeVar("T")


class Clock(Struct, array_like=True, tag="clock"):
    """Without the wall time of its last tick, so that all the time since counts as an outage."""

    now: Instant
    position: int


class Entries(Struct, array_like=True, tag="entries"):
    rows: list[tuple[str, int, Instant, bytes]]
    """(log, version, at, content), each log's in order."""


class Records(Struct, array_like=True, tag="records"):
    rows: list[tuple[str, bytes]]


class Members(Struct, array_like=True, tag="members"):
    rows: list[tuple[str, str, int]]
    """(index, member, position)"""


class Gates(Struct, array_like=True, tag="gates"):
    rows: list[tuple[str, int]]


class Jobs(Struct, array_like=True, tag="jobs"):
    rows: list[tuple[str, int]]
    """(job, due). Claims are left behind with their processes, and a claimed job is due at once."""


Chunk: TypeAlias = Clock | Entries | Records | Members | Gates | Jobs


def batched(items: Iterable[T], size: int = ROWS) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
