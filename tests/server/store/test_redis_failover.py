"""Replicas, and a primary that changes: nothing is told that a failover could take back."""

import asyncio
import subprocess
import time
from contextlib import AsyncExitStack

import pytest

from klondike_server.runtime.counters import counted
from klondike_server.store import StoreError, Write, contract
from klondike_server.store.backup import redis as backup
from klondike_server.store.redis import store as redis_store
from klondike_server.store.redis.store import RedisStore
from klondike_server.websocket import drain
from tests.server.store.test_redis import listening
from tests.support.processes import free_port
from tests.support.replication import SERVICE, Nodes, until
from tests.support.stores import FaultyLink, RedisPlace
from tests.support.wire import started


@pytest.fixture
def nodes(tmp_path):
    with Nodes(tmp_path) as running:
        yield running


@pytest.fixture
async def open_store(nodes):
    async def opened(url, **options):
        store = RedisStore(url, **options)
        stack.push_async_callback(store.close)
        await store.open()
        return store

    async with AsyncExitStack() as stack:
        yield opened


@pytest.fixture
def patience(monkeypatch):
    """Without end, unless the test sets it."""

    def set_to(seconds):
        monkeypatch.setattr(redis_store, "PATIENCE_SECONDS", seconds)

    set_to(600)
    monkeypatch.setattr(redis_store, "WAIT_MS", 20)
    return set_to


def add(store, entry):
    return store.commit(Write(appends={"log": [entry]}, channels=["channel"]))


async def entries(store):
    return [entry for _, entry in (await store.read({"log": 0}))[0]]


def events(caplog):
    return [getattr(record, "event", None) for record in caplog.records]


async def test_nothing_is_acknowledged_read_or_heard_until_every_replica_has_it(
    nodes, open_store, patience, monkeypatch
):
    monkeypatch.setattr(contract, "TICK_MS", 600_000)  # A tick would be held up before the move.
    primary, _, slow = await nodes.primary_and_replicas(2)
    here, there = await open_store(primary.url), await open_store(primary.url)
    inbox = await listening(there)
    with slow.paused():
        stored = add(here, b"move")
        await until(lambda: primary.client.llen("klondike:log:log"))
        read = asyncio.create_task(entries(there))
        await primary.keeps_waiting()
        assert not stored.done() and not read.done() and inbox.empty()
    assert await inbox.get() == ("log", 0, [(await stored, b"move")])
    assert await read == [b"move"]


async def test_a_repeated_batch_waits_for_the_replica_too(nodes, open_store, patience, monkeypatch):
    monkeypatch.setattr(contract, "TICK_MS", 600_000)
    primary, replica = await nodes.primary_and_replicas()
    async with FaultyLink(primary.port) as link:
        store = await open_store(link.url)
        with replica.paused():
            stored = add(store, b"once")
            await primary.keeps_waiting()
            link.cut()
            await until(lambda: store._failing)
            await primary.keeps_waiting()
            assert not stored.done()
        await stored
        assert await entries(store) == [b"once"]


async def test_play_goes_on_without_a_replica_and_waits_for_it_again_once_it_is_back(
    nodes, open_store, patience, caplog
):
    primary, replica = await nodes.primary_and_replicas()
    store = await open_store(nodes.sentinel(primary).url)
    patience(0.05)
    with replica.paused():
        await add(store, b"alone")
        assert (counted.replicas, counted.replicas_missing) == (0, 1)
        assert "replicas_lost" in events(caplog)
        patience(600)
    await until(lambda: "replicas_back" in events(caplog))
    assert (counted.replicas, counted.replicas_missing) == (1, 0)


async def test_a_replica_is_waited_for_from_the_first_commit_after_its_return(
    nodes, open_store, patience, monkeypatch
):
    monkeypatch.setattr(redis_store, "WATCH_SECONDS", 600)
    monkeypatch.setattr(contract, "TICK_MS", 600_000)
    primary, replica = await nodes.primary_and_replicas()
    store = await open_store(primary.url)
    patience(0.02)
    with replica.paused():
        await add(store, b"alone")
    patience(600)
    await primary.replicated(1)
    with replica.paused():
        stored = add(store, b"together")
        await primary.keeps_waiting()
        assert not stored.done()
    await stored


async def test_a_strict_number_of_replicas_is_never_given_up(nodes, open_store, patience, caplog):
    primary, replica = await nodes.primary_and_replicas()
    with pytest.raises(StoreError, match=r"asks for 2, and Redis at .* has 1"):
        await open_store(primary.url, replicas=2)
    store = await open_store(primary.url, replicas=1)
    patience(0.02)
    with replica.paused():
        stored = add(store, b"move")
        await until(lambda: "--redis-replicas forbids fewer" in caplog.text)
        assert not stored.done() and not store.available
    await stored


async def test_a_primary_cut_off_from_all_but_us_acknowledges_nothing(
    nodes, open_store, patience, caplog
):
    primary, replica = await nodes.primary_and_replicas()
    sentinel = nodes.sentinel(primary)
    store = await open_store(sentinel.url)
    await add(store, b"before")
    primary.cut_off()
    patience(0.05)
    stored = add(store, b"during")
    # One that starts now sees no replica, and must not take it that there is none.
    late = RedisStore(sentinel.url)
    await late._connect()
    await late.close()
    assert late._replicas.needed == 1
    await until(lambda: "may be cut off" in caplog.text)
    assert not stored.done()
    sentinel.lose_patience()
    await stored
    assert replica.client.llen("klondike:log:log") == 2
    assert await entries(store) == [b"before", b"during"]


async def test_a_paused_primary_is_left_for_the_one_that_sentinel_names(
    nodes, open_store, monkeypatch
):
    monkeypatch.setattr("klondike_server.store.redis.primary.REPLY_SECONDS", 600)
    primary, _ = await nodes.primary_and_replicas()
    url = (sentinel := nodes.sentinel(primary)).url
    here, there = await open_store(url), await open_store(url)
    inbox = await listening(there)
    with primary.paused():
        read = asyncio.create_task(entries(there))
        sentinel.lose_patience()
        assert await inbox.get() == "missed"
        assert await read == []
        at = await add(here, b"after")
        assert await inbox.get() == ("log", 0, [(at, b"after")])
        assert "after" in repr(list(backup.snapshot(url)))


@pytest.mark.parametrize("watched", [True, False], ids=["Sentinel", "an address that moves"])
async def test_sockets_are_kept_while_a_replica_has_lost_the_primary_too(
    nodes, serve, monkeypatch, watched
):
    # Sentinels can vouch for a failover of any length, and a replica only for a short one.
    monkeypatch.setattr(redis_store, "AWAY_SECONDS", 0 if watched else 600)
    monkeypatch.setattr(redis_store, "BELIEVED_SECONDS", 600)
    primary, replica = await nodes.primary_and_replicas()
    place, sentinel = RedisPlace(primary.url), nodes.sentinel(primary)
    async with FaultyLink(primary.port) as link, AsyncExitStack() as stack:
        place.url = sentinel.url if watched else link.url
        site = await stack.enter_async_context(serve(place))
        race, north = await started(site)
        monkeypatch.setattr(drain, "STRANDED_CHECKS", 10**6)
        primary.kill()
        await until(lambda: site.app.store.failing_over)
        monkeypatch.setattr(drain, "STRANDED_CHECKS", 1)
        monkeypatch.setattr(drain, "HELD_UP_SECONDS", 0)
        await north.send("move", race=race, seq=1, move="D")
        await north.send("ping", sent=7)
        await north.until("held_up")
        assert not north.all("ack")
        sentinel.lose_patience()
        link._redis_port = replica.port
        await north.until("pong", sent=7)
        assert [ack["seq"] for ack in north.all("ack")] == [1]


async def test_a_replica_tells_a_frozen_primary_from_one_that_others_reach(nodes, open_store):
    primary, replica = await nodes.primary_and_replicas()
    discovery = (await open_store(primary.url))._discovery
    (endpoint,) = (await discovery.find()).replicas
    assert endpoint == ("127.0.0.1", replica.port)
    while not await discovery.hears_primary(endpoint):
        pass
    with primary.paused():
        while await discovery.hears_primary(endpoint):
            await asyncio.sleep(0.05)
        replica.ask("REPLICAOF NO ONE")
        assert not await discovery.hears_primary(endpoint)


@pytest.mark.parametrize("sentinels", [0, 1], ids=["no Sentinels", "one Sentinel of three"])
async def test_a_server_that_may_be_cut_off_with_a_replica_keeps_nobody_waiting(
    nodes, open_store, monkeypatch, sentinels
):
    monkeypatch.setattr(redis_store, "AWAY_SECONDS", 0)
    primary, replica = await nodes.primary_and_replicas()
    unreachable = f"//127.0.0.1:{free_port()},127.0.0.1:{free_port()},"
    url = nodes.sentinel(primary).url.replace("//", unreachable) if sentinels else primary.url
    store = await open_store(url)
    primary.kill()
    endpoint = "127.0.0.1", replica.port
    while await store._discovery.hears_primary(endpoint):
        pass
    await store._ask_if_down(endpoint, time.monotonic())
    assert not store.failing_over
    monkeypatch.setattr(redis_store, "AWAY_SECONDS", 600)
    await store._ask_if_down(endpoint, time.monotonic() + 600)
    assert store.failing_over


async def test_every_connection_follows_a_planned_failover(nodes, open_store):
    primary, replica = await nodes.primary_and_replicas()
    here, there = await open_store(primary.url), await open_store(primary.url)
    inbox = await listening(there)
    primary.ask("FAILOVER")
    assert await inbox.get() == "missed"
    at = await add(here, b"after")
    assert await inbox.get() == ("log", 0, [(at, b"after")])
    assert replica.client.info()["role"] == "master" and not primary.client.client_list("pubsub")


async def test_an_address_that_moves_is_followed_though_the_old_node_still_answers(
    nodes, open_store, patience
):
    primary, replica = await nodes.primary_and_replicas()
    async with FaultyLink(primary.port) as link:
        store = await open_store(link.url)
        replica.ask("REPLICAOF NO ONE")
        link._redis_port = replica.port
        await add(store, b"after")
        assert replica.client.llen("klondike:log:log") == 1
        assert await entries(store) == [b"after"]


async def test_a_store_that_went_backwards_takes_nothing_decided_before(nodes, open_store):
    primary, replica = await nodes.primary_and_replicas()
    store = await open_store(primary.url, replicas=0)
    await primary.replicated(1)
    replica.ask("REPLICAOF NO ONE")
    await add(store, b"lost")
    primary.ask("REPLICAOF", "127.0.0.1", replica.port)
    stored = add(store, b"decided on what was lost")
    await store.lost.wait()
    assert not stored.done() and not store.available
    assert await entries(await open_store(primary.url)) == []


async def test_a_cluster_s_former_primary_is_not_believed_over_its_successor(nodes, open_store):
    # Like one that is cut off, each takes every slot for its own.
    settings = ("--cluster-enabled", "yes", "--cluster-port")
    former, successor = both = [nodes.node(*settings, free_port()) for _ in range(2)]
    for node in both:
        node.ask("CLUSTER ADDSLOTSRANGE", 0, 16383)
    await until(lambda: all(node.ask("CLUSTER INFO")["cluster_state"] == "ok" for node in both))
    followed = (await open_store(successor.url))._primary.node
    discovery = (await open_store(former.url))._discovery
    assert (await discovery.find(followed)).run == followed.run
    successor.kill()
    assert (await discovery.find(followed)).endpoint == ("127.0.0.1", former.port)


async def test_a_cluster_is_entered_by_any_node_and_our_slot_is_followed(nodes, open_store):
    buses = [free_port(), free_port()]
    settings = ("--appendfsync", "always", "--cluster-enabled", "yes", "--cluster-port")
    first, second = (nodes.node(*settings, bus) for bus in buses)
    first.ask("CLUSTER ADDSLOTSRANGE", 0, 16383)
    first.ask("CLUSTER MEET", "127.0.0.1", second.port, buses[1])
    await until(
        lambda: all(n.ask("CLUSTER INFO")["cluster_state"] == "ok" for n in (first, second))
    )
    here, there = await open_store(second.url), await open_store(first.url)
    inbox = await listening(there)
    at = await add(here, b"before")
    assert await inbox.get() == ("log", 0, [(at, b"before")])

    slot = first.ask("CLUSTER KEYSLOT", "{klondike}")
    source, target = (node.ask("CLUSTER MYID") for node in (first, second))
    second.ask("CLUSTER SETSLOT", slot, "IMPORTING", source)
    first.ask("CLUSTER SETSLOT", slot, "MIGRATING", target)
    stored = add(here, b"during")
    await until(lambda: here._failing)
    first.ask("MIGRATE", "127.0.0.1", second.port, "", 0, 30_000, "KEYS", *first.client.keys())
    for node in (second, first):
        node.ask("CLUSTER SETSLOT", slot, "NODE", target)
    await stored
    await here.close()
    await there.close()
    chunks = list(backup.snapshot(first.url))
    second.client.flushall()
    backup.fill(first.url, chunks)
    assert await entries(await open_store(first.url)) == [b"before", b"during"]


async def test_tls_serves_the_store_and_its_backup(nodes, open_store, tmp_path):
    pem, port = tmp_path / "own.pem", free_port()
    making = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=own"
    names = ("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem)
    await asyncio.to_thread(subprocess.check_call, [*making.split(), *names])
    files = ("--tls-cert-file", pem, "--tls-key-file", pem)
    nodes.node("--tls-port", port, "--tls-auth-clients", "no", *files)
    with pytest.raises(StoreError, match="certificate verify failed"):
        await open_store(f"rediss://127.0.0.1:{port}")
    store = await open_store(url := f"rediss://127.0.0.1:{port}?ssl_ca_certs={pem}")
    await listening(store)
    await add(store, b"private")
    assert "private" in repr(list(backup.snapshot(url)))


async def test_a_user_without_rights_is_told_the_command_that_grants_them(
    nodes, open_store, caplog
):
    node = nodes.node()
    url = node.url.replace("//", "//tenant:secret@")
    node.ask("ACL SETUSER", "tenant", "on", ">secret", "~*", "+@all", "-wait")
    with pytest.raises(StoreError, match="refused wait, subscribe, publish") as refusal:
        await open_store(url)
    grant = str(refusal.value).partition("redis-cli ")[2].replace("'", "").split()
    node.ask("ACL SETUSER", "tenant", "reset", "on", ">secret")
    node.ask(*grant)
    store = await open_store(url)
    inbox = await listening(store)

    node.ask("ACL SETUSER", "tenant", "resetchannels")
    await until(lambda: "lacks rights" in caplog.text)
    assert not store.available
    node.ask(*grant)
    assert await inbox.get() == "missed"


async def test_a_redis_that_would_lose_data_is_refused_with_its_remedy(nodes, open_store):
    node = nodes.node("--appendonly", "no", "--maxmemory-policy", "volatile-lru")
    with pytest.raises(StoreError, match=r"neither.*may evict.*--redis-disposable") as refusal:
        await open_store(node.url)
    assert not node.client.keys()
    await open_store(node.url, disposable=True)
    node.ask(*str(refusal.value).split("`")[1].split()[5:])
    await open_store(node.url)


async def test_a_sentinel_that_would_undo_its_own_failover_is_refused_with_its_remedy(
    nodes, open_store
):
    primary, _ = await nodes.primary_and_replicas()
    sentinel = nodes.sentinel(primary)
    sentinel.ask("sentinel", "set", SERVICE, "down-after-milliseconds", 1999)
    with pytest.raises(StoreError, match=r"1999 ms.*--redis-disposable") as refusal:
        await open_store(sentinel.url)
    assert not primary.client.keys()
    await open_store(sentinel.url, disposable=True)
    sentinel.ask(*str(refusal.value).split("`")[1].split())
    await open_store(sentinel.url)


@pytest.mark.parametrize(
    "url", ["redis+sentinel://one,two", "redis+sentinel://one:x/name", "redis://host?colour=red"]
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(StoreError, match="--redis takes"):
        RedisStore(url)
