"""The answer to a request for a WebSocket."""

from collections.abc import Sequence
from http import HTTPStatus

from websockets.exceptions import NegotiationError
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from klondike_engine.protocol.codec import ENCODINGS
from klondike_engine.race.refusal import Refusal
from klondike_server.limits.limiter import OverLimit
from klondike_server.sockets.door import Door

PATH = "/ws"


def new_protocol() -> ServerProtocol:
    return ServerProtocol(select_subprotocol=_choose)


def answer(protocol: ServerProtocol, request: Request, door: Door, peer: str) -> str:
    """Accept or refuse. Gives the address that the door admitted, or "" if it admitted none."""
    address = ""
    if request.path.partition("?")[0] == PATH:
        response = protocol.accept(request)
    else:
        response = protocol.reject(HTTPStatus.NOT_FOUND, f"The WebSocket is at {PATH}.\n")
    if response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
        try:
            address = door.admit(peer, request.headers)
        except Refusal as refusal:
            response = _turn_away(protocol, refusal)
    protocol.send_response(response)
    return address


def _turn_away(protocol: ServerProtocol, refusal: Refusal) -> Response:
    wait = refusal.retry_after if isinstance(refusal, OverLimit) else None
    status = HTTPStatus.FORBIDDEN if wait is None else HTTPStatus.TOO_MANY_REQUESTS
    response = protocol.reject(status, f"{refusal.message}\n")
    if wait is not None:
        response.headers["Retry-After"] = str(wait)
    return response


def _choose(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    known = next((name for name in offered if name in ENCODINGS), None)
    if offered and known is None:
        raise NegotiationError(f"offer the subprotocol {' or '.join(ENCODINGS)}")
    return known
