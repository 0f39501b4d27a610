"""The faults of a replicated Redis. Before most, the primary takes writes that no replica has."""

import asyncio
import signal
from contextlib import asynccontextmanager

from tests.faults.faults import fault
from tests.faults.ledger import Failover
from tests.faults.node import start
from tests.faults.racers import together
from tests.faults.rigs import GROUPS

LONGEST_LAG = 1


@fault(*GROUPS, whole=True)
async def kill_primary(blow):
    async with _failover(blow, "kill-primary") as (old, promoted):
        await _lag(blow, old)
        _kill(old)
        await promoted()
        await start(old.process)


@fault(*GROUPS, whole=True)
async def kill_primary_and_server(blow):
    async with _failover(blow, "kill-primary-and-server") as (old, promoted):
        await _lag(blow, old)
        _kill(old)
        await blow.node.end()
        await promoted()
        await together(start(old.process), blow.node.start())


@fault(*GROUPS, whole=True)
async def freeze_primary(blow):
    async with _failover(blow, "freeze-primary") as (old, promoted):
        await _lag(blow, old)
        old.process.child.send_signal(signal.SIGSTOP)
        await promoted()
        await blow.last()
        old.process.child.send_signal(signal.SIGCONT)


@fault(*GROUPS, whole=True)
async def isolate_primary(blow):
    """Servers still reach it, and it goes on taking writes that the failover will discard."""
    async with _failover(blow, "isolate-primary") as (old, promoted):
        await _lag(blow, old)
        old.front.hold("voters")
        await promoted()
        await blow.last()


@fault(*GROUPS, whole=True)
async def planned_failover(blow):
    """A Sentinel promotes the replica at once, and tells the old primary only seconds later."""
    async with _failover(blow, "planned-failover") as (_, promoted):
        await blow.rig.group.order_failover()
        await promoted()
        await blow.last()


@fault(*GROUPS, whole=True)
async def kill_replica(blow):
    primary = await blow.rig.group.whole()
    replica = next(member for member in blow.rig.group.members if member is not primary)
    _kill(replica)
    await blow.last()
    await start(replica.process)
    await blow.rig.group.whole()


async def _lag(blow, primary):
    primary.front.hold("replicas")
    await asyncio.sleep(min(blow.seconds / 9, 1) * LONGEST_LAG)


def _kill(member):
    member.process.kill()
    member.front.cut()
    member.front.heal()


@asynccontextmanager
async def _failover(blow, kind):
    """Gives the primary, and a wait for its successor. Afterwards it is that one's replica."""
    group, crowd = blow.rig.group, blow.crowd
    old = await group.whole()
    named_at = None

    async def promoted():
        nonlocal named_at
        named_at = await group.successor(old)

    await crowd.somebody_playing()
    crowd.waits.clear()
    yield old, promoted
    old.front.heal()
    await group.whole()
    await crowd.all_answered()
    sent, answered = max(crowd.waits, key=lambda wait: wait[1] - wait[0])
    after = max(answered - max(sent, named_at), 0)
    crowd.ledger.failovers.append(
        Failover(kind, round((answered - sent) * 1000), round(after * 1000))
    )
