"""A tournament as one of its entrants follows it."""

import time
from collections.abc import Callable
from types import NoneType
from typing import Self

from msgspec.structs import replace

from klondike_client.client import Client
from klondike_client.errors import Refused
from klondike_client.link import Link, Listener
from klondike_engine.protocol.requests import Follow
from klondike_engine.protocol.tournaments import EntrantRow, MatchRow, TournamentUpdate
from klondike_engine.protocol.updates import Update


class TournamentFeed:
    """Use it with ``async with``, for a client that has the token of a personal link."""

    tournament: TournamentUpdate
    """With every entrant and match as it now stands."""

    def __init__(self, client: Client, tournament: str) -> None:
        self._client = client
        self._id = tournament
        self._entrants: dict[str, EntrantRow] = {}
        self._matches: dict[str, MatchRow] = {}
        self._clock_offset = 0.0
        listener = Listener(lambda: Follow(tournament), self._received)
        self._link = Link(client._endpoint, None, listener)

    async def __aenter__(self) -> Self:
        await self._link.open()
        if self.entrant is None:
            await self._link.close()
            raise Refused("unknown_player", "That link is not an entrant's; ask for a new one.")
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._link.close()

    @property
    def connected(self) -> bool:
        return self._link.connected

    @property
    def now(self) -> int:
        return round(time.monotonic() * 1000 + self._clock_offset)

    @property
    def over(self) -> bool:
        return self.tournament.phase in ("ended", "cancelled")

    @property
    def entrant(self) -> EntrantRow | None:
        """None once an organiser has removed them."""
        return self._entrants.get(self._client.player or "")

    @property
    def match(self) -> MatchRow | None:
        """The entrant's match, or their next. While it has a ``race``, they are called to that."""
        entrant = self.entrant
        return self._matches.get(entrant.match or "") if entrant else None

    async def until(self, condition: Callable[[], object]) -> None:
        await self._link.until(condition)

    async def check_in(self) -> None:
        path = f"/api/tournaments/{self._id}/check-in"
        await self._client._api.call("POST", path, NoneType, token=self._client.token)

    def _received(self, update: Update) -> None:
        if not isinstance(update, TournamentUpdate):
            return
        if update.full:
            self._entrants, self._matches = {}, {}
        self._entrants.update({row.id: row for row in update.entrants})
        self._matches.update({row.id: row for row in update.matches})
        for gone in update.dropped:
            self._entrants.pop(gone, None)
            self._matches.pop(gone, None)
        self._clock_offset = update.now - time.monotonic() * 1000
        self.tournament = replace(
            update, entrants=[*self._entrants.values()], matches=[*self._matches.values()]
        )
