"""The WebSocket frames that nearly all traffic is, made and read without the library's parser.

That parser costs as much as judging a move. It still gets whatever is not a short, whole message.
"""

from struct import Struct

from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]

TEXT, BINARY = 0x81, 0x82
"""The first byte of a frame that is a whole message."""
_MASKED, _SHORT = 0x80, 125
_MEDIUM_HEADER, _LONG_HEADER = Struct("!BBH").pack, Struct("!BBQ").pack
_SHORT_HEADERS = {
    first: [bytes((first, size)) for size in range(_SHORT + 1)] for first in (TEXT, BINARY)
}


def framed(first: int, message: bytes) -> bytes:
    size = len(message)
    if size <= _SHORT:
        return _SHORT_HEADERS[first][size] + message
    if size < 2**16:
        return _MEDIUM_HEADER(first, 126, size) + message
    return _LONG_HEADER(first, 127, size) + message


def short_message(data: bytes, start: int) -> tuple[bytes, int] | None:
    """The message in the client's frame at ``start``, and where that ends; None for any other."""
    body = start + 6
    if body <= len(data) and TEXT <= data[start] <= BINARY:
        size = data[start + 1] - _MASKED
        if 0 <= size <= _SHORT and (end := body + size) <= len(data):
            return apply_mask(data[body:end], data[start + 2 : body]), end
    return None


def least_size(frame: Frame) -> int:
    """The fewest bytes in which a client can have sent this."""
    size = len(frame.data)
    return size + (6 if size <= _SHORT else 8 if size < 2**16 else 14)
