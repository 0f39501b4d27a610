"""Every connection to one primary. They all reach the same node, and are all dropped together."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from hiredis import pack_command
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import AskError, RedisError

from klondike_server.runtime.tasks import Tasks
from klondike_server.store.redis.address import REPLY_SECONDS, Address
from klondike_server.store.redis.discovery import KEYS, Node
from klondike_server.store.redis.subscriber import Subscriber

T = TypeVar("T")


class Primary:
    def __init__(
        self,
        address: Address,
        node: Node,
        heard: Callable[["Primary", str, bytes], None],
        subscribed: Callable[[str], None],
    ) -> None:
        self.node = node
        self.dropped = False
        self.proven = False
        """A commit has shown that it holds all that this process has seen."""
        self.tasks = Tasks()
        self._deadlines: set[asyncio.Timeout] = set()
        # The default pool raises when it is full; this one waits.
        pool = address.pool(
            node.endpoint,
            BlockingConnectionPool,
            max_connections=16,
            timeout=None,
            socket_timeout=REPLY_SECONDS,
            redis_connect_func=self._greet,
        )
        self.client = Redis.from_pool(pool)
        untimed = address.pool(node.endpoint, socket_timeout=None, redis_connect_func=self._greet)
        # Commits have a connection of their own: going through the pool doubles their cost.
        self._committing: AbstractConnection = untimed.make_connection()  # type: ignore[no-untyped-call]
        # Channels, unlike keys, are shared by all of a Redis's databases and a cluster's nodes.
        scope = node.run if node.clustered else address.options.get("db", 0)
        self.channels = f"{KEYS}{scope}:"
        self.news = Subscriber(
            untimed, self.channels, lambda *news: heard(self, *news), subscribed, self.drop
        )

    async def _greet(self, connection: AbstractConnection) -> None:
        await connection.on_connect()
        await connection.send_command("INFO", "server")
        if self.node.run not in str(await connection.read_response()):
            self.drop()
            raise RedisError("its address leads to another node now")

    def drop(self) -> None:
        """Fail all that waits for it, at once."""
        self.dropped = True
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)

    async def close(self) -> None:
        self.drop()
        await self.tasks.cancel()
        await self._committing.disconnect(nowait=True)
        with suppress(RedisError, OSError):
            await self.client.aclose()

    async def attempt(self, work: Callable[[], Awaitable[T]], seconds: float | None = None) -> T:
        """Unless it is dropped first: a node that is paused or cut off would never answer."""
        with suppress(TimeoutError):
            if not self.dropped:
                async with asyncio.timeout(seconds) as deadline:
                    self._deadlines.add(deadline)
                    try:
                        return await work()
                    finally:
                        self._deadlines.remove(deadline)
        raise RedisError("it is no longer the primary" if self.dropped else "it does not answer")

    async def call(self, *commands: tuple[str | bytes | int, ...]) -> list[Any]:
        """On the connection of commits, since WAIT covers only its own connection's writes."""
        connection = self._committing

        async def exchange() -> list[Any]:
            # The connection's own packing would be a fifth of this process's work for a commit.
            packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]
            await connection.send_packed_command(packed, check_health=False)
            return [await connection.read_response() for _ in commands]

        try:
            return await self.attempt(exchange, REPLY_SECONDS)
        except (RedisError, OSError) as error:
            await connection.disconnect(nowait=True)
            if isinstance(error, AskError):  # Its own words are only a slot and an address.
                raise RedisError("the cluster is moving our keys to another node") from None
            raise
