"""Messages to bytes and back, as MessagePack or JSON."""

import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple, cast, get_args

import msgpack
import msgspec

from klondike_engine.game.validation import in_words
from klondike_engine.protocol.requests import PlayMove, Request
from klondike_engine.protocol.tolerance import convert_tolerantly
from klondike_engine.protocol.updates import Update
from klondike_engine.race.refusal import Refusal

NESTING = 32
MAX_ITEMS = 256
"""In a list or a map that a client sends as MessagePack. Its reader makes room for as many items
as are announced, and a frame can announce a long list in three bytes, a thousand times over."""


class Encoding(NamedTuple):
    subprotocol: str
    binary: bool
    """Whether it travels in binary frames rather than text."""
    encode: Callable[[object], bytes]
    parse: Callable[[bytes | str], object]


def pack(value: object) -> bytes:
    return cast("bytes", msgpack.packb(msgspec.to_builtins(value)))


pack_quickly: Final = msgspec.msgpack.Encoder().encode
"""What ``pack`` gives, in a seventh of the time, for values with no bytes in them."""

MSGPACK = Encoding("klondike.v1.msgpack", True, pack_quickly, msgpack.unpackb)
JSON = Encoding("klondike.v1.json", False, msgspec.json.encode, msgspec.json.decode)
ENCODINGS = {encoding.subprotocol: encoding for encoding in (MSGPACK, JSON)}


def by_tag(family: Any) -> dict[Any, Any]:
    """The tagged structs in a union, or under a base class."""
    kinds = get_args(family) or family.__subclasses__()
    return {kind.__struct_config__.tag: kind for kind in kinds}


_REQUESTS = by_tag(Request)
_UPDATES = by_tag(Update)
_NESTS = (dict, list)
_MAP_OF_FOUR: Final = b"\x84"
_FLAT_MOVE: Final[Callable[[Any], object]] = re.compile(r'\{ ?"type": ?"move"[^\[{]*').fullmatch
_read_packed: Final[Callable[[Any], Request]] = msgspec.msgpack.Decoder(Request).decode
_read_json: Final = msgspec.json.Decoder(Request).decode


def decode_request(frame: bytes | str, encoding: Encoding, nesting: int = NESTING) -> Request:
    """Parse what a client sent, or raise a Refusal that says what is wrong with it."""
    # A move with nothing nested in it, as most messages are, is read in one step.
    try:
        if encoding.binary:
            if frame[:1] == _MAP_OF_FOUR and isinstance(move := _read_packed(frame), PlayMove):
                return move
        elif _FLAT_MOVE(frame) and isinstance(move := _read_json(frame), PlayMove):
            return move
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        pass  # What follows is slower, and says what is wrong.
    kind, fields = _parse(frame, encoding, _unpack_request if encoding.binary else encoding.parse)
    if nests_deeper(fields, nesting):
        raise Refusal("malformed_frame", f"A message may be nested at most {nesting} deep.")
    if kind not in _REQUESTS:
        raise Refusal("unknown_type", f"There is no message of type {kind!r:.40}.")
    return cast("Request", _convert(msgspec.convert, fields, _REQUESTS[kind], kind))


def decode_update(frame: bytes | str, encoding: Encoding) -> Update | None:
    """Parse what a server sent; None for a type that this version does not know."""
    kind, fields = _parse(frame, encoding, encoding.parse)
    if kind not in _UPDATES:
        return None
    return cast("Update", _convert(convert_tolerantly, fields, _UPDATES[kind], kind))


def nests_deeper(value: object, levels: int) -> bool:
    """Whether lists and maps lie within each other more than this deep."""
    layer = [value] if isinstance(value, _NESTS) else []
    for _ in range(levels):
        layer = [
            inner
            for outer in layer
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, _NESTS)
        ]
        if not layer:
            return False
    return True


def _unpack_request(frame: bytes | str) -> object:
    return msgpack.unpackb(frame, max_array_len=MAX_ITEMS, max_map_len=MAX_ITEMS)


def _parse(
    frame: bytes | str, encoding: Encoding, parse: Callable[[bytes | str], object]
) -> tuple[str, dict[str, object]]:
    try:
        fields = parse(frame)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        name = "MessagePack in a binary frame" if encoding.binary else "JSON"
        raise Refusal("malformed_frame", f"The frame is not one message as {name}.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise Refusal("malformed_frame", 'A message is a map with a "type".')
    return fields["type"], fields


def _convert(
    convert: Callable[[object, Any], object], fields: object, message: Any, kind: str
) -> object:
    try:
        return convert(fields, message)
    except msgspec.ValidationError as error:
        raise Refusal("bad_field", in_words(error, f"The {kind} message")) from None
