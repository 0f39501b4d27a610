"""Each fault: it is done to one server or to the whole rig, lasts a while, and is mended."""

import asyncio
import signal
import time
from collections.abc import Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from redis.asyncio import Redis

from tests.faults.ledger import Outage
from tests.faults.node import Node, start
from tests.faults.racers import Crowd, together
from tests.faults.rigs import GROUPS, Rig

SHORTEST_OUTAGE = 1.6
"""The clock cannot tell a much shorter one from the pause between two ticks."""
CLOCK_ERROR = 3 * 24 * 3600


class Blow(NamedTuple):
    rig: Rig
    crowd: Crowd
    node: Node
    seconds: float

    async def last(self):
        await asyncio.sleep(self.seconds)

    def complain(self, words):
        self.crowd.ledger.complaints.append(words)


class Fault(NamedTuple):
    strike: Callable
    stores: tuple[str, ...]
    whole: bool
    """It needs every server, so no other fault overlaps it."""


FAULTS: dict[str, Fault] = {}


def fault(*stores, whole=False):
    def register(strike):
        FAULTS[strike.__name__.replace("_", "-")] = Fault(strike, stores, whole)
        return strike

    return register


@fault("redis", *GROUPS)
async def kill_server(blow):
    await blow.node.end()
    await blow.last()
    await blow.node.start()


@fault("redis", *GROUPS)
async def freeze_server(blow):
    blow.node.send_signal(signal.SIGSTOP)
    await blow.last()
    blow.node.send_signal(signal.SIGCONT)


@fault("redis", *GROUPS, "sqlite")
async def stop_server(blow):
    if status := await blow.node.end(signal.SIGTERM):
        blow.complain(f"a server left with status {status} after SIGTERM")
    await blow.node.start()


@fault("redis")
async def cut_link(blow):
    blow.node.link.down = True
    blow.node.link.cut()
    await together(blow.last(), _check_unhealthy(blow, blow.node))
    blow.node.link.down = False


@fault("redis")
async def stall_link(blow):
    blow.node.link.flowing.clear()
    await blow.last()
    blow.node.link.flowing.set()


@fault("redis")
async def lose_replies(blow):
    link = blow.node.link
    link.losing_replies, link.replies_lost = True, 0
    await blow.last()
    link.losing_replies = False
    blow.crowd.ledger.seen["replies lost"] += link.replies_lost


@fault("redis")
async def silence_pubsub(blow):
    blow.node.link.deaf = True
    await blow.last()
    blow.node.link.deaf = False


@fault("redis")
async def kill_pubsub(blow):
    async with Redis.from_url(blow.rig.redis.url) as redis:
        killed = await redis.client_kill_filter(_type="pubsub")
    blow.crowd.ledger.seen["subscribers killed"] += killed


@fault("redis", *GROUPS, whole=True)
async def two_processes(blow):
    other = blow.rig.nodes[blow.rig.nodes.index(blow.node) - 1]
    await blow.crowd.open_twice([blow.node.url, other.url])


@fault("redis", *GROUPS)
async def wrong_clock(blow):
    for error in (CLOCK_ERROR, -CLOCK_ERROR):
        blow.node.set_clock_error(error)
        await asyncio.sleep(blow.seconds / 2)
    blow.node.set_clock_error(0)


@fault("redis", whole=True)
async def kill_redis(blow):
    async with _outage(blow) as last:
        blow.rig.redis.kill()
        await together(last(), *(_check_unhealthy(blow, node) for node in blow.rig.nodes))
        await start(blow.rig.redis)


@fault("redis", "sqlite", whole=True)
async def freeze_everything(blow):
    async with _outage(blow) as last:
        for process in blow.rig.processes:
            process.send_signal(signal.SIGSTOP)
        await last()
        for process in blow.rig.processes:
            process.send_signal(signal.SIGCONT)


@fault("redis", "sqlite", whole=True)
async def kill_everything(blow):
    async with _outage(blow) as last:
        if blow.rig.redis:
            blow.rig.redis.kill()
        await together(*(node.end() for node in blow.rig.nodes))
        await last()
        if blow.rig.redis:
            await start(blow.rig.redis)
        await together(*(node.start() for node in blow.rig.nodes))


@fault("sqlite", whole=True)
async def fill_disk(blow):
    async with _outage(blow) as last:
        with blow.rig.disk.full(blow.node.pid):
            # The last page that SQLite was given may have room for a commit or two.
            async with asyncio.timeout(30):
                while await blow.rig.healthy(blow.node):
                    pass
            await last()


async def _check_unhealthy(blow, node):
    if await blow.rig.healthy(node):
        blow.complain("/healthz passed while the store was away")


@asynccontextmanager
async def _outage(blow):
    """Reads the race clock on both sides. What it gives waits for as long as all is down."""
    seconds = max(blow.seconds, SHORTEST_OUTAGE)
    began = time.monotonic()
    before = await blow.rig.race_clock(blow.node)
    yield lambda: asyncio.sleep(seconds)
    after = await blow.rig.race_clock(blow.node)
    blow.crowd.ledger.outages.append(Outage(before, after, seconds, time.monotonic() - began))
