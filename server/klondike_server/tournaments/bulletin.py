"""Telling a tournament's followers what has changed: a snapshot each, then changed rows."""

import asyncio
from typing import Protocol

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


class Subject(Protocol):
    seconds_to_describe: float

    async def read_names(self) -> None: ...

    def describe_at_once(self) -> TournamentUpdate | None: ...

    async def describe(self) -> TournamentUpdate: ...


class Bulletin:
    def __init__(self, subject: Subject, store: Store, tasks: Tasks) -> None:
        self.followers: dict[Outlet, bool] = {}
        """For each, whether it missed a frame while congested, and so needs a new snapshot."""
        self._subject = subject
        self._store = store
        self._tasks = tasks
        self._shown: TournamentUpdate | None = None
        self._outdated = True
        self._sending = False

    def greet(self, outlet: Outlet) -> None:
        """Call this when the names are known. The snapshot is what the next changes build on."""
        if self._outdated and not self.followers:
            self._shown = self._subject.describe_at_once()
            self._outdated = False
        self.followers[outlet] = False
        if self._shown is None:
            self.changed()  # The event is large, and the next frame will be whole.
        else:
            outlet.send(replace(self._shown, now=self._store.now, date=self._store.date))

    def changed(self) -> None:
        self._outdated = True
        if self.followers and not self._sending:
            self._sending = True
            self._tasks.start(self._send_while_outdated())

    async def _send_while_outdated(self) -> None:
        try:
            while self._outdated and self.followers:
                await self._subject.read_names()
                self._outdated = False
                self._publish(await self._subject.describe())
                rest = self._subject.seconds_to_describe / LOOP_SHARE
                await asyncio.sleep(max(FRAME_SECONDS, rest))
        finally:
            self._sending = False

    def _publish(self, new: TournamentUpdate) -> None:
        old, self._shown = self._shown, new
        broadcast = Broadcast(changes(old, new) if old else new)
        for outlet, behind in self.followers.items():
            if behind or outlet.congested:
                self.followers[outlet] = True
            else:
                outlet.share(broadcast)
