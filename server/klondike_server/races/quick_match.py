"""The queue. A player has one ticket, and whoever changes it must find it as they read it."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import astuple, replace

from klondike_engine.players import leaving, matchmaking
from klondike_engine.protocol.codec import pack
from klondike_engine.race.commands import READY_UP_MS, was_stood_up
from klondike_engine.race.events import Created, Joined, RaceEvent
from klondike_engine.race.results import Series
from klondike_engine.race.settings import NewRace
from klondike_server.players.accounts import Players
from klondike_server.players.blocks import blocked_among
from klondike_server.players.careers import Careers
from klondike_server.races.storage.deals import DealStock, StoredDeal
from klondike_server.races.storage.logs import read_races
from klondike_server.races.storage.writes import open_race
from klondike_server.store import Claim, Conflict, Store, Write, keys
from klondike_server.store.decoding import unpack
from klondike_server.store.notices import TicketsChanged, tell_everyone

TICKET_MS = 10_000
"""A ticket that its connection has not renewed for this long belongs to a dead process."""
HEAD_START_MS = 3600_000
MATCH_EVERY_MS = 1000
MOST_AT_ONCE = 2000


class Ticket(Struct, frozen=True, array_like=True):
    holder: str
    pool: str
    """Bot accounts queue apart from people."""
    rating: int
    since: int
    """Yet to come, for someone who must wait."""
    expires: int
    race: str | None = None
    """Kept after the match, so that a player who reconnects is sent to the same race."""


class QuickMatch:
    def __init__(self, store: Store, players: Players, careers: Careers, deals: DealStock) -> None:
        self._store = store
        self._players = players
        self._careers = careers
        self._deals = deals
        self._matching: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._next_deals: dict[str, StoredDeal] = {}
        """Taken for a pair whose tickets changed meanwhile, and seen by nobody."""

    async def enter(self, player: str, holder: str, preset: str, *, front: bool) -> Ticket:
        """Take the player's one place in the queue, unless a match is already waiting for them.

        ``front`` is the server's doing and may come late, so it displaces no other client.
        """
        profile = await self._players.profile(player)
        profile.check_may_play_in(None)
        rating = (await self._careers.form(player)).rating(preset).points
        pool = f"{preset}/{'bots' if profile.bot else 'people'}"
        # A page that leaves an aborted match for the queue does so on a new connection.
        head_start = HEAD_START_MS if front or await self._was_stood_up(player) else 0
        may_queue_at = leaving.may_queue_at(await self._desertions(player))

        async def decide(record: bytes, write: Write) -> Ticket:
            old = _ticket(record)
            if old and old.race and await self._still_racing(player, old.race):
                if not front:
                    # Or the connection that it replaces, in leaving, would call the match off.
                    _change(write, {player: (record, replace(old, holder=holder))})
                return old
            now = self._store.now
            waiting = old and not old.race and old.expires > now
            if old and front and waiting and _client(old.holder) != _client(holder):
                return old
            since = may_queue_at if may_queue_at > now else now - head_start
            ticket = Ticket(holder, pool, rating, since, now + TICKET_MS)
            _change(write, {player: (record, ticket)})
            write.listed.append((keys.queue(pool), player))
            write.jobs[keys.queue_job(pool)] = 0
            if old and old.pool != pool:
                write.unlisted.append((keys.queue(old.pool), player))
            return ticket

        return await self._store.update_record(keys.ticket(player), decide)

    async def renew(self, player: str, holder: str) -> Ticket | None:
        """The ticket as it now stands; None if another connection has taken it."""

        async def decide(record: bytes, write: Write) -> Ticket | None:
            ticket = _ticket(record)
            if ticket is None or ticket.holder != holder:
                return None
            if ticket.race or ticket.expires - self._store.now > TICKET_MS * 0.8:
                return ticket
            renewed = replace(ticket, expires=self._store.now + TICKET_MS)
            write.records[keys.ticket(player)] = pack(renewed)
            # Had this process stalled, the ticket would have been taken off the list.
            write.listed.append((keys.queue(ticket.pool), player))
            if ticket.expires <= self._store.now:
                write.jobs[keys.queue_job(ticket.pool)] = 0
            return renewed

        return await self._store.update_record(keys.ticket(player), decide)

    async def leave(self, player: str, holder: str) -> str | None:
        """Give up the place. If it was matched first, the race that they will not come to."""

        async def decide(record: bytes, write: Write) -> str | None:
            ticket = _ticket(record)
            if ticket is None or ticket.holder != holder:
                return None
            _change(write, {player: (record, None)})
            write.unlisted.append((keys.queue(ticket.pool), player))
            return ticket.race

        return await self._store.update_record(keys.ticket(player), decide)

    async def ticket(self, player: str) -> Ticket | None:
        return _ticket(await self._store.record(keys.ticket(player)))

    async def holder(self, player: str) -> str | None:
        """Which connection has the player's ticket."""
        ticket = await self.ticket(player)
        return ticket.holder if ticket else None

    async def match(self, pool: str, claim: Claim) -> None:
        """Every newcomer reschedules this job, so a match rests on its tickets, not the claim."""
        async with self._matching[pool]:
            players = [p for p, _ in await self._store.page(keys.queue(pool), MOST_AT_ONCE)]
            found = await self._store.records([keys.ticket(player) for player in players])
            now, seekers, waiting = self._store.confirmed_now, [], {}
            for player, record in zip(players, found, strict=True):
                if not record or (ticket := unpack(record, Ticket)).expires <= now:
                    await self._unlist(pool, player, record or b"")
                elif ticket.pool == pool and ticket.race is None:
                    seekers.append(matchmaking.Seeker(ticket.rating, ticket.since, player))
                    waiting[player] = record, ticket
            apart = await self._kept_apart(list(waiting)) if len(waiting) > 1 else set()
            for pair in matchmaking.matches(seekers, self._store.now, apart):
                await self._open(pool, {player: waiting[player] for player in pair})
        again = {claim.job: MATCH_EVERY_MS} if players else {}
        await self._store.commit(Write(claim=claim, jobs=again))

    async def _desertions(self, player: str) -> list[int]:
        """When each was. They are erased after a day without one."""
        log = keys.desertions(player)
        (entries,) = await self._store.read({log: 0})
        if entries and entries[-1][0] < self._store.now - leaving.REMEMBERED_MS:
            write = Write(expect={log: len(entries)}, erased_logs=[log])
            await self._store.try_commit(write, unless="version")
        return [at for at, _ in entries]

    async def _kept_apart(self, players: list[str]) -> set[frozenset[str]]:
        logs = await self._store.read({keys.desertions(player): 0 for player in players})
        since = self._store.now - leaving.APART_MS
        lately = (pair for log in logs for at, pair in log if at > since)
        blocked = await blocked_among(self._store, players)
        return blocked | {frozenset(unpack(pair, list[str])) for pair in lately}

    async def _open(self, pool: str, pair: dict[str, tuple[bytes, Ticket]]) -> None:
        """Create their race, unless either ticket has changed since it was read."""
        settings = NewRace(preset=pool.partition("/")[0]).settings()
        forms = await self._careers.forms(list(pair))
        ratings = {p: astuple(form.rating(settings.preset)) for p, form in forms.items()}
        deal = self._next_deals.pop(pool, None) or await self._deals.take(
            settings.deal, settings.rules
        )

        def opening(series: Series, write: Write) -> list[RaceEvent]:
            _change(write, {p: (old, replace(t, race=series.race)) for p, (old, t) in pair.items()})
            write.unlisted += [(keys.queue(pool), player) for player in pair]
            write.jobs[keys.advance_job(series.race)] = READY_UP_MS
            commitment, date = deal.commitment(settings.rules), self._store.date
            created = Created(
                settings, series, None, commitment, date, kind="quick", ratings=ratings
            )
            return [created, *map(Joined, pair)]

        try:
            await open_race(self._store, opening, deal)
        except Conflict:
            self._next_deals[pool] = deal

    async def _unlist(self, pool: str, player: str, record: bytes) -> None:
        write = Write(holds={keys.ticket(player): record}, unlisted=[(keys.queue(pool), player)])
        await self._store.try_commit(write, unless="record")

    async def _was_stood_up(self, player: str) -> bool:
        last = await self._store.record(keys.last_race(player))
        races = await read_races(self._store, self._players, [last.decode()]) if last else {}
        return any(was_stood_up(race, player, self._store.now) for race in races.values())

    async def _still_racing(self, player: str, race_id: str) -> bool:
        race = (await read_races(self._store, self._players, [race_id])).get(race_id)
        return bool(race and not race.over and race.ending is None and player not in race.finished)


def _client(holder: str) -> str:
    return holder.partition("/")[2]


def _ticket(record: bytes | None) -> Ticket | None:
    return unpack(record, Ticket) if record else None


def _change(write: Write, tickets: Mapping[str, tuple[bytes, Ticket | None]]) -> None:
    """Replace tickets, if they are still as they were read, and tell their holders."""
    for player, (record, ticket) in tickets.items():
        write.holds[keys.ticket(player)] = record
        write.records[keys.ticket(player)] = b"" if ticket is None else pack(ticket)
    tell_everyone(write, TicketsChanged(list(tickets)))
