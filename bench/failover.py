"""What a failover costs a large event: real clients, a server, and Sentinels or a cluster.

Every player makes a move a second, and the primary freezes or dies. All of it is on loopback.
"""

import argparse
import asyncio
import os
import random
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

from compare import installing
from compare.servers import Redis, running_cluster, running_redis, running_sentinel
from redis.asyncio import from_url
from redis.crc import key_slot

from klondike_client import Client, Seat
from klondike_client.loadtest.crowd import in_parallel
from klondike_client.loadtest.run import allow_sockets, run_fast
from klondike_server.store.redis.discovery import CLUSTER_KEYS
from server import serving

BEFORE_SECONDS, AFTER_SECONDS = 5, 13
NamedBy: TypeAlias = Callable[[Any], Awaitable[int]]
"""Asks a voter for the primary's port."""


async def play(seat: Seat, until: float) -> tuple[float, float]:
    """Gives the longest wait for an ack, and when it ended."""
    longest, moves = (0.0, 0.0), cycle("DU")
    await asyncio.sleep(random.random())
    while (sent := time.monotonic()) < until:
        await seat.play(next(moves))
        longest = max(longest, (time.monotonic() - sent, time.monotonic()))
        await asyncio.sleep(sent + 1 - time.monotonic())
    return longest


async def named_by_sentinel(sentinel: Any) -> int:
    return int((await sentinel.execute_command("SENTINEL GET-MASTER-ADDR-BY-NAME klondike"))[1])


async def named_by_cluster(node: Any) -> int:
    slots, ours = await node.execute_command("CLUSTER", "SLOTS"), key_slot(CLUSTER_KEYS.encode())
    return next(int(owner[1]) for first, last, owner, *_ in slots if first <= ours <= last)


async def replaced(primary: Redis, voters: list[Redis], named_by: NamedBy) -> float:
    """When a voter first names another."""
    async with AsyncExitStack() as stack:
        asked = [await stack.enter_async_context(from_url(each.url)) for each in voters]
        while {await named_by(voter) for voter in asked} == {primary.port}:
            await asyncio.sleep(0.05)
        return time.monotonic()


async def fail_over(options: argparse.Namespace) -> None:
    async with AsyncExitStack() as stack:
        named_by: NamedBy = named_by_cluster if options.cluster else named_by_sentinel
        if options.cluster:
            voters = stack.enter_context(running_cluster(options))[:3]
            async with from_url(url := voters[0].url) as node:
                primary = voters.pop([each.port for each in voters].index(await named_by(node)))
        else:
            primary = stack.enter_context(running_redis(options))
            stack.enter_context(running_redis(options, primary))
            voters = [stack.enter_context(running_sentinel(options, primary)) for _ in range(3)]
            url = f"redis+sentinel://{','.join(f'127.0.0.1:{s.port}' for s in voters)}/klondike"
        os.sched_setaffinity(0, options.server_cores)
        server = await stack.enter_async_context(serving(url, "--deal-stock", "0"))
        os.sched_setaffinity(0, options.own_cores)
        seats: list[Seat] = []

        async def sit(client: Client, race: str) -> None:
            seats.append(seat := await client.join(race))
            await seat.ready()
            await seat.started()

        async def open_race(_: int) -> None:
            pair = [await stack.enter_async_context(Client(server.url, name=n)) for n in "NS"]
            race = await pair[0].create_race(seats=2, countdown=0, deal="random")
            await asyncio.gather(*(sit(client, race.id) for client in pair))

        await in_parallel(open_race, range(options.players // 2))
        end = time.monotonic() + BEFORE_SECONDS + options.down_after / 1000 + AFTER_SECONDS
        playing = asyncio.gather(*(play(seat, end) for seat in seats))
        await asyncio.sleep(BEFORE_SECONDS)
        os.kill(primary.process, signal.SIGKILL if options.kill else signal.SIGSTOP)
        named_at = await asyncio.wait_for(replaced(primary, voters, named_by), 60)
        waits, ends = zip(*await playing, strict=True)
        print(
            f"{len(seats):,} players waited {median(waits):.1f} s (the median) and"
            f" {max(waits):.1f} s at most, the last until {max(ends) - named_at:.1f} s after the"
            " new primary was named;"
            f" {sum(seat._link.connections > 1 for seat in seats):,} reconnected"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2000, help="default: 2000")
    parser.add_argument("--cluster", action="store_true", help="in place of Sentinels")
    parser.add_argument("--kill", action="store_true", help="in place of freezing it")
    parser.add_argument("--down-after", type=int, default=2000, metavar="MS", help="default: 2000")
    parser.add_argument("--repeats", type=int, default=3, help="default: 3")
    parser.add_argument("--work", type=Path, default=installing.default_folder())
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cores = sorted(os.sched_getaffinity(0))
    options.server_cores, options.own_cores = cores[:-1] or cores, cores[-1:]
    options.appendfsync = "always"
    allow_sockets(2 * options.players + 1000)
    for _ in range(options.repeats):
        run_fast(fail_over(options))


if __name__ == "__main__":
    main()
