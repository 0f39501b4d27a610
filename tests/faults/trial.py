"""One run: a seed picks the faults, the crowd plays through them, and the records are read."""

import asyncio
import random
import re
import tempfile
import time
from contextlib import AsyncExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tests.faults import failovers  # noqa: F401  It adds its faults to the table.
from tests.faults.audit import Records, read_records
from tests.faults.entrants import tournaments
from tests.faults.faults import FAULTS, Blow
from tests.faults.ledger import Ledger
from tests.faults.racers import Crowd
from tests.faults.rigs import DOWN_AFTER_MS, rig_on

AT_ONCE = 2
"""So one server of the three is always sound, except in an outage of them all."""
WIND_DOWN_SECONDS = 120


class Plan(NamedTuple):
    store: str
    faults: int
    seed: int
    longest: float = 9
    """Seconds that a fault may last. This outlasts every lease, heartbeat and client's patience."""
    spare_seconds: float = 15
    """The finish window and the no-show clock: a tournament's default for the first."""
    calm: float = 1.5
    """The longest pause between the start of one fault and the next."""
    kinds: tuple[str, ...] = ()
    forgetful: bool = False
    replicas: int = 1
    down_after: int = DOWN_AFTER_MS


class Step(NamedTuple):
    name: str
    server: int
    seconds: float
    pause: float


def schedule(plan, servers):
    """Every kind comes up once before any comes up again."""
    dice = random.Random(plan.seed)
    kinds = list(plan.kinds) or kinds_for(plan.store)
    while True:
        for name in dice.sample(kinds, len(kinds)):
            seconds = plan.longest * dice.uniform(0.2, 1) ** 2
            yield Step(name, dice.randrange(servers), seconds, plan.calm * dice.uniform(0.3, 1))


def kinds_for(store):
    return [name for name, fault in FAULTS.items() if store in fault.stores]


async def run(plan, tell=lambda words: None) -> tuple[Ledger, Records]:
    ledger = Ledger()
    with tempfile.TemporaryDirectory(prefix="klondike-faults-") as directory:
        options = {name: getattr(plan, name) for name in ("forgetful", "replicas", "down_after")}
        async with rig_on(plan.store, Path(directory), **options) as rig:
            crowd = Crowd(rig.url, ledger, plan.seed, plan.spare_seconds)
            pastimes = {
                "races to a win": crowd.races_to_a_win(),
                "races to the limit": crowd.races_to_the_limit(),
                "quick matches": crowd.quick_matches(),
                "tournaments": tournaments(crowd),
            }
            if rig.group:
                pastimes["long games"] = crowd.long_games()
            playing = [asyncio.create_task(work, name=name) for name, work in pastimes.items()]
            try:
                await crowd.somebody_playing()
                try:
                    await _inflict(plan, rig, crowd, playing, tell)
                except* TimeoutError:
                    ledger.complaints.append("the service never recovered from the last fault")
                crowd.going_home = True
                await asyncio.wait(playing, timeout=WIND_DOWN_SECONDS)
            finally:
                ledger.complaints += filter(None, map(_mishap, playing))
                for task in playing:
                    task.cancel()
                await asyncio.wait(playing)
            await rig.until_healthy(rig.nodes[0])
            records = await _settled_records(rig.nodes[0].url, ledger)
    stores = [*(m.process for m in rig.group.members), *rig.group.voters] if rig.group else []
    for process in filter(None, [*rig.nodes, rig.redis, *stores]):
        ledger.logs[f"{type(process).__name__}-{process.port}.log"] = process.output
    for node in rig.nodes:
        if failure := re.search(r".*(ERROR|Traceback|lost writes)(.*\n){0,40}", node.output):
            ledger.complaints.append(f"a server logged a failure: {failure[0]}")
    return ledger, records


async def _inflict(plan, rig, crowd, playing, tell):
    """It ends early if part of the crowd has come to grief, since the rest would prove less."""
    room = asyncio.Semaphore(AT_ONCE)

    async def strike(step, locks):
        async with locks:
            await FAULTS[step.name].strike(Blow(rig, crowd, rig.nodes[step.server], step.seconds))
            crowd.ledger.faults[step.name] += 1

    async with asyncio.TaskGroup() as strikes:
        for number, step in enumerate(islice(schedule(plan, len(rig.nodes)), plan.faults), 1):
            if any(task.done() for task in playing):
                break
            whole, locks = FAULTS[step.name].whole, AsyncExitStack()
            await locks.enter_async_context(room)
            for node in rig.nodes if whole else [rig.nodes[step.server]]:
                await locks.enter_async_context(node.lock)
            await asyncio.sleep(step.pause)
            victim = "" if whole else f" server {step.server + 1}"
            elapsed = time.time() - crowd.ledger.began
            tell(f"{elapsed:6.1f} s  {number}. {step.name}{victim} for {step.seconds:.1f} s")
            strikes.create_task(strike(step, locks))


async def _settled_records(url, ledger):
    """Careers are brought up to date by a job, a moment after each result."""
    for _ in range(20):
        records = await read_records(url, ledger)
        seats = [row["id"] for replay in records.replays.values() for row in replay["players"]]
        if all(len(rows) >= seats.count(player) for player, rows in records.histories.items()):
            break
        await asyncio.sleep(0.5)
    return records


def _mishap(task):
    if not task.done():
        return f"{task.get_name()} never finished"
    error = task.exception()
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error and f"{task.get_name()} ended in {error!r}"
