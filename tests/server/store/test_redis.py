"""What only the Redis store has to cope with: other processes, and a link that fails."""

import asyncio
from contextlib import asynccontextmanager

import msgpack
import pytest
from redis import Redis, ResponseError

from klondike_server.store import FOREVER, Append, Write
from klondike_server.store.redis import subscriber
from klondike_server.store.redis.store import KEYS, RedisStore
from klondike_server.store.write import Batch
from tests.support.processes import RedisProcess
from tests.support.stores import FaultyLink, RedisPlace


@pytest.fixture
def url(redis):
    return RedisPlace(f"{redis.url}/2").url


@asynccontextmanager
async def opened(url):
    store = RedisStore(url)
    await store.open()
    try:
        yield store
    finally:
        await store.close()


class Inbox(asyncio.Queue):
    def appended(self, log, version, entries):
        self.put_nowait((log, version, entries))

    def noticed(self, notice):
        self.put_nowait(notice)

    def missed(self):
        self.put_nowait("missed")


async def listening(store):
    inbox = Inbox()
    store.listen("channel", inbox)
    assert await inbox.get() == "missed"
    return inbox


async def test_news_reaches_other_processes_and_does_not_echo(url):
    async with opened(url) as here, opened(url) as there:
        near, far = await listening(here), await listening(there)
        at = await here.commit(Write(appends={"log": [b"\xff\x00"]}, channels=["channel"]))
        assert await far.get() == await near.get() == ("log", 0, [(at, b"\xff\x00")])
        there.announce("channel", b"notice")
        assert await near.get() == b"notice"


async def append(store, version):
    stored = asyncio.get_running_loop().create_future()
    store.append(Append("channel", "log", version, b"x"), lambda at, _: stored.set_result(at))
    return await stored


async def test_nothing_is_published_until_another_process_listens(url):
    async with opened(url) as here, opened(url) as there:
        spy = Redis.from_url(url).pubsub()
        spy.psubscribe(f"{KEYS}2:channel")
        assert spy.get_message(timeout=5)["type"] == "psubscribe"
        await listening(here)
        await here.commit(Write(gates={"channel": FOREVER}, channels=["channel"], notice=b"alone"))
        await append(here, 0)
        far = await listening(there)
        at = await append(here, 1)
        assert await far.get() == ("log", 1, [(at, b"x")])
        first = spy.get_message(timeout=5)["data"].removeprefix(here.process.encode())
        assert msgpack.unpackb(first) == [at, [["log", 1, ["x"]]], ""]
        spy.close()


async def test_a_process_that_was_alone_is_heard_by_one_that_starts_later(url):
    async with opened(url) as here:
        await listening(here)
        await here.commit(Write(gates={"channel": FOREVER}))
        await append(here, 0)
        async with opened(url) as there:
            far = await listening(there)
            at = await append(here, 1)
            assert await far.get() == ("log", 1, [(at, b"x")])


async def test_reads_asked_together_share_round_trips_and_not_their_fates(url):
    async with opened(url) as store:
        records = {f"record-{number}": b"%d" % number for number in range(250)}
        await store.commit(Write(records=records))
        with Redis.from_url(url) as admin:
            admin.set(f"{KEYS}log:spoilt", "not a list")
        trips, fetch = [], store._reads._fetch
        store._reads._fetch = lambda reads: trips.append(len(reads)) or fetch(reads)
        spoilt = asyncio.create_task(store._read({"spoilt": 0}, 1))
        abandoned, *asked = (asyncio.create_task(store.record(key)) for key in records)
        await asyncio.sleep(0)
        abandoned.cancel()
        assert await asyncio.gather(*asked) == list(records.values())[1:]
        with pytest.raises(ResponseError, match="WRONGTYPE"):
            await spoilt
        assert trips == [100, 100, 51]


async def test_a_writer_that_has_lost_its_own_subscription_is_still_heard(url, monkeypatch):
    monkeypatch.setattr(subscriber, "RETRY_SECONDS", 60)
    async with opened(f"{url}?client_name=here") as here, opened(url) as there:
        await listening(here)
        far = await listening(there)
        await here.commit(Write(gates={"channel": FOREVER}))
        with Redis.from_url(url) as admin:
            (connection,) = (c for c in admin.client_list("pubsub") if c["name"] == "here")
            admin.client_kill_filter(_id=connection["id"])
        at = await append(here, 0)
        assert await far.get() == ("log", 0, [(at, b"x")])


async def test_news_stays_within_its_database(url, redis):
    other = RedisPlace(f"{redis.url}/3").url
    async with opened(url) as here, opened(url) as there, opened(other) as stranger:
        inbox = await listening(here)
        await stranger.commit(Write(channels=["channel"], notice=b"not ours"))
        await there.commit(Write(channels=["channel"], notice=b"ours"))
        assert await inbox.get() == b"ours"


async def test_a_write_whose_reply_is_lost_succeeds_and_is_applied_once(url, redis):
    async with FaultyLink(redis.port) as link, opened(f"{link.url}/2") as store:
        link.lose_reply_to = b"only once"
        await asyncio.gather(
            store.commit(Write(appends={"blind": [b"only once"]})),
            store.commit(Write(expect={"checked": 0}, appends={"checked": [b"only once"]})),
        )
        assert link.replies_lost == 1
        assert [len(log) for log in await store.read({"blind": 0, "checked": 0})] == [1, 1]


async def test_a_stale_copy_of_an_earlier_batch_is_not_applied(url):
    async with opened(url) as store:
        await store.commit(Write())
        await store._apply(Batch(1, [Write(appends={"log": [b"late"]})], [], 0))
        assert await store.read({"log": 0}) == [[]]


async def test_a_silently_dead_subscription_is_replaced(url, redis, monkeypatch):
    monkeypatch.setattr(subscriber, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(subscriber, "SILENCE_SECONDS", 1.5)
    async with (
        FaultyLink(redis.port) as link,
        opened(f"{link.url}/2") as here,
        opened(url) as there,
    ):
        inbox = await listening(here)
        link.silence_subscribers()
        await there.commit(Write(channels=["channel"], notice=b"lost"))
        assert await inbox.get() == "missed"
        await there.commit(Write(channels=["channel"], notice=b"heard"))
        assert await inbox.get() == b"heard"


async def test_a_write_waits_for_redis_to_restart(tmp_path):
    redis = RedisProcess(tmp_path)
    # Otherwise, on a busy disk, Redis may answer before it has written what must outlast the kill.
    redis.command += ["--appendfsync", "always"]
    with redis:
        async with opened(redis.url) as store:
            inbox = await listening(store)
            await store.commit(Write(appends={"log": [b"before"]}))
            redis.kill()
            during = store.commit(Write(expect={"log": 1}, appends={"log": [b"during"]}))
            await asyncio.to_thread(redis.start)
            await during
            assert [entry for _, entry in (await store.read({"log": 0}))[0]] == [
                b"before",
                b"during",
            ]
            assert await inbox.get() == "missed"


async def test_each_job_is_claimed_by_one_process(url):
    claims = asyncio.Queue()

    async def run(claim):
        claims.put_nowait(claim.job)
        await asyncio.Event().wait()

    async with opened(url) as here, opened(url) as there:
        here.claim_jobs(run)
        there.claim_jobs(run)
        jobs = {f"job {number}": number % 20 for number in range(300)}
        await asyncio.gather(here.commit(Write(jobs=jobs)), there.commit(Write()))
        assert sorted([await claims.get() for _ in jobs]) == sorted(jobs)
