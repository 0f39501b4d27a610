"""One Redis pub/sub connection that notices when it has died, and comes back."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

HEARTBEAT_SECONDS = 1.0
SILENCE_SECONDS = 4.0
"""The library's own health check sends a ping and never waits for the answer."""
RETRY_SECONDS = 0.2
SHARED_MARKER = "marker/all"
"""Every connection listens to it, so commit.lua can tell that a process is alone. No race's id can
be the same, or asking for that race would unsubscribe it."""


class Subscriber:
    """Its callbacks must not wait, because Redis drops a subscriber that reads slowly."""

    def __init__(
        self,
        pool: ConnectionPool,
        prefix: str,
        heard: Callable[[str, bytes], None],
        subscribed: Callable[[str], None],
        refused: Callable[[], None],
    ) -> None:
        self._pool = pool
        self._prefix = prefix
        self._heard = heard
        self._subscribed = subscribed
        self._refused = refused
        self._channels: set[str] = set()
        self._leaving: set[str] = set()
        self._commands: asyncio.Queue[tuple[str, ...]] = asyncio.Queue()
        self._marker = ""
        """A channel that only the current connection listens to: proof to Redis that it lives."""
        self._unconfirmed: Counter[str] = Counter()

    def subscribe(self, channel: str) -> None:
        self._leaving.discard(channel)
        self._channels.add(channel)
        self._ask_for(channel)

    def unsubscribe(self, channel: str) -> None:
        """It takes effect at ``apply_unsubscribes``."""
        self._leaving.add(channel)

    def status(self, channels: set[str]) -> tuple[str, set[str]]:
        """The marker, and those of ``channels`` that this connection may not be subscribed to.

        It listens to the rest until ``apply_unsubscribes``, or until it has lost the marker too.
        That is how a commit can tell whether any other process is listening.
        """
        return self._marker, (channels - self._channels) | (self._unconfirmed.keys() & channels)

    def apply_unsubscribes(self) -> None:
        while self._leaving:
            channel = self._leaving.pop()
            self._channels.discard(channel)
            self._commands.put_nowait(("UNSUBSCRIBE", self._prefix + channel))

    def _ask_for(self, *channels: str) -> None:
        self._unconfirmed.update(channels)
        self._commands.put_nowait(("SUBSCRIBE", *(self._prefix + name for name in channels)))

    async def listen_forever(self) -> None:
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            self._commands, self._unconfirmed = asyncio.Queue(), Counter()
            self._marker = f"marker/{secrets.token_hex(8)}"
            self._ask_for(SHARED_MARKER, self._marker, *self._channels)
            try:
                await connection.connect()
                async with asyncio.TaskGroup() as both:
                    both.create_task(self._send(connection))
                    both.create_task(self._receive(connection))
            except* ResponseError:
                self._refused()
            except* (RedisError, OSError):
                pass
            finally:
                with suppress(RedisError, OSError):
                    await connection.disconnect(nowait=True)
            await asyncio.sleep(RETRY_SECONDS)

    async def _send(self, connection: AbstractConnection) -> None:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    command = await self._commands.get()
            except TimeoutError:
                command = ("PING",)
            await connection.send_command(*command, check_health=False)

    async def _receive(self, connection: AbstractConnection) -> None:
        while True:
            async with asyncio.timeout(SILENCE_SECONDS):
                reply = cast("list[bytes]", await connection.read_response())
            if reply[0] == b"message":
                self._heard(self._channel(reply[1]), reply[2])
            elif reply[0] == b"subscribe":
                channel = self._channel(reply[1])
                self._unconfirmed[channel] -= 1
                if not self._unconfirmed[channel]:
                    del self._unconfirmed[channel]
                self._subscribed(channel)

    def _channel(self, name: bytes) -> str:
        return name.decode().removeprefix(self._prefix)
