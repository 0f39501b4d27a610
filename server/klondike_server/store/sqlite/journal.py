"""Where a SQLite store keeps its latest appends, until each log has several to move at once.

In ``entries``, every log's end is on a page of its own, so a commit of 300 moves would write 300
pages. As one row of ``journal`` they take five. A log is its rows in ``entries``, followed by what
the journal has beyond them.
"""

import sqlite3
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import chain
from typing import Any, TypeAlias

import msgspec

from klondike_server.store.write import Append, Entry, Reason

JOURNAL_TABLE = """
CREATE TABLE IF NOT EXISTS journal (
    number INTEGER PRIMARY KEY, at INTEGER NOT NULL, appends BLOB NOT NULL
)"""
"""``appends`` is a MessagePack array of [log, version, content]. Version 0 erases the log."""
KEPT_MS = 10_000
KEPT_ENTRIES = 100_000
"""Past either, the log that has waited longest is settled: moved into ``entries``."""
SETTLED_WHEN_IDLE = 500
"""A commit settles twice the entries that it appends, or this many if it appends none. The logs of
a round fall due together, and settling them at once would hold up acks."""

_Row: TypeAlias = tuple[str, int, int, bytes]
"""Of ``entries``: log, version, at, content."""
_COLUMNS = 4
_ERASED = 0
_ROWS_A_STATEMENT = 100
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[tuple[str, int, bytes]]).decode


class _Tail:
    """What the journal has of one log."""

    def __init__(self, version: int, first_row: int, since: int) -> None:
        self.version = version
        """The log's, with these entries."""
        self.values: list[Any] = []
        """Its rows for ``entries``, run together as a statement takes them."""
        self.first_row, self.since = first_row, since
        self.gate = ""
        """The one that was read for its sake, and is forgotten when it is settled."""

    @property
    def size(self) -> int:
        return len(self.values) // _COLUMNS

    def rows(self) -> Iterator[_Row]:
        values = iter(self.values)
        return zip(values, values, values, values, strict=True)


class Journal:
    """A copy in memory of the table. Each transaction begins with ``refresh``."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._data_version: int | None = None
        self._tails: OrderedDict[str, _Tail] = OrderedDict()
        self._held = 0
        self._shuts: dict[str, int] = {}
        """When gates shut. Each is here for the sake of one tail, so they never outnumber those."""
        self._unwritten: list[tuple[str, int, bytes]] = []
        self._first_row = self._next_row = 0

    def refresh(self) -> None:
        """Read the table, unless nobody else has written to the database since last time."""
        (data_version,) = self._db.execute("PRAGMA data_version").fetchone()
        if data_version == self._data_version:
            return
        self._tails, self._shuts, self._unwritten = OrderedDict(), {}, []
        rows = self._db.execute("SELECT * FROM journal ORDER BY number").fetchall()
        self._first_row, self._next_row = (rows[0][0], rows[-1][0] + 1) if rows else (0, 0)
        for number, at, appends in rows:
            for log, version, content in _decode(appends):
                if version == _ERASED:
                    self._tails.pop(log, None)
                    continue
                tail = self._tails.get(log) or self._new_tail(log, number, at)
                if version > tail.version:
                    tail.version = version
                    tail.values += log, version, at, content
        self._held = sum(tail.size for tail in self._tails.values())
        self._data_version = data_version

    def forget(self) -> None:
        """A transaction has failed, so what it changed here is not so."""
        self._data_version = None

    def after(self, log: str, version: int) -> list[Entry]:
        """What the journal has of a log, beyond this version."""
        rows = self._tails[log].rows() if log in self._tails else ()
        return [(at, content) for _, number, at, content in rows if number > version]

    def rows(self) -> Iterator[_Row]:
        """In the order of ``entries``."""
        return chain.from_iterable([self._tails[log].rows() for log in sorted(self._tails)])

    def append(self, appends: Sequence[Append], now: int) -> dict[int, Reason]:
        """Gives those that are refused, by their place."""
        tails, shuts, unwritten = self._tails, self._shuts, self._unwritten
        refused: dict[int, Reason] = {}
        for place, append in enumerate(appends):
            tail = tails.get(append.log) or self._new_tail(append.log, self._next_row, now)
            if (shuts.get(append.gate) or self._read_gate(append.gate, tail)) <= now:
                refused[place] = "gate"
            elif append.version != tail.version:
                refused[place] = "version"
            else:
                tail.version += 1
                tail.values += append.log, tail.version, now, append.entry
                unwritten.append((append.log, tail.version, append.entry))
        self._held += len(appends) - len(refused)
        return refused

    def gate_changed(self, gate: str) -> None:
        self._shuts.pop(gate, None)

    def erased(self, log: str) -> None:
        """A settled log has been erased, and rows here that still name it must not revive it."""
        self._unwritten.append((log, _ERASED, b""))

    def settle(self, logs: Iterable[str]) -> None:
        """Make ``entries`` hold these logs whole."""
        values: list[object] = []
        for log in logs:
            if (tail := self._tails.pop(log, None)) is not None:
                values += tail.values
                self._held -= tail.size
                self._shuts.pop(tail.gate, None)
        for start in range(0, len(values), _COLUMNS * _ROWS_A_STATEMENT):
            some = values[start : start + _COLUMNS * _ROWS_A_STATEMENT]
            self._db.execute(_inserting(len(some) // _COLUMNS), some)

    def write(self, now: int) -> None:
        """End a transaction: settle the logs that are due, and put its appends in the table."""
        due, moved, most = [], 0, 2 * len(self._unwritten) or SETTLED_WHEN_IDLE
        for log, tail in self._tails.items():
            may_wait = now - tail.since < KEPT_MS and self._held - moved <= KEPT_ENTRIES
            if may_wait or moved >= most:
                break
            due.append(log)
            moved += tail.size
        self.settle(due)
        self._write_row(now)

    def empty(self) -> None:
        self.settle(list(self._tails))
        self._write_row(0)

    def _write_row(self, now: int) -> None:
        appends, self._unwritten = self._unwritten, []
        # With no tails every row goes, and an erasure has nothing left to cancel.
        if appends and self._tails:
            row = (self._next_row, now, _encode(appends))
            self._db.execute("INSERT INTO journal VALUES (?, ?, ?)", row)
            self._next_row += 1
        needed = next((tail.first_row for tail in self._tails.values()), self._next_row)
        if needed > self._first_row:
            self._db.execute("DELETE FROM journal WHERE number < ?", (needed,))
            self._first_row = needed

    def _new_tail(self, log: str, first_row: int, since: int) -> _Tail:
        tail = self._tails[log] = _Tail(settled_version(self._db, log), first_row, since)
        return tail

    def _read_gate(self, gate: str, tail: _Tail) -> int:
        self._shuts.pop(tail.gate, None)
        found = self._db.execute("SELECT shuts FROM gates WHERE gate = ?", (gate,)).fetchone()
        tail.gate, self._shuts[gate] = gate, found[0] if found else 0
        return self._shuts[gate]


def settled_version(db: sqlite3.Connection, log: str) -> int:
    return db.execute("SELECT max(version) FROM entries WHERE log = ?", (log,)).fetchone()[0] or 0


def all_entries(db: sqlite3.Connection) -> Iterator[_Row]:
    """Every log, whole and in order, for one who only reads. Call it within a transaction."""
    journal = Journal(db)
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'journal'").fetchone():
        journal.refresh()
    return merge(db.execute("SELECT * FROM entries ORDER BY log, version"), journal.rows())


@cache
def _inserting(rows: int) -> str:
    """One statement for many, since each statement makes two threads trade Python's lock."""
    return f"INSERT INTO entries VALUES {', '.join(['(?, ?, ?, ?)'] * rows)}"
