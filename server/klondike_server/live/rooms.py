"""The races that this process is following. A room nobody uses is soon forgotten."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from klondike_server.address import Address
from klondike_server.live.room import Room
from klondike_server.players import Players
from klondike_server.races.logs import RaceLogs
from klondike_server.store import Store
from klondike_server.tasks import Tasks

SWEEP_SECONDS = 5.0


@dataclass(slots=True)
class _Tenancy:
    room: Room
    loading: asyncio.Lock
    loaded: bool = False
    visitors: int = 0
    visited: bool = True
    """Since the last sweep."""


class Rooms:
    def __init__(self, store: Store, players: Players, address: Address, tasks: Tasks) -> None:
        self._store = store
        self._players = players
        self._address = address
        self._tasks = tasks
        self._open: dict[str, _Tenancy] = {}

    def __len__(self) -> int:
        return len(self._open)

    @asynccontextmanager
    async def visit(self, race: str) -> AsyncIterator[Room]:
        """The race's room, which stays open during the visit and while it has viewers."""
        if race not in self._open:
            logs = RaceLogs(self._store, self._players, race)
            room = Room(self._store, logs, self._address, self._tasks)
            self._open[race] = _Tenancy(room, asyncio.Lock())
            self._store.listen(race, room)
        tenancy = self._open[race]
        tenancy.visitors += 1
        try:
            async with tenancy.loading:
                if not tenancy.loaded:
                    await tenancy.room.load()
                    tenancy.loaded = True
            yield tenancy.room
        finally:
            tenancy.visitors -= 1
            tenancy.visited = True
            if not tenancy.loaded and not tenancy.visitors:
                self._close(race)

    def sweep(self) -> None:
        for race, tenancy in list(self._open.items()):
            if tenancy.visited or tenancy.visitors or tenancy.room.watched:
                tenancy.visited = False
                tenancy.room.audience.keep_up()
            else:
                self._close(race)

    async def sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.sweep()

    def _close(self, race: str) -> None:
        self._store.unlisten(race)
        self._open.pop(race).room.close()
