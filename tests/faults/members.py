"""A primary and its replicas, each behind a network that can fail."""

import asyncio
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass

from redis import RedisError
from redis.asyncio import Redis

from tests.faults.node import start
from tests.faults.relays import RedisFront
from tests.support.processes import RedisProcess

PATIENCE = 120
"""A Sentinel that a busy machine has stalled does nothing for 30 s, and a split vote is retried."""


@dataclass(eq=False)
class Member:
    process: RedisProcess
    front: RedisFront
    """The only address by which servers, Sentinels and other members know it."""

    async def ask(self, *command):
        return await ask(self.process, *command)


@dataclass
class Group(ABC):
    members: list[Member]
    voters: list[RedisProcess]
    """Those who decide on a failover."""

    @abstractmethod
    async def named(self):
        """Which members the voters give as the primary."""

    @abstractmethod
    async def settled(self):
        """Whether every voter takes every member for sound, with no failover under way."""

    @abstractmethod
    async def enlist(self, member, primary):
        """Make it a replica of that one, if the voters would be slow to."""

    @abstractmethod
    async def order_failover(self): ...

    async def successor(self, old):
        """The moment at which a voter first names another primary."""

        async def named():
            return any(member is not old for member in await self.named())

        await until(named)
        return time.monotonic()

    async def whole(self):
        """The primary, once all agree on it and every other member has caught up with it."""

        async def primary():
            named = await self.named()
            if len(named) != 1 or not await self.settled():
                return None
            # The primary calls a replica online as soon as it has sent it a copy, so ask each.
            history = (await named[0].ask("INFO", "replication"))["master_replid"]
            for member in set(self.members) - {*named}:
                info = await member.ask("INFO", "replication")
                if info["role"] == "master" and named == await self.named():
                    await self.enlist(member, named[0])
                if (info.get("master_link_status"), info["master_replid"]) != ("up", history):
                    return None
            return named[0]

        return await until(primary)


async def ask(process, *command):
    async with Redis(port=process.port, protocol=2, decode_responses=True, retry=None) as redis:
        return await redis.execute_command(*command)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while True:
            with suppress(RedisError):
                if outcome := await condition():
                    return outcome
            await asyncio.sleep(0.02)


async def start_member(stack, home, announce, *settings):
    """``announce`` is the setting by which it tells others its front's port."""
    home.mkdir()
    process = RedisProcess(home)
    front = await stack.enter_async_context(RedisFront(process.port))
    process.command += ["--appendfsync", "always", "--repl-diskless-sync-delay", "0"]
    process.command += [announce, str(front.port), *map(str, settings)]
    await run(stack, process)
    return Member(process, front)


async def run(stack, process):
    stack.callback(lambda: process.child and process.kill())
    await start(process)
