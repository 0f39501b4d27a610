"""SQLite's journal changes where an entry lies, and nothing that a reader or writer can tell."""

import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, closing
from random import Random

import pytest

from klondike_server.store import FOREVER, Append, Write
from klondike_server.store.backup.chunks import Entries
from klondike_server.store.backup.sqlite import snapshot
from klondike_server.store.sqlite import journal as sqlite_journal
from klondike_server.store.sqlite.store import DATABASE, SCHEMA, SqliteStore
from tests.support.stores import SqlitePlace, appended

LOGS = [f"log {number}" for number in range(6)]


@pytest.fixture
def place(tmp_path):
    return SqlitePlace(tmp_path / "data")


@asynccontextmanager
async def opened(directory, **options):
    store = SqliteStore(directory, **options)
    await store.open()
    try:
        yield store
    finally:
        await store.close()


def as_if_killed(place, folder):
    """A copy of the database as its last commit left it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with (
        closing(sqlite3.connect(place.directory / DATABASE)) as db,
        closing(sqlite3.connect(folder / DATABASE)) as copy,
    ):
        db.backup(copy)
    return folder


def backed_up(directory):
    logs = defaultdict(list)
    for chunk in snapshot(directory):
        for log, version, at, content in chunk.rows if isinstance(chunk, Entries) else ():
            logs[log].append((at, content))
            assert version == len(logs[log])
    return [logs[log] for log in LOGS]


def rows(place):
    return [place.execute(f"SELECT count(*) FROM {t}")[0][0] for t in ("entries", "journal")]


class Model:
    """Random writes, each checked against plain lists."""

    def __init__(self, chance):
        self.chance, self.seen = chance, Counter()
        self.logs, self.gates = {log: [] for log in LOGS}, set()

    async def step(self, store):
        [act] = self.chance.choices([self.append, self.write, self.erase, self.gate], [14, 2, 1, 1])
        await act(store, self.chance.choice(LOGS), self.chance.randbytes(2))

    async def append(self, store, log, content):
        gate, slip = self.chance.choice("ab"), self.chance.choice([0] * 8 + [-1, 1])
        at, reason = await appended(store, Append(gate, log, len(self.logs[log]) + slip, content))
        assert reason == ("gate" if gate not in self.gates else "version" if slip else None)
        self.seen[reason] += 1
        if reason is None:
            self.logs[log].append((at, content))

    async def write(self, store, log, content):
        expect = {each: len(self.logs[each]) for each in self.chance.sample(LOGS, 2)}
        at = await store.commit(Write(expect=expect, appends={log: [content]}))
        self.logs[log].append((at, content))

    async def erase(self, store, log, _):
        await store.commit(Write(erased_logs=[log]))
        self.logs[log] = []

    async def gate(self, store, *_):
        gate, opening = self.chance.choice("ab"), self.chance.random() < 0.75
        await store.commit(Write(gates={gate: FOREVER if opening else 0}))
        (self.gates.add if opening else self.gates.discard)(gate)

    async def check(self, store):
        since = {log: self.chance.choice([0, self.chance.randrange(12)]) for log in LOGS}
        assert await store.read(since) == [self.logs[log][since[log] :] for log in LOGS]


@pytest.mark.parametrize("kept", [3, 12, 1000])
async def test_the_logs_are_whole_to_every_reader_and_after_any_crash(
    kept, place, tmp_path, monkeypatch
):
    monkeypatch.setattr(sqlite_journal, "KEPT_ENTRIES", kept)
    model = Model(Random(kept))
    async with opened(place.directory) as store:
        for step in range(300):
            await model.step(store)
            await model.check(store)
            assert backed_up(place.directory) == list(model.logs.values())
            if step % 20 == 19:
                async with opened(as_if_killed(place, tmp_path / "copy")) as restarted:
                    await model.check(restarted)
    assert min(model.seen[reason] for reason in (None, "gate", "version")) > 10


async def test_a_second_process_shares_the_logs_and_the_gates(place):
    model = Model(Random(1))
    async with opened(place.directory) as one, opened(place.directory, serving=False) as other:
        for _ in range(300):
            await model.step(model.chance.choice([one, other]))
            await model.check(model.chance.choice([one, other]))


async def test_a_commit_that_fails_at_its_end_is_repeated_and_stores_each_entry_once(
    place, monkeypatch, caplog
):
    monkeypatch.setattr(sqlite_journal, "KEPT_ENTRIES", 4)
    model, failures = Model(Random(2)), Random(3)
    async with opened(place.directory) as store:
        next_due = store._next_due

        def unreliable():
            if failures.random() < 0.2:
                raise sqlite3.OperationalError("database or disk is full")
            return next_due()

        store._next_due = unreliable
        for _ in range(120):
            await model.step(store)
            await model.check(store)
    assert caplog.text.count("The store is back") > 10
    caplog.clear()


async def test_the_journal_empties_with_time_and_when_the_server_stops(place):
    async with opened(place.directory) as store:
        await store.commit(Write(gates={"gate": FOREVER}))
        for version in range(3):
            await appended(store, Append("gate", "log", version, b"x"))
        assert rows(place) == [0, 3]
        await place.pass_time(store, sqlite_journal.KEPT_MS / 1000)
        assert rows(place) == [3, 0]
        await appended(store, Append("gate", "log", 3, b"x"))
        assert rows(place) == [3, 1]
    assert rows(place) == [4, 0]


def test_logs_that_fall_due_together_are_settled_at_twice_the_pace_of_play():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(f"{SCHEMA} INSERT INTO gates VALUES ('gate', {FOREVER});")
        journal, settled = sqlite_journal.Journal(db), []
        for now, moves in enumerate([600, 3, 3, 0]):
            journal.append([Append("gate", f"{now} {n}", 0, b"x") for n in range(moves)], now)
            journal.write(now and sqlite_journal.KEPT_MS)
            settled += db.execute("SELECT count(*) FROM entries").fetchone()
    assert settled == [0, 6, 12, 512]


async def test_a_journal_that_is_never_idle_stays_small_on_disk_and_in_memory(place, monkeypatch):
    monkeypatch.setattr(sqlite_journal, "KEPT_ENTRIES", 10)
    async with opened(place.directory) as store:
        await store.commit(Write(gates={f"gate {number}": FOREVER for number in range(50)}))
        for move in range(200):
            race = move // 4
            await appended(store, Append(f"gate {race}", f"log {race}", move % 4, b"x"))
            assert rows(place)[1] <= 10
            assert len(store._journal._tails) + len(store._journal._shuts) <= 8
        assert rows(place)[0] >= 190


async def test_a_commit_is_flushed_through_the_drive_s_cache_where_that_must_be_asked_for(tmp_path):
    async with opened(tmp_path) as store:
        flushing = "SELECT * FROM pragma_synchronous, pragma_fullfsync"
        assert await store._thread.run(lambda: store._db.execute(flushing).fetchone()) == (2, 1)
