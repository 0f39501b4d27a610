"""Sending clients on to another process, when this one stops or has lost its store; and keeping
them through a pause that no other is spared."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from websockets.frames import CloseCode

from klondike_engine.protocol.updates import HeldUp
from klondike_server.app import App
from klondike_server.rooms.broadcast import Broadcast
from klondike_server.websocket.link import Link

ANSWER_SECONDS = 0.5
"""How long a stop waits for requests under way. Clients send again what it leaves unanswered."""
GOODBYE_SECONDS = 0.3
CHECK_SECONDS = 0.5
STRANDED_CHECKS = 4
HELD_UP_SECONDS = 1.25
"""Clients give up on a server after 4 s of silence, and their pings queue behind their moves."""
LATE_SECONDS = 0.1
"""A check this late does not count: a process that is paused or overloaded cannot judge its store,
and sending its clients away would only add to the load."""

logger = logging.getLogger(__name__)


class Drain:
    def __init__(self, app: App, connections: Callable[[], Collection[object]]) -> None:
        self._app = app
        self._connections = connections
        self._checks_without_store = 0
        self._reassured_at = 0.0

    async def run(self) -> None:
        """Answer what has been asked, hand back the jobs, and close every socket with 1012."""
        links = self._links()
        logger.info("Stopping; sockets to move on: %d.", len(links), extra={"event": "draining"})
        for link in links:
            link.stop_listening()
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                await asyncio.gather(
                    self._app.store.release_jobs(), self._app.requests.finish(ANSWER_SECONDS)
                )
        for link in self._links():
            link.close(CloseCode.SERVICE_RESTART, "the server is stopping")
        # Hanging up on a peer that is still sending resets the connection, last answers and all.
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                while self._links():
                    await asyncio.sleep(0.01)

    async def watch_store_forever(self) -> None:
        """Cut off from a store that others reach, a server would answer pings and pass on no news,
        and its players would miss their games."""
        while True:
            due = time.monotonic() + CHECK_SECONDS
            await asyncio.sleep(CHECK_SECONDS)
            on_time = time.monotonic() - due < LATE_SECONDS
            # In a failover there is no better server to send them to.
            if self._app.store.available or self._app.store.failing_over:
                self._checks_without_store = 0
                if on_time:
                    self._reassure_if_held_up()
            elif on_time:
                self._checks_without_store += 1
                for link in self._links():
                    self.turn_away_if_stranded(link)

    def _reassure_if_held_up(self) -> None:
        """Or a crowd would reconnect just as the store came back, and wait seconds longer."""
        now = time.monotonic()
        if min(self._app.store.silence, now - self._reassured_at) > HELD_UP_SECONDS:
            self._reassured_at, held_up = now, Broadcast(HeldUp())
            for link in self._links():
                link.share(held_up)

    def turn_away_if_stranded(self, link: Link) -> None:
        if self._checks_without_store >= STRANDED_CHECKS and not self._app.store.available:
            link.close(CloseCode.TRY_AGAIN_LATER, "the server cannot reach its store")

    def _links(self) -> list[Link]:
        return [link for link in self._connections() if isinstance(link, Link)]
