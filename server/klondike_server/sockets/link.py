"""One WebSocket, as uvicorn's ``ws=`` class: the sans-I/O protocol of websockets on a transport.

Going round ASGI halves the cost of a move. The price is that this file leans on uvicorn's
internals (the constructor, ``connections``, ``shutdown``) and does pings, fragments, closing and
backpressure itself.
"""

import asyncio
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any, Protocol, cast

from uvicorn.server import ServerState
from websockets.exceptions import NegotiationError
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from klondike_engine.protocol.codec import ENCODINGS, JSON
from klondike_engine.protocol.updates import Update
from klondike_engine.race.refusal import Refusal
from klondike_server.counters import counted
from klondike_server.limits.limiter import OverLimit
from klondike_server.live.viewer import Broadcast
from klondike_server.sockets.door import Door

PATH = "/ws"
CONGESTED_BYTES = 128 * 1024
"""With more than this unsent, updates are skipped and nothing more is read."""
MAX_UNSENT_BYTES = 8 * 1024 * 1024
PING_SECONDS = 15.0
"""A peer is pinged after a whole period of silence or congestion, and dropped after another."""
CLOSE_SECONDS = 5.0
MAX_SCRAPS = 1000
"""Pings, pongs and fragments in one period. They are not messages, so no other limit sees them."""

_FIRST_OF_MESSAGE = (Opcode.TEXT, Opcode.BINARY)


class Receiver(Protocol):
    def received(self, frame: bytes | str) -> None: ...

    def drained(self) -> None:
        """The link is no longer congested."""

    def lost(self) -> None: ...


class Link(asyncio.Protocol):
    __slots__ = (
        "_accept",
        "_busy",
        "_connections",
        "_dismissed",
        "_door",
        "_fragments",
        "_loop",
        "_paused",
        "_protocol",
        "_receiver",
        "_scraps",
        "_silent_periods",
        "_text",
        "_timer",
        "_transport",
        "_unsent",
        "address",
        "congested",
        "encoding",
    )

    def __init__(
        self,
        *,
        accept: Callable[["Link"], Receiver],
        door: Door | None = None,
        server_state: ServerState,
        **_: object,
    ) -> None:
        if door is None:
            owner: Any = accept
            service = owner.args[0] if hasattr(owner, "args") else owner.__self__._service
            door = Door(service.limiter, service.address)
        self.address = ""
        """What its limits are counted against."""
        self.encoding = JSON
        self.congested = False
        self._accept = accept
        self._door = door
        self._connections = cast("set[Any]", server_state.connections)
        self._loop = asyncio.get_running_loop()
        self._protocol = ServerProtocol(
            select_subprotocol=_choose, max_size=door.limits.frame_bytes
        )
        self._receiver: Receiver | None = None
        self._fragments = bytearray()
        self._text = False
        self._unsent: list[bytes] = []
        self._busy = self._paused = self._dismissed = False
        self._silent_periods = self._scraps = 0
        self._timer = self._loop.call_later(PING_SECONDS, self._check_alive)

    def send(self, message: Update) -> None:
        self._queue(self._frame(message))

    def share(self, broadcast: Broadcast) -> None:
        frame = broadcast.frames.get(self.encoding.binary)
        if frame is None:
            frame = broadcast.frames[self.encoding.binary] = self._frame(broadcast.message)
        self._queue(frame)

    def set_busy(self, busy: bool) -> None:
        """Stop reading while the receiver has a backlog."""
        self._busy = busy
        self._regulate()

    def stop_listening(self) -> None:
        """Ignore whatever the peer sends from now on; what it has sent is still answered."""
        self._dismissed = True

    def close(self, code: CloseCode, reason: str) -> None:
        """Whatever the peer sends from now on is ignored."""
        self._dismissed = True
        if self._protocol.state is State.OPEN:
            self._protocol.send_close(code, reason)
            self._send_protocol_data()

    def shutdown(self) -> None:
        """Called by uvicorn."""
        self.close(CloseCode.SERVICE_RESTART, "the server is stopping")
        if self._transport.get_write_buffer_size():
            self._transport.abort()
        else:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.set_write_buffer_limits(CONGESTED_BYTES)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._timer.cancel()
        self._protocol.state = State.CLOSED
        if self._receiver is not None:
            counted.sockets -= 1
            self._door.release(self.address)
            self._receiver.lost()
            self._receiver = None

    def data_received(self, data: bytes) -> None:
        self._silent_periods = 0
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame):
                self._frame_received(event)
            elif isinstance(event, Request):
                self._handshake(event)
        self._send_protocol_data()

    def pause_writing(self) -> None:
        self.congested = True
        self._regulate()

    def resume_writing(self) -> None:
        self.congested = False
        self._regulate()
        if self._receiver is not None:
            self._receiver.drained()

    def _handshake(self, request: Request) -> None:
        if request.path.partition("?")[0] == PATH:
            response = self._protocol.accept(request)
        else:
            response = self._protocol.reject(HTTPStatus.NOT_FOUND, f"The WebSocket is at {PATH}.\n")
        if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            peer = self._transport.get_extra_info("peername")
            try:
                self.address = self._door.admit(peer[0] if peer else "", request.headers)
            except Refusal as refusal:
                response = self._turn_away(refusal)
        self._protocol.send_response(response)
        self._send_protocol_data()
        if self._protocol.state is State.OPEN:
            self.encoding = ENCODINGS.get(self._protocol.subprotocol or "", JSON)
            self._receiver = self._accept(self)
            counted.sockets += 1

    def _turn_away(self, refusal: Refusal) -> Response:
        wait = refusal.retry_after if isinstance(refusal, OverLimit) else None
        status = HTTPStatus.FORBIDDEN if wait is None else HTTPStatus.TOO_MANY_REQUESTS
        response = self._protocol.reject(status, f"{refusal.message}\n")
        if wait is not None:
            response.headers["Retry-After"] = str(wait)
        return response

    def _frame_received(self, frame: Frame) -> None:
        if frame.opcode not in _FIRST_OF_MESSAGE:
            self._scraps += 1
            if self._scraps == MAX_SCRAPS:
                counted.refusals["scraps"] += 1
                self._protocol.fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")
                self._dismissed = True
            if frame.opcode is not Opcode.CONT:
                return  # The protocol answers pings and closes by itself.
        if self._dismissed or self._receiver is None:
            return
        if frame.opcode is not Opcode.CONT:
            self._text = frame.opcode is Opcode.TEXT
        if frame.fin and not self._fragments:
            message = bytes(frame.data)
        else:
            self._fragments += frame.data
            if not frame.fin:
                return
            message, self._fragments = bytes(self._fragments), bytearray()
        try:
            content = message.decode() if self._text else message
        except UnicodeDecodeError:
            self._protocol.fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        else:
            self._receiver.received(content)

    def _frame(self, message: Update) -> bytes:
        opcode = Opcode.BINARY if self.encoding.binary else Opcode.TEXT
        return Frame(opcode, self.encoding.encode(message)).serialize(mask=False)

    def _queue(self, frame: bytes) -> None:
        if self._protocol.state is State.OPEN:
            if not self._unsent:
                self._loop.call_soon(self._write)
            self._unsent.append(frame)

    def _write(self) -> None:
        """One system call for all that a turn of the loop had to say."""
        unsent, self._unsent = self._unsent, []
        if unsent and not self._transport.is_closing():
            self._transport.write(b"".join(unsent))
            if self.congested and self._transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                self._transport.abort()

    def _send_protocol_data(self) -> None:
        if not (chunks := self._protocol.data_to_send()):
            return
        self._unsent += chunks
        self._write()
        if self._protocol.close_expected():
            # An empty chunk asks for a half-close, so that the peer can still read why.
            if b"" in chunks and not self._transport.is_closing():
                self._transport.write_eof()
            self._timer.cancel()
            self._timer = self._loop.call_later(CLOSE_SECONDS, self._transport.abort)

    def _regulate(self) -> None:
        pause = self._busy or self.congested
        if pause != self._paused and not self._transport.is_closing():
            self._paused = pause
            (self._transport.pause_reading if pause else self._transport.resume_reading)()

    def _check_alive(self) -> None:
        self._scraps = 0
        # While we are too busy to read, the silence is ours and not the peer's.
        self._silent_periods += self.congested or not self._busy
        if self._silent_periods > 2:
            self._transport.abort()
            return
        self._timer = self._loop.call_later(PING_SECONDS, self._check_alive)
        if self._silent_periods == 2 and self._protocol.state is State.OPEN:
            self._protocol.send_ping(b"")
            self._send_protocol_data()


def _choose(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    known = next((name for name in offered if name in ENCODINGS), None)
    if offered and known is None:
        raise NegotiationError(f"offer the subprotocol {' or '.join(ENCODINGS)}")
    return known
