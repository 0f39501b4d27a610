"""Who may open a socket."""

from websockets.datastructures import Headers

from klondike_server.address import Address
from klondike_server.limits import Limiter
from klondike_server.limits.callers import address_of


class Door:
    def __init__(self, limiter: Limiter, address: Address) -> None:
        self.limits = limiter.limits
        self._limiter = limiter
        self._address = address

    def admit(self, peer: str, headers: Headers) -> str:
        """The address that the socket counts against until it is released; or a Refusal."""
        for origin in headers.get_all("Origin"):
            self._limiter.check_origin(origin, ",".join(headers.get_all("Host")), self._address.url)
        address = address_of(peer, headers.get_all("X-Forwarded-For"), self.limits.trusted_proxies)
        self._limiter.open_socket(address)
        return address

    def release(self, address: str) -> None:
        self._limiter.close_socket(address)
