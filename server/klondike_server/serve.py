"""HTTP and the WebSocket on one listening socket."""

import socket
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import uvicorn

from klondike_server.drain import Drain
from klondike_server.service import Service
from klondike_server.sockets.connection import Connection
from klondike_server.sockets.door import Door
from klondike_server.sockets.link import Link
from klondike_server.sockets.outbox import Outbox
from klondike_server.sockets.rounds import Rounds
from klondike_server.web.app import build_app
from klondike_server.web.wire import HttpWire

BACKLOG = 4096


class Server(uvicorn.Server):
    def __init__(self, service: Service, on_ready: Callable[[], None]) -> None:
        door = Door(service.limiter, service.address)
        link = partial(Link, accept=self._accept, door=door, outbox=Outbox(), rounds=Rounds())
        config = uvicorn.Config(
            build_app(service),
            http=cast("Any", partial(HttpWire, limiter=service.limiter)),
            ws=cast("Any", link),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            backlog=BACKLOG,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)
        self._service = service
        self._on_ready = on_ready
        self._drain = Drain(service, lambda: self.server_state.connections)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._service.tasks.start(self._drain.watch_store_forever())
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # First, so that health checks fail and whoever is sent away lands on another process.
        for listening in self.servers:
            listening.close()
        await self._drain.run()
        await super().shutdown(sockets)

    def _accept(self, link: Link) -> Connection:
        # Its hello would wait for the store, and so would one more at each of its retries.
        self._drain.turn_away_if_stranded(link)
        return Connection(self._service, link)
