"""The parts of a running server, wired together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from klondike_engine.race.profile import Profile
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.settings import milliseconds
from klondike_server.access import Access
from klondike_server.admin import Operator
from klondike_server.challenges.service import Challenges
from klondike_server.clubs.service import Clubs
from klondike_server.coach.analyses import Analyses
from klondike_server.coach.service import Coach
from klondike_server.moderation.cases import Cases
from klondike_server.moderation.sharing import SharingWatch, expire_sharing
from klondike_server.players.accounts import Players
from klondike_server.players.careers import Careers
from klondike_server.players.connections import Connections
from klondike_server.players.expiry import PlayerExpiry
from klondike_server.players.identity import DEVICE_LINK_SECONDS, Identity
from klondike_server.players.profiles import Profiles
from klondike_server.players.reports import expire_case, expire_report
from klondike_server.races import jobs
from klondike_server.races.archive import Archive
from klondike_server.races.daily import DailyDeal
from klondike_server.races.exhibition import Exhibition
from klondike_server.races.expiry import RaceExpiry
from klondike_server.races.ghosts import Ghosts
from klondike_server.races.hosting import Hosting
from klondike_server.races.house_bots import HouseBots
from klondike_server.races.leaving import abort_if_unplayed
from klondike_server.races.live import presence
from klondike_server.races.live.room import RaceRoom
from klondike_server.races.quick_match import QuickMatch
from klondike_server.races.replay_search import ReplaySearch
from klondike_server.races.settling import settle
from klondike_server.races.storage.deals import DealStock
from klondike_server.races.storage.logs import RaceLogs
from klondike_server.races.windows import Windows
from klondike_server.rooms.registry import SWEEP_SECONDS, Rooms
from klondike_server.runtime.address import Address
from klondike_server.runtime.limits import Limiter, Limits
from klondike_server.runtime.metrics import Metrics
from klondike_server.runtime.retention import Retention
from klondike_server.runtime.tasks import Tasks
from klondike_server.runtime.workers import Workers
from klondike_server.seasons.service import Seasons
from klondike_server.store import Claim, Store, Write, keys
from klondike_server.store.expiry import Kind, Rule, Sweeper
from klondike_server.tournaments.expiry import expire_tournament
from klondike_server.tournaments.jobs import TournamentJobs
from klondike_server.tournaments.own import OwnTournaments
from klondike_server.tournaments.room import TournamentRoom, current
from klondike_server.tournaments.service import TournamentService
from klondike_server.webhooks.calendars import Calendars
from klondike_server.webhooks.service import Webhooks

LINGER_SECONDS = 600
"""A race that is over is let go of when it has not changed for this long."""
SHUTDOWN_SECONDS = 2.0
"""How long requests under way get to finish when the server stops."""
SESSIONS_AT_ONCE = 500

Job: TypeAlias = Callable[..., Awaitable[None]]
"""Given the room that its name begins with, the rest of its name, and the claim."""

logger = logging.getLogger(__name__)


class App:
    def __init__(
        self,
        store: Store,
        address: Address,
        workers: Workers,
        deal_stock: int,
        limits: Limits | None = None,
        retention: Retention | None = None,
        coaches: Workers | None = None,
    ) -> None:
        self.limits = limits or Limits()
        self.limiter = Limiter(self.limits, full=lambda: store.full)
        self.retention = retention or Retention()
        linger = min(self.retention.logs or LINGER_SECONDS, LINGER_SECONDS)
        self.linger_ms = milliseconds(linger)
        """How long an idle connection goes on following an ended race."""
        self.store = store
        self.address = address
        self.workers = workers
        self.tasks = Tasks()
        self.requests = Tasks()
        self.players = players = Players(store, self.retention)
        self.careers = careers = Careers(store)
        self.identity = Identity(store, players, careers)
        self.clubs = Clubs(store, players, self.identity, address)
        self.sharing = SharingWatch(store, self.tasks)
        self.connections = Connections(
            store, players, self.tasks, self._rename, self._account_changed, self.sharing.heard
        )

        self.rooms = rooms = Rooms(store, self._new_room)
        self.deals = deals = DealStock(workers, deal_stock)
        self.archive = archive = Archive(store, players, workers, address)
        self.replays = ReplaySearch(store, careers, archive)
        coaches = coaches or workers
        self.coach = Coach(store, careers, archive, Analyses(store, coaches), coaches)
        self.hosting = Hosting(store, rooms, deals)
        self.quick_match = QuickMatch(store, players, careers, deals)
        self.ghosts = Ghosts(store, players, archive, address)
        self.daily = DailyDeal(store, careers, archive, deals)
        self.windows = Windows(store, archive)
        self.exhibition = Exhibition(store, workers, deals)
        bots = HouseBots(store, workers)
        self._race_jobs: dict[str, Job] = {
            "advance": partial(jobs.advance, self.hosting, bots),
            "abort": abort_if_unplayed,
            "host": jobs.pass_hosting,
            "lapse": jobs.lapse,
            "publish": jobs.publish,
            "bot": bots.play,
            "settle": partial(settle, careers, self._owners),
        }

        self.tournament_rooms = Rooms(
            store, partial(TournamentRoom, store, players, address, self.tasks)
        )
        self.tournaments = TournamentService(
            store, self.tournament_rooms, players, careers, deals, address
        )
        self.clubs.on_join.append(self.tournaments.enter_roster)
        self.clubs.on_remove.append(self.tournaments.withdraw_member)
        self.clubs.on_delete.append(self.tournaments.forget_club)
        self.seasons = Seasons(store, players, self.tournaments, workers)
        self.clubs.on_delete.append(self.seasons.erase)
        self.webhooks = Webhooks(
            store,
            self.tasks,
            self.clubs,
            self.tournaments,
            self.seasons,
            self.limits.webhook_networks,
        )
        self.calendars = Calendars(store, self.clubs, self.tournaments, self.seasons)
        self.clubs.on_delete += [self.webhooks.erase_club, self.calendars.erase_club]
        self.challenges = Challenges(store, players, deals)
        self.own_tournaments = OwnTournaments(store, players, self.tournament_rooms)
        running = TournamentJobs(store, rooms, deals, workers)
        self._tournament_jobs: dict[str, Job] = {
            "tournament": running.advance,
            "game": running.sync_game,
            "announce": self.webhooks.announce,
        }

        self.access = Access(
            store,
            players,
            self.clubs,
            archive,
            self.hosting,
            self.tournament_rooms,
            self.limits.members_only,
        )
        self.profiles = Profiles(store, players, careers, address, self.tournaments.places)
        self.cases = Cases(store, players, careers, archive, self.tournament_rooms)
        self.operator = Operator(store, players, self.identity, archive, rooms)
        self.metrics = Metrics(lambda: store.available, rooms, self.tournament_rooms)
        self.sweeper = self._new_sweeper()
        self._dealer = Workers(1, niceness=15)

    async def __aenter__(self) -> "App":
        await self.store.open()
        self.store.listen(keys.REVOCATIONS, self.access)
        await self.connections.open()
        await self.sweeper.begin()
        self.store.claim_jobs(self._run_job)
        self.tasks.start(_every(self.players.visit_seconds, self.keep_guests))
        self.tasks.start(_every(self.linger_ms / 10_000, self.let_go))
        self.tasks.start(_every(SWEEP_SECONDS, self.sweep_rooms))
        self.tasks.start(presence.heartbeat_forever(self.store))
        self.tasks.start(self.deals.restock_forever(self._dealer))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.requests.finish(SHUTDOWN_SECONDS)
        await self.requests.cancel()
        await self.tasks.cancel()
        await self.store.close()
        self._dealer.close()

    def _rename(self, player: str, profile: Profile) -> None:
        for room in [*self.rooms, *self.tournament_rooms]:
            room.rename(player, profile)

    def _account_changed(self, player: str | None) -> None:
        self.access.account_changed(player)
        for room in self.tournament_rooms:
            room.account_changed(player)

    async def _owners(self, tournament: str) -> dict[str, str]:
        """Of the entrants who entered themselves, or stand for a club's member."""
        entrants = (await current(self.tournament_rooms, tournament)).entrants.items()
        return {p: owner for p, e in entrants if (owner := e.owner or e.member)}

    def _new_room(self, race: str) -> RaceRoom:
        return RaceRoom(
            self.store, RaceLogs(self.store, self.players, race), self.address, self.tasks
        )

    def _new_sweeper(self) -> Sweeper:
        store, players, keep = self.store, self.players, self.retention
        races = RaceExpiry(store, players)
        people = PlayerExpiry(store, players, self.careers, self.connections.players)
        rules: dict[Kind, Rule] = {
            "lobbies": Rule(keep.lobbies, partial(races.abandon, "lobby")),
            "games": Rule(keep.games, partial(races.abandon, "running")),
            "logs": Rule(keep.logs, races.compact),
            "races": Rule(keep.races, races.erase),
            "tournaments": Rule(keep.tournaments, partial(expire_tournament, store, players)),
            # Without its clubs, a members-only server would lock everyone out.
            "clubs": Rule(None if self.limits.members_only else keep.clubs, self.clubs.expire),
            "guests": Rule(keep.guests, people.guest),
            "links": Rule(DEVICE_LINK_SECONDS, people.device_link),
            "reports": Rule(keep.reports, partial(expire_report, store)),
            "cases": Rule(keep.reports, expire_case),
            "sharing": Rule(keep.reports, partial(expire_sharing, store)),
        }
        return Sweeper(store, rules)

    async def keep_guests(self) -> None:
        await self.players.keep_all([p for p in self.connections.players if p is not None])

    async def sweep_rooms(self) -> None:
        await self.rooms.note_use_and_sweep(self.retention)
        await self.tournament_rooms.note_use_and_sweep(self.retention)

    async def let_go(self) -> None:
        """Have idle connections drop the ended races that they follow."""
        for number, session in enumerate(self.connections.sessions(), 1):
            session.let_go()
            if number % SESSIONS_AT_ONCE == 0:
                await asyncio.sleep(0)

    async def _run_job(self, claim: Claim) -> None:
        try:
            await self._dispatch(claim)
        except Refusal as refusal:
            if refusal.code not in ("unknown_race", "unknown_tournament"):
                raise
            # What the job was about is not in the store, so it would come back for ever.
            await self.store.commit(Write(claim=claim))

    async def _dispatch(self, claim: Claim) -> None:
        """The jobs' names are made in ``keys``."""
        match claim.job.split("/"):
            case [kind, race, *rest] if kind in self._race_jobs:
                async with self.rooms.visit(race) as room:
                    await self._race_jobs[kind](room, *rest, claim)
            case [kind, tournament, *rest] if kind in self._tournament_jobs:
                async with self.tournament_rooms.visit(tournament) as event:
                    await self._tournament_jobs[kind](event, *rest, claim)
            case ["queue", *pool]:
                await self.quick_match.match("/".join(pool), claim)
            case ["roll-call", process]:
                await presence.release_seats(self.store, self.rooms, process, claim)
            case ["day", day]:
                await self.daily.close(day, claim)
            case ["window", race]:
                await self.windows.close(race, claim)
            case ["seasons", club]:
                await self.seasons.run(club, claim)
            case ["webhook", kind, code, name]:
                await self.webhooks.deliver(kind, code, name, claim)
            case ["challenge", name]:
                await self.challenges.erase(name, claim)
            case ["sweep", kind]:
                await self.sweeper.run(kind, claim)
            case _:
                logger.warning("Leaving the job %s to a newer server.", claim.job)


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(seconds)
        await work()
