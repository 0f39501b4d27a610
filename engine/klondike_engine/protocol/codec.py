"""Messages to bytes and back, as MessagePack or JSON."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast, get_args

import msgpack
import msgspec

from klondike_engine.protocol.requests import Request
from klondike_engine.protocol.updates import Update
from klondike_engine.race.refusal import Refusal


class Encoding(NamedTuple):
    subprotocol: str
    binary: bool
    """Whether it travels in binary frames rather than text."""
    encode: Callable[[object], bytes]
    parse: Callable[[bytes | str], object]


def pack(value: object) -> bytes:
    return cast("bytes", msgpack.packb(msgspec.to_builtins(value)))


MSGPACK = Encoding("klondike.v1.msgpack", True, pack, msgpack.unpackb)
JSON = Encoding("klondike.v1.json", False, msgspec.json.encode, msgspec.json.decode)
ENCODINGS = {encoding.subprotocol: encoding for encoding in (MSGPACK, JSON)}


def by_tag(union: object) -> dict[Any, Any]:
    """The members of a union of tagged structs."""
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


_REQUESTS = by_tag(Request)
_UPDATES = by_tag(Update)


def decode_request(frame: bytes | str, encoding: Encoding) -> Request:
    """Parse what a client sent, or raise a Refusal that says what is wrong with it."""
    kind, fields = _parse(frame, encoding)
    if kind not in _REQUESTS:
        raise Refusal("unknown_type", f"There is no message of type {kind!r:.40}.")
    return cast("Request", _convert(fields, _REQUESTS[kind], kind))


def decode_update(frame: bytes | str, encoding: Encoding) -> Update | None:
    """Parse what a server sent; None for a type that this version does not know."""
    kind, fields = _parse(frame, encoding)
    return cast("Update", _convert(fields, _UPDATES[kind], kind)) if kind in _UPDATES else None


def _parse(frame: bytes | str, encoding: Encoding) -> tuple[str, object]:
    try:
        fields = encoding.parse(frame)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        name = "MessagePack in a binary frame" if encoding.binary else "JSON"
        raise Refusal("malformed_frame", f"The frame is not one message as {name}.") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise Refusal("malformed_frame", 'A message is a map with a "type".')
    return fields["type"], fields


def _convert(fields: object, message: Any, kind: str) -> object:
    try:
        return msgspec.convert(fields, message)
    except msgspec.ValidationError as error:
        raise Refusal("bad_field", f"In {kind}: {error!s:.200}.") from None
