"""The store's write, its short form, and the batch that carries many of both in one commit."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

FOREVER = 2**46
"""Milliseconds: over two thousand years, yet exact in Lua's and Redis's floating point."""

Entry: TypeAlias = tuple[int, bytes]
"""A log entry: the clock when it was stored, and its content."""

Reason: TypeAlias = Literal["claim", "gate", "version", "record"]


class Claim(NamedTuple):
    """The right to complete a job. It lapses if the job is rescheduled or claimed again."""

    job: str
    token: str


class Write(Struct, array_like=True):
    """A transaction: if every condition holds, every change is made, at one instant of the clock.

    The order of the fields is also in commit.lua.
    """

    # Conditions, checked in this order.
    claim: Claim | tuple[()] = ()
    """Must be current. The write completes that job, unless it also reschedules it."""
    gate: str = ""
    """Must be open."""
    expect: dict[str, int] = {}
    """How many entries each of these logs must have."""
    holds: dict[str, bytes] = {}
    """What each of these records must hold; empty if it must not exist."""

    # Changes.
    appends: dict[str, list[bytes]] = {}
    erased_logs: list[str] = []
    records: dict[str, bytes] = {}
    """An empty one is erased."""
    listed: list[tuple[str, str]] = []
    """(index, member) pairs to add, or to move to the front."""
    ranked: list[tuple[str, str, int]] = []
    """(index, member, position), for an index that is ordered by the writer: highest first."""
    unlisted: list[tuple[str, str]] = []
    gates: dict[str, int] = {}
    """Each shuts at most this many milliseconds from now: a new one opens, and 0 shuts at once."""
    jobs: dict[str, int] = {}
    """Each falls due this many milliseconds from now, whenever it was due before."""
    jobs_at: dict[str, int] = {}
    """Likewise, at a time on the clock."""

    # News, sent if the write succeeds.
    channels: list[str] = []
    """Whose listeners hear of the appends and the notice."""
    notice: bytes = b""
    """Heard by whoever is listening at the time, and not stored."""


class Append(Struct, array_like=True, gc=False):
    """The commonest write, a move, in a form that costs a fraction as much to carry and apply.

    If the gate is open and the log has this version, the entry is appended. The order of the fields
    is also in commit.lua.
    """

    gate: str
    """Also the channel on which other processes hear of it. This process's listener is not told."""
    log: str
    version: int
    entry: bytes


class Conflict(Exception):
    """A condition did not hold, and nothing was written. Reload and decide again."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Batch(NamedTuple):
    number: int
    """Rises by one for each of a process's batches; a repeat of the last is not applied again."""
    writes: list[Write]
    renew: list[Claim]
    claim_up_to: int
    appends: Sequence[Append] = ()
    """Applied before the writes."""
    earliest: int = 0
    """The clock moves on to this at least. The process may have timed moves through a pause that
    the store did not count: a new process ended it, or a primary whose calendar is behind."""


class Receipt(NamedTuple):
    now: int
    wall: int
    """The calendar where the store is, in Unix milliseconds."""
    outcomes: list[Reason | list[int]]
    """For each write, why it failed, or each log's version before its appends."""
    claims: list[Claim]
    next_due: int
    """When the next job is due, or its claim lapses."""
    refused: dict[int, Reason]
    """The appends that failed, by their place in the batch."""
