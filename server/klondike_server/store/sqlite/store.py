"""The store for one process: a SQLite database, used from one thread beside the event loop."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from klondike_server.store.clock import OUTAGE_RECORD
from klondike_server.store.contract import LEASE_MS, Store, StoreError, check_format, gap_limits
from klondike_server.store.sqlite.journal import JOURNAL_TABLE, Journal, settled_version
from klondike_server.store.sqlite.thread import DatabaseThread
from klondike_server.store.write import FOREVER, Batch, Claim, Entry, Reason, Receipt, Write

DATABASE = "klondike.sqlite3"
SQLITE_FORMAT = 5
"""Format 1 had no journal. Since then it has been one more than that of Redis and backups."""
OLDEST_SQLITE = (3, 24)
"""It brought ON CONFLICT DO UPDATE. Python uses the system's SQLite, which is often years old."""

SCHEMA = f"""
BEGIN;
CREATE TABLE clock (now INTEGER NOT NULL, wall INTEGER NOT NULL, position INTEGER NOT NULL);
INSERT INTO clock VALUES (0, 0, 0);
CREATE TABLE entries (
    log TEXT, version INTEGER, at INTEGER NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (log, version)
) WITHOUT ROWID;
CREATE TABLE records (key TEXT PRIMARY KEY, content BLOB NOT NULL) WITHOUT ROWID;
CREATE TABLE members (
    list TEXT, member TEXT, position INTEGER NOT NULL, PRIMARY KEY (list, member)
) WITHOUT ROWID;
CREATE INDEX members_in_order ON members (list, position);
CREATE TABLE gates (gate TEXT PRIMARY KEY, shuts INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE jobs (job TEXT PRIMARY KEY, due INTEGER NOT NULL, token TEXT) WITHOUT ROWID;
CREATE INDEX jobs_in_order ON jobs (due);
{JOURNAL_TABLE};
PRAGMA user_version = {SQLITE_FORMAT};
COMMIT;
"""


class SqliteStore(Store):
    # A failed transaction is rolled back whole, so repeating it needs no record of the last batch.
    outage_errors = (sqlite3.OperationalError,)

    def __init__(self, directory: Path, *, serving: bool = True) -> None:
        """Only one process may be ``serving``, since no other would hear its news."""
        super().__init__()
        self._serving = serving
        self._directory = directory
        self._thread = DatabaseThread()
        self._connections: list[sqlite3.Connection] = []
        self._opened = False

    async def _connect(self) -> None:
        try:
            await self._thread.run(self._open_database)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"Cannot keep data in {self._directory} ({error}); pass another --data directory."
            ) from None

    def _open_database(self) -> None:
        # Before anything opens it for writing, which would fold a crashed server's log into it.
        self._check_format(format_of(self._directory / DATABASE))
        # The database holds the deals of running races, so other users may not read it.
        self._directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        # An open transaction on a file of its own is a lock that every system frees on a crash.
        lock = sqlite3.connect(self._directory / "lock", timeout=1, isolation_level=None)
        self._connections.append(lock)
        try:
            if self._serving:
                lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            _check_locking(self._directory)
            raise StoreError(
                f"Another server is using {self._directory}; pass another --data directory,"
                " or use --redis to run several."
            ) from None
        self._db = sqlite3.connect(
            self._directory / DATABASE, isolation_level=None, cached_statements=256
        )
        self._connections.append(self._db)
        found = self._db.execute("PRAGMA user_version").fetchone()[0]
        self._check_format(found)
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        # On macOS a plain fsync leaves the data in the drive's cache.
        self._db.execute("PRAGMA fullfsync = ON")
        self._db.execute("PRAGMA secure_delete = ON")
        self._db.execute("PRAGMA temp_store = MEMORY")
        # Moves wait behind a checkpoint, and each one has a fixed cost too.
        self._db.execute("PRAGMA wal_autocheckpoint = 2000")
        # The page cache is left at its 2 MB: a larger one measured no faster, and fills slowly.
        if not found:
            self._db.executescript(SCHEMA)
        elif found < SQLITE_FORMAT:
            upgrade = f"{JOURNAL_TABLE}; PRAGMA user_version = {SQLITE_FORMAT}"
            self._db.executescript(f"BEGIN IMMEDIATE; {upgrade}; COMMIT;")
        self._journal = Journal(self._db)
        self._opened = True

    def _check_format(self, found: int) -> None:
        if found:
            check_format(found, str(self._directory), SQLITE_FORMAT)

    async def _disconnect(self) -> None:
        if self._opened and self._serving:
            self._opened = False
            await self._thread.run(self._empty_journal)
        while self._connections:
            await self._thread.run(self._connections.pop().close)
        self._thread.stop()

    def _empty_journal(self) -> None:
        """So that a store at rest has its logs in one table. Nothing depends on it."""
        with suppress(sqlite3.OperationalError), self._transaction("IMMEDIATE"):
            self._journal.empty()

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute(f"BEGIN {kind}")
                self._journal.refresh()
                yield
        except BaseException:
            self._journal.forget()
            raise

    async def _apply(self, batch: Batch) -> Receipt:
        return await self._thread.run(lambda: self._transact(batch))

    def _transact(self, batch: Batch) -> Receipt:
        db, journal = self._db, self._journal
        with self._transaction("IMMEDIATE"):
            wall = time.time_ns() // 1_000_000
            now = self._tick(wall, batch.earliest, *gap_limits(batch))

            refused = journal.append(batch.appends, now)
            # A full write knows only of ``entries``.
            journal.settle(
                log for w in batch.writes for log in (*w.expect, *w.appends, *w.erased_logs)
            )
            outcomes = [self._refusal(w, now) or self._change(w, now) for w in batch.writes]
            journal.write(now)

            if batch.renew:
                db.executemany(
                    "UPDATE jobs SET due = ? WHERE job = ? AND token = ?",
                    [(now + LEASE_MS, *claim) for claim in batch.renew],
                )
            claims: list[Claim] = []
            if (next_due := self._next_due()) <= now and batch.claim_up_to:
                claims = self._claim(batch, now)
                next_due = self._next_due()
        return Receipt(now, wall, outcomes, claims, next_due, refused)

    def _tick(self, wall: int, earliest: int, longest_gap: int, most_counted: int) -> int:
        db = self._db
        now, gap = db.execute("SELECT now, ? - wall FROM clock", (wall,)).fetchone()
        if abs(gap) <= longest_gap:
            now += max(gap, 0)
        elif now > 0:
            now += max(min(gap, most_counted), 0)
            db.execute("REPLACE INTO records VALUES (?, ?)", (OUTAGE_RECORD, b"%d" % now))
        now = max(now, earliest)
        db.execute("UPDATE clock SET now = ?, wall = ?", (now, wall))
        return int(now)

    def _next_due(self) -> int:
        (due,) = self._db.execute("SELECT min(due) FROM jobs").fetchone()
        return FOREVER if due is None else int(due)

    def _claim(self, batch: Batch, now: int) -> list[Claim]:
        due = self._db.execute(
            "SELECT job FROM jobs WHERE due <= ? ORDER BY due LIMIT ?", (now, batch.claim_up_to)
        )
        claims = [Claim(job, f"{self.process}:{batch.number}") for (job,) in due.fetchall()]
        self._db.executemany(
            "UPDATE jobs SET due = ?, token = ? WHERE job = ?",
            [(now + LEASE_MS, token, job) for job, token in claims],
        )
        return claims

    def _refusal(self, write: Write, now: int) -> Reason | None:
        if write.claim and not self._exists("jobs WHERE job = ? AND token = ?", *write.claim):
            return "claim"
        if write.gate and not self._exists("gates WHERE gate = ? AND shuts > ?", write.gate, now):
            return "gate"
        if any(settled_version(self._db, log) != n for log, n in write.expect.items()):
            return "version"
        if any((self._record(key) or b"") != content for key, content in write.holds.items()):
            return "record"
        return None

    def _change(self, write: Write, now: int) -> list[int]:
        db = self._db
        versions = []
        for log, contents in write.appends.items():
            version = write.expect[log] if log in write.expect else settled_version(db, log)
            versions.append(version)
            db.executemany(
                "INSERT INTO entries VALUES (?, ?, ?, ?)",
                [(log, n, now, content) for n, content in enumerate(contents, version + 1)],
            )
        for log in write.erased_logs:
            db.execute("DELETE FROM entries WHERE log = ?", (log,))
            self._journal.erased(log)
        for key, content in write.records.items():
            if content:
                db.execute("REPLACE INTO records VALUES (?, ?)", (key, content))
            else:
                db.execute("DELETE FROM records WHERE key = ?", (key,))
        for member in write.listed:
            db.execute("UPDATE clock SET position = position + 1")
            db.execute("REPLACE INTO members SELECT ?, ?, position FROM clock", member)
        db.executemany("REPLACE INTO members VALUES (?, ?, ?)", write.ranked)
        for member in write.unlisted:
            db.execute("DELETE FROM members WHERE list = ? AND member = ?", member)
        for gate, within in write.gates.items():
            self._journal.gate_changed(gate)
            if within:
                db.execute(
                    "INSERT INTO gates VALUES (?, ?)"
                    " ON CONFLICT (gate) DO UPDATE SET shuts = min(shuts, excluded.shuts)",
                    (gate, now + within),
                )
            else:
                db.execute("DELETE FROM gates WHERE gate = ?", (gate,))
        if write.claim:
            db.execute("DELETE FROM jobs WHERE job = ? AND token = ?", write.claim)
        due = {job: now + delay for job, delay in write.jobs.items()} | write.jobs_at
        for job in due.items():
            db.execute("REPLACE INTO jobs VALUES (?, ?, NULL)", job)
        return versions

    def _exists(self, rows: str, *values: object) -> bool:
        return self._db.execute(f"SELECT 1 FROM {rows}", values).fetchone() is not None

    async def _read(self, logs: Mapping[str, int], most: int) -> list[list[Entry]]:
        return await self._thread.run(lambda: self._entries(logs, most))

    def _entries(self, logs: Mapping[str, int], most: int) -> list[list[Entry]]:
        query = """SELECT at, content FROM entries WHERE log = ? AND version > ?
            ORDER BY version LIMIT ?"""
        with self._transaction("DEFERRED"):
            return [
                [*self._db.execute(query, (*since, most)), *self._journal.after(*since)][:most]
                for since in logs.items()
            ]

    async def _records(self, keys: Sequence[str]) -> list[bytes | None]:
        return await self._thread.run(lambda: [self._record(key) for key in keys])

    def _record(self, key: str) -> bytes | None:
        found = self._db.execute("SELECT content FROM records WHERE key = ?", (key,)).fetchone()
        return None if found is None else bytes(found[0])

    async def _page(self, index: str, limit: int, before: int) -> list[tuple[str, int]]:
        query = (
            "SELECT member, position FROM members WHERE list = ? AND position < ?"
            " ORDER BY position DESC LIMIT ?"
        )
        return await self._thread.run(
            lambda: self._db.execute(query, (index, before, limit)).fetchall()
        )


def _check_locking(directory: Path) -> None:
    """SQLite says "busy" too where no file can be locked, so try one that nobody else has."""
    with (
        TemporaryDirectory(dir=directory) as folder,
        closing(sqlite3.connect(Path(folder, "lock"), timeout=0)) as lock,
    ):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise StoreError(
                f"Files in {directory} cannot be locked, as on some network shares;"
                " pass a --data directory on a local disk."
            ) from None


def open_to_read(database: Path) -> sqlite3.Connection:
    """For looking into a store without changing a byte of it."""
    # Closing a writable connection would fold in a write-ahead log that a crash left behind;
    # a read-only one would leave an empty log where there was none.
    mode = "ro" if database.with_name(f"{database.name}-wal").exists() else "rw"
    return sqlite3.connect(f"{database.absolute().as_uri()}?mode={mode}", uri=True)


def format_of(database: Path) -> int:
    """0 if nothing has been stored there. Serving, backing up and restoring all ask this first."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and --data needs"
            f" {'.'.join(map(str, OLDEST_SQLITE))} or newer; use another Python, or --redis."
        )
    if not database.exists():
        return 0
    with closing(open_to_read(database)) as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])
