"""A race's room: what it adds is the deal, a feed for each delay, and who sits or watches."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from klondike_engine import Board, Deal
from klondike_engine.game.game import first_board
from klondike_engine.protocol.updates import Reaction
from klondike_engine.race.events import RaceEvent
from klondike_engine.race.play_out import Line
from klondike_engine.race.profile import Profile
from klondike_engine.race.state import Race
from klondike_server.races.live.audience import Audience
from klondike_server.races.live.feed import RaceFeed, Viewer
from klondike_server.races.storage.logs import RaceLogs
from klondike_server.races.storage.writes import race_write
from klondike_server.rooms.broadcast import Broadcast
from klondike_server.rooms.room import Room
from klondike_server.runtime.address import Address
from klondike_server.runtime.tasks import Tasks, WeakCallback
from klondike_server.store import Store, decoding, notices
from klondike_server.store.expiry import Kind


class RaceRoom(Room[Race]):
    logs: RaceLogs
    deal: Deal
    first_board: Callable[[], Board]
    """Made when it is needed, which is seldom: a board takes about a kilobyte."""
    live: RaceFeed

    def __init__(self, store: Store, logs: RaceLogs, address: Address, tasks: Tasks) -> None:
        super().__init__(store, tasks, logs.id, logs)
        self.address = address
        self.audience = Audience(store, logs.id, WeakCallback(self, RaceRoom._row_changed))
        self.player_sessions: dict[str, Viewer] = {}
        """The connection here that last took each seat."""
        self.bot_lines: dict[str, Line] = {}
        self.bot_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.following = asyncio.Lock()
        """Held while the next race is set up, so that many rematch clicks use one deal."""
        self._feeds: dict[int, RaceFeed] = {}

    @property
    def state(self) -> Race:
        return self.logs.race

    race = state

    @property
    def watched(self) -> bool:
        return any(feed.viewers for feed in self._feeds.values())

    def expiry(self) -> tuple[Kind, str] | None:
        race = self.race
        return ("lobbies", race.id) if race.phase == "lobby" and not race.tournament else None

    async def _prepare(self) -> None:
        self.deal = (await self.logs.deal()).deal()
        self.first_board = partial(first_board, self.deal, self.race.settings.rules)
        self.live = self.feed(0)
        self.logs.grown = WeakCallback(self, RaceRoom._grown)
        self.use_noted_at = self.race.created_at
        if not self.logs.named:
            self._catch_up_soon()

    def feed(self, delay: int) -> RaceFeed:
        if delay not in self._feeds:
            self._feeds[delay] = RaceFeed(
                self.store.clock, self.logs, self.address, self.audience, delay
            )
            if delay:
                self.live.delayed += (self._feeds[delay],)
        return self._feeds[delay]

    def heartbeat(self) -> None:
        self.audience.heartbeat()

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.close()

    async def command(self, decide: Callable[[Race], list[RaceEvent]]) -> bool:
        return await self.commit(
            lambda race: race_write(race, log) if (log := decide(race)) else None
        )

    def missed(self) -> None:
        super().missed()
        self.audience.ask_others()

    def noticed(self, notice: bytes) -> None:
        match decoding.notice(notice):
            case notices.Headcount() as headcount:
                self.audience.heard(headcount)
                for player in self.player_sessions.keys() & self.audience.round_trips.keys():
                    if headcount.asking and headcount.process != self.store.process:
                        self.audience.tell_round_trip(player, self.audience.round_trips[player])
            case notices.RoundTrip(player, milliseconds):
                self.audience.round_trips[player] = milliseconds
                self._row_changed(player)
            case notices.Reacted(player, reaction) if self._feeds:
                # Not to delayed feeds, where "good game" would give the ending away.
                self.live.share(Broadcast(Reaction(self.logs.id, player, reaction)))

    def rename(self, player: str, profile: Profile) -> None:
        if self.logs.rename(player, profile):
            for feed in self._feeds.values():
                feed.race_changed()

    def _row_changed(self, player: str | None = None) -> None:
        for feed in self._feeds.values():
            feed.row_changed(player)

    def _grown(self, player: str | None) -> None:
        for feed in self._feeds.values():
            feed.log_grew(player)
        if player in self.player_sessions:
            self.player_sessions[player].check_entitlement()
        elif player is None:
            for viewer in [viewer for feed in self._feeds.values() for viewer in feed.viewers]:
                viewer.check_entitlement()
            if not self.logs.named:
                self._tasks.start(self.logs.read_names())
