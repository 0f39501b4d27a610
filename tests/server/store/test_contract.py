"""What every store promises. Each test runs on SQLite and on a real Redis."""

import asyncio
import time

import pytest

from klondike_server.store import FOREVER, Append, Claim, Conflict, StoreError, Write
from klondike_server.store.contract import LEASE_MS, MAX_WRITES
from tests.support import stores


@pytest.fixture
async def store(place):
    opened = place.store()
    await opened.open()
    yield opened
    await opened.close()


async def contents(store, log, since=0):
    return [content for _, content in (await store.read({log: since}))[0]]


async def refusal(store, write):
    with pytest.raises(Conflict) as caught:
        await store.commit(write)
    return caught.value.reason


def claims_of(store, *, hold):
    """A queue of the store's claims. A held claim is renewed; any other has a dead claimant."""
    claims = asyncio.Queue()

    async def run(claim):
        claims.put_nowait(claim)
        if hold:
            await asyncio.Event().wait()

    store.claim_jobs(run)
    return claims


async def test_a_log_is_read_in_order_from_any_version_with_the_stamps_of_its_writes(store):
    first = await store.commit(Write(appends={"log": [b"a", b"b"]}))
    second = await store.commit(Write(appends={"log": [b"c"]}))
    assert await store.read({"log": 1, "other": 0}) == [[(first, b"b"), (second, b"c")], []]
    assert await contents(store, "log", 3) == []


async def test_any_bytes_and_any_names_are_kept_exactly(store):
    every_byte = bytes(range(256)) * 300
    await store.commit(Write(appends={"lög/*": [every_byte, b""]}, records={"ké y": every_byte}))
    assert await contents(store, "lög/*") == [every_byte, b""]
    assert await store.records(["ké y", "absent"]) == [every_byte, None]


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ({"expect": {"log": 0}}, "version"),
        ({"expect": {"log": 1, "other": 1}}, "version"),
        ({"holds": {"taken": b""}}, "record"),
        ({"holds": {"taken": b"2"}}, "record"),
        ({"holds": {"absent": b"1"}}, "record"),
        ({"gate": "never opened"}, "gate"),
        ({"claim": Claim("job", "made up")}, "claim"),
    ],
)
async def test_a_write_whose_condition_fails_changes_nothing(store, place, condition, reason):
    await store.commit(Write(appends={"log": [b"a"]}, records={"taken": b"1"}, jobs={"job": 9000}))
    before = place.everything()
    write = Write(
        appends={"log": [b"b"], "other": [b"c"]},
        records={"taken": b"2", "new": b"3"},
        listed=[("index", "member")],
        gates={"gate": 1000},
        **condition,
    )
    assert await refusal(store, write) == reason
    assert place.everything() == before
    assert await store.page("index", 10) == []
    assert await refusal(store, Write(gate="gate")) == "gate"


async def test_writes_from_one_turn_share_a_commit_and_fail_separately(store):
    batches, apply = [], store._apply
    store._apply = lambda batch: (batches.append(len(batch.writes)), apply(batch))[1]
    outcomes = await asyncio.gather(
        *(store.commit(Write(expect={"log": v}, appends={"log": [b"%d" % v]})) for v in (0, 0, 1)),
        return_exceptions=True,
    )
    assert [isinstance(outcome, Conflict) for outcome in outcomes] == [False, True, False]
    assert [size for size in batches if size] == [3]
    assert await contents(store, "log") == [b"0", b"1"]


async def test_more_writes_than_one_commit_takes_are_all_stored_in_order(store):
    entries = [b"%d" % number for number in range(MAX_WRITES + 5)]
    await asyncio.gather(*(store.commit(Write(appends={"log": [entry]})) for entry in entries))
    assert await contents(store, "log") == entries


async def test_an_index_pages_newest_first(store):
    await store.commit(Write(listed=[("index", member) for member in "abcd"]))
    await store.commit(Write(listed=[("index", "a"), ("other", "z")], unlisted=[("index", "c")]))
    first = await store.page("index", 2)
    rest = await store.page("index", 2, first[-1][1])
    assert [member for member, _ in first + rest] == ["a", "d", "b"]


async def test_an_index_may_be_ordered_by_its_writer_with_large_positions(store):
    top = 2**52
    await store.commit(Write(ranked=[("index", "a", top - 2), ("index", "b", top - 1)]))
    await store.commit(Write(ranked=[("index", "c", 0), ("index", "a", top)]))
    assert await store.page("index", 5) == [("a", top), ("b", top - 1), ("c", 0)]
    assert await store.page("index", 1, top) == [("b", top - 1)]


async def test_records_and_logs_can_be_erased(store):
    await store.commit(Write(holds={"key": b""}, records={"key": b"a"}, appends={"log": [b"a"]}))
    await store.commit(Write(holds={"key": b"a"}, records={"key": b""}, erased_logs=["log"]))
    assert (await store.record("key"), await contents(store, "log")) == (None, [])


async def test_a_gate_shuts_on_time_and_can_only_be_hastened(store, place):
    await store.commit(Write(gates={"gate": FOREVER}))
    await store.commit(Write(gate="gate", gates={"gate": 60_000}))
    await store.commit(Write(gate="gate", gates={"gate": 600_000}))
    await place.pass_time(store, 40)
    await store.commit(Write(gate="gate"))
    await place.pass_time(store, 20)
    assert await refusal(store, Write(gate="gate")) == "gate"


async def test_shutting_a_gate_fences_the_very_next_write(store):
    await store.commit(Write(gates={"gate": FOREVER}))
    shut = store.commit(Write(gates={"gate": 0}))
    assert await refusal(store, Write(gate="gate")) == "gate"
    await shut


async def test_the_clock_runs_with_real_time(store):
    start, claims = await store.commit(Write(jobs={"job": 150})), claims_of(store, hold=True)
    await claims.get()
    assert store.confirmed_now >= start + 150


async def test_an_outage_costs_only_its_first_seconds_and_is_recorded(store, place):
    before = await store.commit(Write(gates={"gate": 60_000}))
    await place.suffer_outage(store, 3600)
    after = await store.commit(Write(gate="gate"))
    assert before + 5000 <= await store.last_outage() <= after < before + 60_000


async def test_the_clock_catches_up_with_a_pause_that_only_a_server_counted(store):
    store.clock._stamped_at -= 4
    timed = store.now
    assert await store.commit(Write()) >= timed


async def test_the_clock_never_runs_backwards_when_the_wall_clock_does(store, place):
    await place.pass_time(store, 100)
    before = await store.commit(Write())
    place.shift_clock("wall", 50_000)
    assert await store.commit(Write()) >= before


async def test_a_job_is_claimed_when_due_and_completes_inside_its_write(store, place):
    claims = claims_of(store, hold=False)
    await store.commit(Write(jobs={"soon": 60_000}, jobs_at={"late": store.now + 600_000}))
    await place.pass_time(store, 61)
    claim = await claims.get()
    assert claim.job == "soon"
    await store.commit(Write(claim=claim, appends={"log": [b"done"]}))
    assert await refusal(store, Write(claim=claim)) == "claim"
    await place.pass_time(store, 600)
    assert (await claims.get()).job == "late"


async def test_a_dead_claimants_job_comes_back_and_its_claim_is_void(store, place):
    claims = claims_of(store, hold=False)
    await store.commit(Write(jobs={"job": 0}))
    dead = await claims.get()
    await place.pass_time(store, LEASE_MS / 1000)
    current = await claims.get()
    assert await refusal(store, Write(claim=dead)) == "claim"
    await store.commit(Write(claim=current))


async def test_a_living_claimant_keeps_its_job_however_long_it_takes(store, place):
    claims = claims_of(store, hold=True)
    await store.commit(Write(jobs={"job": 0}))
    claim = await claims.get()
    for _ in range(10):
        await place.pass_time(store, 1)
    await store.commit(Write(claim=claim))
    assert claims.empty()


async def test_rescheduling_a_job_voids_its_claim(store):
    claims = claims_of(store, hold=True)
    await store.commit(Write(jobs={"job": 0}))
    claim = await claims.get()
    await store.commit(Write(jobs={"job": 60_000}))
    assert await refusal(store, Write(claim=claim)) == "claim"


async def test_a_listener_hears_its_channels_successful_writes_once(store):
    heard = []

    class Listener:
        def appended(self, log, version, entries):
            heard.append((log, version, entries))

        def noticed(self, notice):
            heard.append(notice)

        def missed(self):
            pass

    store.listen("channel", Listener())
    await store.commit(Write(appends={"b": [b"1"]}, channels=["elsewhere"]))
    await refusal(store, Write(expect={"a": 5}, appends={"a": [b"no"]}, channels=["channel"]))
    store.announce("channel", b"notice")
    at = await store.commit(Write(appends={"b": [b"2"], "a": [b"3", b"4"]}, channels=["channel"]))
    store.unlisten("channel")
    await store.commit(Write(appends={"a": [b"5"]}, channels=["channel"]))
    assert heard == [b"notice", ("b", 1, [(at, b"2")]), ("a", 0, [(at, b"3"), (at, b"4")])]


async def test_everything_survives_reopening(place):
    first = place.store()
    await first.open()
    await place.pass_time(first, 100)
    at = await first.commit(
        Write(
            appends={"log": [b"a"]},
            records={"key": b"b"},
            listed=[("index", "c")],
            gates={"gate": 60_000},
            jobs={"job": 0},
        )
    )
    await first.close()

    second = place.store()
    await second.open()
    assert await second.commit(Write(gate="gate", expect={"log": 1})) >= at
    assert await second.record("key") == b"b"
    assert [member for member, _ in await second.page("index", 5)] == ["c"]
    assert (await claims_of(second, hold=True).get()).job == "job"
    await second.close()


async def test_data_of_a_newer_format_is_refused_untouched(place):
    first = place.store()
    await first.open()
    await first.commit(Write(records={"key": b"value"}))
    await first.close()
    place.set_format(place.format + 1)
    before = place.everything()
    with pytest.raises(StoreError, match=f"format {place.format + 1}.*upgrade"):
        await place.store().open()
    assert place.everything() == before


async def appended(store, *fields):
    """Why the append was refused; None once it is stored."""
    return (await stores.appended(store, Append(*fields)))[1]


async def test_appends_share_a_commit_and_fail_separately(store, place):
    await store.commit(Write(gates={"open": FOREVER, "late": 1000}, appends={"old": [b"a"]}))
    await place.pass_time(store, 2)
    cases = [
        (("open", "new", 0, b"\xff"), None),
        (("open", "new", 0, b"twin"), "version"),
        (("open", "old", 0, b"behind"), "version"),
        (("open", "old", 3, b"far ahead"), "version"),
        (("open", "gap", 1, b"ahead"), "version"),
        (("late", "old", 1, b"late"), "gate"),
        (("absent", "old", 1, b"never"), "gate"),
        (("open", "old", 1, b"b"), None),
    ]
    outcomes = await asyncio.gather(*(appended(store, *fields) for fields, _ in cases))
    assert outcomes == [reason for _, reason in cases]
    found = [await contents(store, log) for log in ("new", "old", "gap")]
    assert found == [[b"\xff"], [b"a", b"b"], []]
    for fields, reason in cases[1:-1]:
        assert await appended(store, *fields) == reason


@pytest.mark.parametrize("faulty", [0, 100, 149])
async def test_only_the_append_at_fault_is_refused_wherever_it_lies_in_a_commit(store, faulty):
    await store.commit(Write(gates={"gate": FOREVER}))
    logs = [f"log {number * 37 % 150}" for number in range(150)]
    asked = [appended(store, "gate", log, int(n == faulty), b"x") for n, log in enumerate(logs)]
    assert await asyncio.gather(*asked) == ["version" if n == faulty else None for n in range(150)]
    found = await store.read(dict.fromkeys(logs, 0))
    assert [len(log) for log in found] == [int(n != faulty) for n in range(150)]


async def test_more_appends_than_one_commit_holds_are_all_stored(store):
    await store.commit(Write(gates={"gate": FOREVER}))
    logs = [f"log {number}" for number in range(MAX_WRITES + 100)]
    outcomes = await asyncio.gather(*(appended(store, "gate", log, 0, b"x") for log in logs))
    assert set(outcomes) == {None}
    assert {len(log) for log in await store.read(dict.fromkeys(logs, 0))} == {1}


async def test_a_writer_that_fails_stops_nobody_else(store, caplog):
    await store.commit(Write(gates={"gate": FOREVER}))
    store.append(Append("gate", "one", 0, b"x"), lambda at, reason: 1 / 0)
    assert await appended(store, "gate", "two", 0, b"x") is None
    assert "A writer failed." in caplog.text
    caplog.clear()


async def test_a_resting_process_hands_its_jobs_back_at_once(store):
    claims = claims_of(store, hold=True)
    await store.commit(Write(jobs={"job": 0}))
    held = await claims.get()
    await store.release_jobs()
    assert await refusal(store, Write(claim=held)) == "claim"
    assert claims.empty()
    assert (await claims_of(store, hold=True).get()).job == "job"


async def test_the_date_is_the_calendar_where_the_store_is(store):
    assert abs(store.date - time.time()) < 60


async def test_opening_older_data_marks_it_so_that_the_older_release_refuses_it(place):
    for _ in range(2):
        store = place.store()
        await store.open()
        await store.close()
        assert place.stored_format() == place.format
        place.set_format(place.format - 1)
