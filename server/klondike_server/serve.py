"""HTTP and the WebSocket on one listening socket."""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import uvicorn

from klondike_server.service import Service
from klondike_server.sockets.connection import Connection
from klondike_server.sockets.link import Link
from klondike_server.web.app import build_app

BACKLOG = 4096


class Server(uvicorn.Server):
    def __init__(self, service: Service, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            build_app(service),
            ws=cast("Any", partial(Link, accept=partial(Connection, service))),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            backlog=BACKLOG,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()
