"""Reads that are asked for together share a round trip, as writes share a commit.

After a failover every room reads its logs again, and one by one that would hold up moves.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from redis.asyncio.client import Pipeline

from klondike_server.runtime.tasks import Tasks

READS_AT_ONCE = 100

Read: TypeAlias = Callable[[Pipeline, str], object]
"""Adds one command to the pipeline, given what our keys begin with."""


class Reads:
    def __init__(self, tasks: Tasks, fetch: Callable[[list[Read]], Awaitable[list[Any]]]) -> None:
        """``fetch`` gives each read's reply, or the error that it was answered with."""
        self._tasks = tasks
        self._fetch = fetch
        self._waiting: list[tuple[Read, asyncio.Future[Any]]] = []

    def ask(self, read: Read) -> asyncio.Future[Any]:
        if len(self._waiting) % READS_AT_ONCE == 0:
            self._tasks.start(self._answer())
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((read, answer))
        return answer

    async def _answer(self) -> None:
        asked, self._waiting = self._waiting[:READS_AT_ONCE], self._waiting[READS_AT_ONCE:]
        try:
            replies = await self._fetch([read for read, _ in asked])
        except Exception as error:
            replies = [error] * len(asked)
        for (_, answer), reply in zip(asked, replies, strict=True):
            if not answer.cancelled():
                (answer.set_exception if isinstance(reply, Exception) else answer.set_result)(reply)
