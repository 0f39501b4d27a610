"""One WebSocket, as uvicorn's ``ws=`` class: the sans-I/O protocol of websockets on a transport.

Going round ASGI halves the cost of a move. The price is that this file leans on uvicorn's
internals (the constructor, ``connections``, ``shutdown``) and does pings, fragments, closing and
backpressure itself.

The library's parser costs as much as judging a move, so the short, whole messages that are nearly
all traffic are read here, and messages are framed here. The parser gets every other frame.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from struct import Struct
from typing import Any, Final, Protocol, cast

from uvicorn.server import ServerState
from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import Protocol as Parser
from websockets.protocol import Side, State
from websockets.server import ServerProtocol

from klondike_engine.protocol.codec import ENCODINGS, JSON, Encoding
from klondike_engine.protocol.updates import Update
from klondike_server.rooms.broadcast import Broadcast, Recipient
from klondike_server.runtime.counters import counted
from klondike_server.websocket.admission import Admission, choose_subprotocol
from klondike_server.websocket.keepalive import Keepalive
from klondike_server.websocket.round_trips import RoundTrips

CONGESTED_BYTES = 128 * 1024
"""With more than this unsent, updates are skipped and nothing more is read."""
MAX_UNSENT_BYTES = 8 * 1024 * 1024
CLOSE_SECONDS = 5.0
MAX_SCRAPS = 1000
"""Pings, pongs and fragments in one period. They are not messages, so no other limit sees them."""
BROADCASTS_A_TURN: Final = 100
"""A frame for ten thousand takes many turns to go out, so that no move waits behind it."""

_FIRST_OF_MESSAGE = (Opcode.TEXT, Opcode.BINARY)
# The first byte of a frame that is whole.
_TEXT: Final = 0x81
_BINARY: Final = 0x82
_PONG: Final = 0x8A
_PING: Final = b"\x89\x01"
"""How a ping with one byte in it begins."""
_MASKED: Final = 0x80
_SHORT: Final = 125
_MEDIUM_HEADER, _LONG_HEADER = Struct("!BBH").pack, Struct("!BBQ").pack


def short_size(data: bytes, start: int) -> int:
    """Of the payload, if a client's short message or pong begins here and is whole; else -1."""
    if start + 6 > len(data) or data[start] not in (_TEXT, _BINARY, _PONG):
        return -1
    size = data[start + 1] - _MASKED
    return size if 0 <= size <= _SHORT and start + 6 + size <= len(data) else -1


def framer(encoding: Encoding) -> Callable[[object], bytes]:
    """What encodes a message and makes a frame of it."""
    encode, first = encoding.encode, _BINARY if encoding.binary else _TEXT
    short_headers = [bytes((first, size)) for size in range(_SHORT + 1)]

    def frame(message: object) -> bytes:
        content = encode(message)
        size = len(content)
        if size <= _SHORT:
            return short_headers[size] + content
        if size < 2**16:
            return _MEDIUM_HEADER(first, 126, size) + content
        return _LONG_HEADER(first, 127, size) + content

    return frame


FRAMERS = {encoding: framer(encoding) for encoding in ENCODINGS.values()}


def least_size(frame: Frame) -> int:
    """The fewest bytes in which a client can have sent this."""
    size = len(frame.data)
    return size + (6 if size <= _SHORT else 8 if size < 2**16 else 14)


class Sender(Protocol):
    def flush(self) -> None: ...


class Outbox:
    """When sockets are written to: once in a turn of the loop, and answers before broadcasts."""

    def __init__(self) -> None:
        self._answers: list[Sender] = []
        self._broadcasts: list[Sender] = []
        self._due = False

    def answer(self, sender: Sender) -> None:
        self._answers.append(sender)
        if not self._due:
            self._empty_soon()

    def broadcast(self, sender: Sender) -> None:
        self._broadcasts.append(sender)
        if not self._due:
            self._empty_soon()

    def _empty_soon(self) -> None:
        self._due = True
        asyncio.get_running_loop().call_soon(self._empty)

    def _empty(self) -> None:
        # A turn that had many answers to give keeps up with the broadcasts that they caused.
        share = BROADCASTS_A_TURN + len(self._answers)
        senders, self._answers = self._answers + self._broadcasts[:share], []
        del self._broadcasts[:share]
        self._due = False
        if self._broadcasts:
            self._empty_soon()
        for sender in senders:
            sender.flush()


class Receiver(ABC):
    @abstractmethod
    def received(self, frame: bytes | str, last: bool) -> None:
        """``last`` if it is known that nothing else has arrived."""

    @abstractmethod
    def proceed(self) -> None:
        """That was all that had arrived."""

    @abstractmethod
    def measured(self) -> None:
        """The link has another sample of its round trip."""

    @abstractmethod
    def drained(self) -> None:
        """The link is no longer congested."""

    @abstractmethod
    def lost(self) -> None: ...


class Link(Recipient):
    """It has the methods of ``asyncio.Protocol``, from which compiled code cannot inherit."""

    def __init__(
        self,
        *,
        accept: Callable[["Link"], Receiver],
        admission: Admission,
        outbox: Outbox,
        keepalive: Keepalive,
        refunds: bool,
        server_state: ServerState,
        **_: object,
    ) -> None:
        super().__init__()
        self.address = ""
        """What its limits are counted against."""
        self.encoding = JSON
        self._frame = FRAMERS[JSON]
        self._accept = accept
        self._admission = admission
        self._outbox = outbox
        self._keepalive = keepalive
        self._refunds = refunds
        self._round_trips: RoundTrips | None = None
        self._connections = cast("set[Any]", server_state.connections)
        self._protocol: Parser | None = ServerProtocol(select_subprotocol=choose_subprotocol)
        """None while it is open and between messages, when a new one would know as much."""
        self._unparsed = 0
        """No fewer than the bytes that the protocol holds of a frame that is not yet whole."""
        self._receiver: Receiver | None = None
        self._fragments: bytearray | None = None
        self._unsent = b""
        self._open = self._text = self._answering = False
        self._busy = self._dismissed = False
        self._silent_periods = self._scraps = 0
        self._closing: asyncio.TimerHandle | None = None

    def send(self, message: Update) -> None:
        if self._open:
            self._queue(self._frame(message))
            if not self._answering:
                self._answering = True
                self._outbox.answer(self)

    def share(self, broadcast: Broadcast) -> None:
        if self.compact and broadcast.compact is not None:
            broadcast = broadcast.compact
        if self.encoding.binary:
            frame = broadcast.binary_frame = broadcast.binary_frame or self._frame(
                broadcast.message
            )
        else:
            frame = broadcast.text_frame = broadcast.text_frame or self._frame(broadcast.message)
        if self._open:
            if not self._unsent:
                self._outbox.broadcast(self)
            self._queue(frame)

    def _queue(self, frame: bytes) -> None:
        # Most writes are of one frame, which a crowd may share.
        self._unsent = self._unsent + frame if self._unsent else frame

    def flush(self) -> None:
        """One system call for all that there is to say."""
        self._answering = False
        unsent, self._unsent = self._unsent, b""
        trips = self._round_trips
        if trips and self._open and trips.due_at <= (now := time.monotonic()):
            # A ping shares a write, and goes first so that nothing the rest sets off delays it.
            unsent = _PING + trips.ping(now) + unsent
        if unsent and not self.transport.is_closing():
            self.transport.write(unsent)
            if self.congested and self.transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
                self.transport.abort()

    def measure(self) -> None:
        """Keep its round trip measured from now on."""
        if self._refunds:
            self._round_trips = self._round_trips or RoundTrips()
            self._outbox.answer(self)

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
        if self._open:
            self._parser().send_close(code, reason)
            self._send_protocol_data()

    def shutdown(self) -> None:
        """Called by uvicorn."""
        self.close(CloseCode.SERVICE_RESTART, "the server is stopping")
        if self.transport.get_write_buffer_size():
            self.transport.abort()
        else:
            self.transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)
        self.transport.set_write_buffer_limits(CONGESTED_BYTES)
        self._connections.add(self)
        self._keepalive.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self._stop_timing()
        self._open = False
        if self._receiver is not None:
            counted.sockets -= 1
            self._admission.release(self.address)
            self._receiver.lost()
            self._receiver = None

    def data_received(self, read: bytes | bytearray) -> None:
        data = read if isinstance(read, bytes) else bytes(read)  # As Windows' loop gives it.
        self._silent_periods = start = 0
        while start < len(data):
            if self._protocol is not None or (size := short_size(data, start)) < 0:
                self._parse(data[start:])
                break
            body, end = start + 6, start + 6 + size
            message = apply_mask(data[body:end], data[start + 2 : body])
            if data[start] != _PONG:
                self._message_received(message, data[start] == _TEXT, end == len(data))
            elif not self._is_timely_pong(message):
                self._parse(data[start:])
                break
            start = end
        if self._receiver is not None:
            self._receiver.proceed()

    def eof_received(self) -> None:
        """The transport closes itself."""

    def pause_writing(self) -> None:
        self.congested = True
        self._regulate()

    def resume_writing(self) -> None:
        self.congested = False
        self._regulate()
        if self._receiver is not None:
            self._receiver.drained()

    def _parser(self) -> Parser:
        if self._protocol is None:
            self._protocol = Parser(Side.SERVER, max_size=self._admission.limits.frame_bytes)
        return self._protocol

    def _parse(self, data: bytes) -> None:
        protocol = self._parser()
        protocol.receive_data(data)
        self._unparsed += len(data)
        for event in protocol.events_received():
            if isinstance(event, Frame):
                self._unparsed -= least_size(event)
                self._frame_received(event)
            elif isinstance(event, Request):
                self._handshake(cast("ServerProtocol", protocol), event)
        self._send_protocol_data()

    def _handshake(self, protocol: ServerProtocol, request: Request) -> None:
        self._unparsed = 0  # uvicorn hands over the request and nothing after it.
        peer = self.transport.get_extra_info("peername")
        self.address = self._admission.answer(protocol, request, peer[0] if peer else "")
        self._send_protocol_data()
        if self._open:
            self.encoding = ENCODINGS.get(protocol.subprotocol or "", JSON)
            self._frame = FRAMERS[self.encoding]
            self._receiver = self._accept(self)
            counted.sockets += 1

    def _frame_received(self, frame: Frame) -> None:
        if frame.opcode is Opcode.PONG and self._is_timely_pong(bytes(frame.data)):
            return
        if frame.opcode not in _FIRST_OF_MESSAGE:
            self._scraps += 1
            if self._scraps == MAX_SCRAPS:
                counted.refusals["scraps"] += 1
                self._parser().fail(CloseCode.POLICY_VIOLATION, "too many pings or fragments")
                self._dismissed = True
            if frame.opcode is not Opcode.CONT:
                return  # The protocol answers pings and closes by itself.
        if frame.opcode is not Opcode.CONT:
            self._text = frame.opcode is Opcode.TEXT
        message = self._fragments or bytearray()
        message += frame.data
        self._fragments = None if frame.fin else message
        if frame.fin:
            self._message_received(bytes(message), self._text, last=False)

    def _is_timely_pong(self, payload: bytes) -> bool:
        """Takes it as a sample, if it answers the ping that was sent for one."""
        trips, now = self._round_trips, time.monotonic()
        if trips is None or self._receiver is None or not trips.pong(payload, now):
            return False
        self.round_trip = trips.milliseconds
        self._receiver.measured()
        if trips.due_at <= now:
            self._outbox.answer(self)
        return True

    def _message_received(self, message: bytes, text: bool, last: bool) -> None:
        if self._dismissed or self._receiver is None:
            return
        try:
            content = message.decode() if text else message
        except UnicodeDecodeError:
            self._dismissed = True
            self._parser().fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
            self._send_protocol_data()
        else:
            self._receiver.received(content, last)

    def _send_protocol_data(self) -> None:
        if (protocol := self._protocol) is None:
            return
        self._open = protocol.state is State.OPEN
        if self._open and not self._unparsed and self._fragments is None:
            self._protocol = None
        if not (chunks := protocol.data_to_send()):
            return
        self._queue(b"".join(chunks))
        self.flush()
        if protocol.close_expected():
            # An empty chunk asks for a half-close, so that the peer can still read why.
            if b"" in chunks and not self.transport.is_closing():
                self.transport.write_eof()
            self._stop_timing()
            self._closing = asyncio.get_running_loop().call_later(
                CLOSE_SECONDS, self.transport.abort
            )

    def _regulate(self) -> None:
        if self._busy or self.congested:
            self.transport.pause_reading()
        else:
            self.transport.resume_reading()

    def _stop_timing(self) -> None:
        self._keepalive.discard(self)
        if self._closing is not None:
            self._closing.cancel()

    def check_alive(self) -> None:
        """Ping a peer after a whole period of silence or congestion, and drop it after another."""
        self._scraps = 0
        # While we are too busy to read, the silence is ours and not the peer's.
        self._silent_periods += self.congested or not self._busy
        if self._silent_periods > 2:
            self.transport.abort()
        elif self._silent_periods == 2 and self._open:
            self._parser().send_ping(b"")
            self._send_protocol_data()
