"""One WebSocket that comes back by itself, and requests that wait for their outcome."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import NamedTuple, Self, TypeVar

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from klondike_client.connection.endpoint import (
    TRANSIENT,
    Backoff,
    Endpoint,
    retry_after,
    tls_context,
)
from klondike_client.errors import ClientError, Unreachable, refusal
from klondike_engine.protocol.codec import decode_update
from klondike_engine.protocol.requests import Hello, Ping, Request
from klondike_engine.protocol.updates import Error, HeldUp, Pong, Update
from klondike_engine.race.refusal import Refusal

T = TypeVar("T")

MISSED_BEATS = 3
"""A link is replaced at the third beat since anything was heard on it."""
_MOST_MISSED_BEATS = 15
_BEATS_PER_PING = 3
"""While news flows, a ping serves only to set the clock."""
_DISMISSALS = (
    "seat_taken",
    "removed",
    "caster_revoked",
    "signed_out",
    "banned",
    "not_member",
    "members_only",
    "unknown_club",
)
"""The errors that arrive unasked, and end the link whatever was being asked."""
_MARKER = Ping(sent=-1)
_MAX_FRAME = 64 * 2**20
_SHARED_FRAME_SIZES = range(1024, 2**18)
# Every seat of a race gets the same large frames, so bots in one process decode each once.
_decode_shared = lru_cache(maxsize=64)(decode_update)


class Listener(NamedTuple):
    opening: Callable[[], Request | None] = lambda: None
    """What to ask first on each new connection."""
    received: Callable[[Update], None] = lambda _: None
    ended: Callable[[ClientError], None] = lambda _: None
    """Called once, when the link is gone for good."""
    expects: Callable[[Error], bool] = lambda _: False
    """Whether it takes this error as the late answer to something that it asked."""


class Link:
    def __init__(self, endpoint: Endpoint, token: str | None, listener: Listener) -> None:
        self.connected = False
        """Whether the opening has been answered on a connection that is still up."""
        self.connections = 0
        """How many times that has come to be so."""
        self.failure: ClientError | None = None
        self.set_clock(0)
        self._endpoint = endpoint
        self._hello = Hello(token, client=secrets.token_hex(8), compact=True, keys=endpoint.keys)
        self._listener = listener
        self._socket: ClientConnection | None = None
        self._outbox: asyncio.Queue[Request] = asyncio.Queue()
        self._asked: deque[asyncio.Future[Error | bool]] = deque()
        """Each gets the error that its request met, or else whether it was answered at all."""
        self._waiting: dict[asyncio.Future[None], Callable[[], object]] = {}
        self._missed_beats = 0
        self._allowed_beats = MISSED_BEATS
        """More after each silence, so that a slow server or network is not taken for a dead one."""
        self._heard_news = False
        self._turned_away: Error | None = None
        """Why the server would not have this connection, if it said."""
        self._retry_after = 0.0
        self._backoff: Backoff | None = None
        self._task: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        await self.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def now(self) -> int:
        """The server's clock. It runs on without a connection, as that does unless it is down."""
        return round(_now() + self._clock_offset)

    def set_clock(self, now: float) -> None:
        self._clock_offset = now - _now()

    async def open(self) -> None:
        self._task = asyncio.create_task(self._run())
        self._endpoint.socket_closers.add(self.close)
        self._task.add_done_callback(lambda _: self._endpoint.socket_closers.discard(self.close))
        try:
            await self.until(lambda: self.connections)
        except BaseException:
            await self.close()
            raise

    async def close(self) -> None:
        self.fail(ClientError("closed", "This connection has been closed."))
        if self._task is not None:
            await asyncio.wait([self._task])

    def fail(self, why: ClientError) -> None:
        if self.failure is None:
            self.failure, self.connected = why, False
            self._listener.ended(why)
            self.wake()
            if self._task is not None:
                self._task.cancel()

    def restart(self) -> None:
        """Start again from a snapshot: the one answer to silence, a gap or a server's fault."""
        if self._socket is not None:
            self._socket.transport.abort()
        self._socket, self.connected = None, False

    def send(self, request: Request) -> None:
        """What is still unsent when a connection drops is lost with it."""
        self._outbox.put_nowait(request)

    async def ask(self, request: Request, *, repeatable: bool = True) -> None:
        """Return once the server has done this, or raise its refusal."""
        backoff = None
        while True:
            while not self.connected:
                await self.until(lambda: self.connected)
            outcome = await self._put(request)
            if outcome is True:
                return
            if isinstance(outcome, Error):
                backoff = backoff or Backoff(self._endpoint.patience)
                if outcome.code != "too_fast" or (pause := backoff.next_pause()) is None:
                    raise refusal(outcome.code, outcome.message)
                await asyncio.sleep(pause)
            elif not repeatable:
                raise self.failure or Unreachable(
                    "unreachable", "The connection dropped before the server answered."
                )

    async def until(self, condition: Callable[[], object]) -> None:
        """The condition is tried after every message. Raises if the link ends before it holds."""
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting[waiter] = condition
        try:
            self.wake()
            await waiter
        finally:
            del self._waiting[waiter]

    def wake(self) -> None:
        for waiter, condition in self._waiting.items():
            if waiter.done():
                continue
            try:
                if condition():
                    waiter.set_result(None)
                elif self.failure is not None:
                    waiter.set_exception(self.failure)
            except Exception as error:
                waiter.set_exception(error)

    def _put(self, request: Request | None) -> asyncio.Future[Error | bool]:
        # Errors do not name their request, and many requests have no answer of their own. But they
        # are done in order, so the pong to a ping sent behind one marks its end.
        if request is not None:
            self.send(request)
        self.send(_MARKER)
        self._asked.append(asyncio.get_running_loop().create_future())
        return self._asked[-1]

    async def _run(self) -> None:
        try:
            while True:
                why = await self._connect()
                self._backoff = self._backoff or Backoff(self._endpoint.patience)
                if (pause := self._backoff.next_pause(self._retry_after)) is None:
                    raise Unreachable(
                        "unreachable",
                        f"Gave up on {self._endpoint.route} after"
                        f" {self._endpoint.patience:g} seconds ({why.rstrip('.')}).",
                    )
                await asyncio.sleep(pause)
        except ClientError as error:
            self.fail(error)
        except Exception as error:
            # Whoever is waiting must hear of it, or they would wait for ever.
            failure = Unreachable("bad_answer", f"Cannot follow what the server sent: {error}")
            failure.__cause__ = error
            self.fail(failure)

    async def _connect(self) -> str:
        """One connection, from its start to the reason for its end."""
        endpoint, self._turned_away, self._retry_after = self._endpoint, None, 0
        try:
            socket = await connect(
                endpoint.socket_url,
                subprotocols=[Subprotocol(endpoint.encoding.subprotocol)],
                ssl=tls_context() if endpoint.secure else None,
                proxy=str(endpoint.proxy) if endpoint.proxy else None,
                compression=None,
                ping_interval=None,
                open_timeout=endpoint.heartbeat * (self._allowed_beats - 1),
                close_timeout=1,
                max_size=_MAX_FRAME,
            )
        except (OSError, EOFError, WebSocketException) as error:
            if isinstance(error, InvalidStatus) and error.response.status_code in range(429):
                raise Unreachable(
                    "bad_answer",
                    f"{endpoint.socket_url} refused the WebSocket (HTTP"
                    f" {error.response.status_code}); a proxy must pass the upgrade on.",
                ) from None
            if isinstance(error, InvalidStatus):
                self._retry_after = retry_after(error.response.headers.get_all("Retry-After"))
            elif isinstance(error, TimeoutError):
                self._allow_longer()
            return str(error) or "no answer in time"

        self._socket, self._outbox, self._missed_beats = socket, asyncio.Queue(), 0
        tasks = [asyncio.create_task(work) for work in (self._write(socket), self._beat())]
        try:
            self.send(self._hello)
            self._put(self._listener.opening()).add_done_callback(self._opened)
            with suppress(ConnectionClosed):
                while self._socket is socket and self.failure is None:
                    self._receive(await socket.recv())
        finally:
            self._socket, self.connected = None, False
            for task in tasks:
                task.cancel()
            while self._asked:
                settle(self._asked.popleft(), False)
            self.wake()
            try:
                await socket.close()
            finally:
                socket.transport.abort()
        return self._turned_away.message if self._turned_away else "the connection dropped"

    def _opened(self, opening: asyncio.Future[Error | bool]) -> None:
        if isinstance(outcome := opening.result(), Error):
            self.fail(refusal(outcome.code, outcome.message))
        elif outcome and self._socket is not None and self.failure is None:
            self.connected, self._backoff = True, None
            self.connections += 1
            self._allowed_beats = MISSED_BEATS
            self.wake()

    async def _write(self, socket: ClientConnection) -> None:
        encoding, outbox = self._endpoint.encoding, self._outbox
        with suppress(ConnectionClosed):
            while True:
                await socket.send(encoding.encode(await outbox.get()), text=not encoding.binary)

    async def _beat(self) -> None:
        # Beats are counted rather than timed, so a busy event loop is not taken for a dead link.
        for beat in count():
            self._missed_beats += 1
            if self._missed_beats >= self._allowed_beats:
                break
            if not self._heard_news or beat % _BEATS_PER_PING == 0:
                self.send(Ping(_now()))
            self._heard_news = False
            await asyncio.sleep(self._endpoint.heartbeat)
        self._allow_longer()
        self.restart()

    def _allow_longer(self) -> None:
        self._allowed_beats = min(self._allowed_beats + 1, _MOST_MISSED_BEATS)

    def _receive(self, frame: bytes | str) -> None:
        self._missed_beats = 0
        decode = _decode_shared if len(frame) in _SHARED_FRAME_SIZES else decode_update
        try:
            update = decode(frame, self._endpoint.encoding)
        except Refusal as error:
            raise Unreachable(
                "bad_answer", f"Cannot read what the server sent; is it a newer version? {error}"
            ) from None
        if isinstance(update, Pong) and update.sent == _MARKER.sent:
            settle(self._asked.popleft(), True)
        elif isinstance(update, Pong):
            self.set_clock(update.now)
        elif isinstance(update, Error):
            self._refused(update)
        elif update is not None and not isinstance(update, HeldUp):
            self._heard_news = True
            self._listener.received(update)
            self.wake()

    def _refused(self, error: Error) -> None:
        # A seat that was once had is worth waiting for: the limit may be on sockets since dropped.
        crowded = error.code == "too_fast" or (error.code == "too_many" and self.connections)
        if self._listener.expects(error):
            self.wake()
        elif error.code in TRANSIENT or (crowded and not (self.connected and self._asked)):
            self._turned_away = error
            self.restart()
        elif error.code in _DISMISSALS or not self._asked:
            self.fail(refusal(error.code, error.message))
        else:
            settle(self._asked[0], error)


def settle(future: asyncio.Future[T], value: T) -> None:
    """Whoever was waiting may have been cancelled, or answered already."""
    if not future.done():
        future.set_result(value)


def _now() -> float:
    return time.monotonic() * 1000
