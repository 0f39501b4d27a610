"""Telling a tournament's followers what has changed: a snapshot each, then changed rows."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from klondike_engine.protocol.tournaments import TournamentUpdate
from klondike_server.live.viewer import Broadcast, Outlet
from klondike_server.store import Store
from klondike_server.tasks import Tasks

FRAME_SECONDS = 0.1
LOOP_SHARE = 0.05
"""Describing a large event is slow, so it is done less often: for at most this share of time."""


def changes(old: TournamentUpdate, new: TournamentUpdate) -> TournamentUpdate:
    entrants = {row.id: row for row in old.entrants}
    matches = {row.id: row for row in old.matches}
    return replace(
        new,
        full=False,
        entrants=[row for row in new.entrants if entrants.pop(row.id, None) != row],
        matches=[row for row in new.matches if matches.pop(row.id, None) != row],
        log=new.log[len(old.log) :],
        dropped=[*entrants, *matches],
    )


class Bulletin:
    def __init__(
        self,
        prepare: Callable[[], Awaitable[None]],
        describe: Callable[[], TournamentUpdate],
        store: Store,
        tasks: Tasks,
    ) -> None:
        self.followers: dict[Outlet, bool] = {}
        """For each, whether it missed a frame while congested, and so needs a new snapshot."""
        self._prepare = prepare
        self._describe = describe
        self._store = store
        self._tasks = tasks
        self._shown: TournamentUpdate | None = None
        self._outdated = True
        self._sending = False

    def greet(self, outlet: Outlet) -> None:
        """Call this when the names are known. The snapshot is what the next changes build on."""
        if self._shown is None or (self._outdated and not self.followers):
            self._shown, self._outdated = self._describe(), False
        self.followers[outlet] = False
        outlet.send(replace(self._shown, now=self._store.now, date=self._store.date))

    def changed(self) -> None:
        self._outdated = True
        if self.followers and not self._sending:
            self._sending = True
            self._tasks.start(self._send_while_outdated())

    async def _send_while_outdated(self) -> None:
        try:
            while self._outdated and self.followers:
                await self._prepare()
                began = time.thread_time()
                old, self._shown, self._outdated = self._shown, self._describe(), False
                broadcast = Broadcast(changes(old, self._shown) if old else self._shown)
                for outlet, behind in self.followers.items():
                    if behind or outlet.congested:
                        self.followers[outlet] = True
                    else:
                        outlet.share(broadcast)
                await asyncio.sleep(max(FRAME_SECONDS, (time.thread_time() - began) / LOOP_SHARE))
        finally:
            self._sending = False
