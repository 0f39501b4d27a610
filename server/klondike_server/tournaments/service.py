"""What people ask of a tournament: creating it, entering it, and the organiser's acts."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from klondike_engine.protocol.bodies import TournamentPlace
from klondike_engine.protocol.codec import pack
from klondike_engine.race.profile import Profile, clean_name
from klondike_engine.race.refusal import Refusal
from klondike_engine.tournament import acts, entrants, listing, organiser, snapshot
from klondike_engine.tournament.acts import Act
from klondike_engine.tournament.events import Cancelled, Created, Entered, TournamentEvent
from klondike_engine.tournament.messages import (
    ActResult,
    Clone,
    NewTournament,
    Organiser,
    PersonalLink,
    TournamentUpdate,
)
from klondike_engine.tournament.settings import TournamentSettings
from klondike_engine.tournament.standings import standings
from klondike_engine.tournament.state import Tournament
from klondike_server.clubs.service import load_club
from klondike_server.players.accounts import (
    Players,
    hash_of,
    new_player_id,
    new_secret,
)
from klondike_server.players.careers import Careers
from klondike_server.races.storage.deals import DealStock
from klondike_server.rooms.registry import Rooms
from klondike_server.runtime.address import Address
from klondike_server.runtime.codes import new_code, typed_code
from klondike_server.store import Conflict, Store, Write, keys
from klondike_server.store.expiry import note_age
from klondike_server.store.paging import paged
from klondike_server.tournaments.entrants import (
    Links,
    add_entrants,
    check_names,
    entries_for,
    linked,
    rename,
)
from klondike_server.tournaments.listing import update_listing
from klondike_server.tournaments.room import TournamentRoom, current, log_of, tournament_write

PLACES_SHOWN = 10
_REVOKING = (acts.EnableCaster, acts.RevokeCaster, acts.RevokeDeskLinks, acts.RevokeOrganiser)


@dataclass
class TournamentService:
    store: Store
    rooms: Rooms[TournamentRoom]
    players: Players
    careers: Careers
    deals: DealStock
    address: Address

    async def create(
        self, settings: TournamentSettings, creator: str, field: Sequence[acts.NewEntrant] = ()
    ) -> NewTournament:
        settings, (key, key_hash) = settings.checked(), new_secret()
        settings.check_dates(self.store.date)
        if settings.club is not None:
            (club := await load_club(self.store, settings.club)).check(creator, "organiser")
            settings = replace(settings, club=club.id)
        # Better to hear now than in round one that these rules yield no deal.
        await self.deals.take(settings.deal, settings.race_settings(2).rules)
        # A club's event is run by whoever organises the club at the time, so it has no key.
        owner = None if settings.club else (creator, key_hash)
        while True:
            code = await self.add_new(write := Write(), settings, owner, field)
            if await self.store.try_commit(write, unless="version"):
                return self._with_desk(code, owner and key)

    async def add_new(
        self,
        write: Write,
        settings: TournamentSettings,
        owner: tuple[str, str] | None = None,
        field: Sequence[acts.NewEntrant] = (),
    ) -> str:
        """Add a new tournament to a write, which conflicts if the code that this gives is taken.

        ``owner`` is its creator and the hash of their key.
        """
        code, (creator, key_hash) = new_code(), owner or (None, "")
        roster = await self._roster(settings.club)
        if settings.registration == "roster":
            field = [acts.NewEntrant(profile.name) for profile in roster.values()]
        t = Tournament(created := Created(code, settings, key_hash, creator))
        entries = entries_for(field, roster)
        events = [created, *entrants.enter(t, entries)]
        add_entrants(write, code, entries, field)
        log = keys.tournament_log(code)
        write.expect[log], write.appends[log] = 0, [pack(event) for event in events]
        write.jobs[keys.tournament_job(code)] = 0
        if creator:
            write.listed.append((keys.organised(creator), code))
        if settings.club:
            update_listing(write, t, self.store.date)
            write.jobs[keys.announce_job(code)] = 0
        note_age(write, "tournaments", code, self.store.confirmed_now)
        return code

    async def clone(self, code: str, creator: str, clone: Clone) -> NewTournament:
        t = await self.read(typed_code(code))
        members = {None, *await self._roster(t.settings.club)}
        people = await self.players.profiles(entrants.in_seeding_order(t) if clone.entrants else ())
        field = [
            acts.NewEntrant(p.name, e.seed, e.rating, p.bot)
            for p, e in ((profile, t.entrants[player]) for player, profile in people.items())
            if e.left in (None, "absent") and e.member in members and not (p.deleted or p.banned)
        ]
        return await self.create(t.settings.cloned(clone.settings), creator, field)

    async def read(self, code: str) -> Tournament:
        await (log := log_of(self.rooms, self.store, self.players, code)).catch_up()
        return log.tournament

    async def desk_link(self, code: str, player: str | None) -> NewTournament:
        """``player`` is None for the operator."""
        key, key_hash = new_secret()
        async with self.rooms.visit(typed_code(code)) as room:
            await room.command(lambda t: organiser.add_key(t, player, key_hash, self.store.date))
            return self._with_desk(room.tournament.id, key)

    async def claim(self, code: str, key: str, player: str) -> None:
        def decide(t: Tournament) -> Write:
            write = tournament_write(t, organiser.claim(t, hash_of(key), player))
            write.listed.append((keys.organised(player), t.id))
            return write

        async with self.rooms.visit(code) as room:
            await room.commit(decide)

    def _with_desk(self, code: str, key: str | None) -> NewTournament:
        url = self.address.tournament_url(code)
        return NewTournament(code, url, f"{url}/desk#{key}" if key else f"{url}/desk")

    async def describe(self, code: str) -> TournamentUpdate:
        async with self.rooms.visit(typed_code(code)) as room:
            await room.logs.catch_up()
            return await room.feed.describe()

    async def organiser(self, code: str, key: str) -> Organiser:
        t = await current(self.rooms, code)
        number = 0 if await self._runs_club(t, key) else organiser.organiser_number(t, hash_of(key))
        return Organiser(number, None if number else t.creator)

    async def _runs_club(self, t: Tournament, token: str) -> bool:
        with suppress(Refusal):
            if t.settings.club:
                club = await load_club(self.store, t.settings.club)
                return club.role(await self.players.authenticate(token)).organiser
        return False

    async def _roster(self, club: str | None) -> dict[str, Profile]:
        members = (await load_club(self.store, club)).active if club else []
        return {m: p for m, p in (await self.players.profiles(members)).items() if not p.banned}

    async def places(self, player: str, me: str | None) -> list[TournamentPlace]:
        """For a profile: how the player did in the last that they entered."""
        places, own = [], player == me
        for code, entrant in (await self.players.entries(player))[:PLACES_SHOWN]:
            t = await current(self.rooms, code)
            table = {row.id: row.place for row in standings(t)}
            # Whoever has a tournament's code can enter it, so others see it only once it is over.
            shown = t.settings.listed and t.phase == "ended" and not t.settings.club
            if t.phase != "cancelled" and (own or shown):
                players = len(table) or len(t.entrants)
                ended, place = t.phase == "ended", table.get(entrant)
                places.append(TournamentPlace(code, t.settings.name, ended, place, players))
        return places

    async def register(self, code: str, owner: str, name: str | None) -> PersonalLink:
        """Enter a player, or give one who has entered a fresh link.

        In a club it is the member who enters: an organiser can issue a member's link, so nothing
        that it leads to may belong to the player who has claimed the place.
        """
        own, member = await self.players.profile(owner), None
        form, club = await self.careers.form(owner), (await self.read(code)).settings.club
        if club and own.tournament is None:
            role = (await load_club(self.store, club)).check(owner, "member")
            owner = member = role.member or ""
            own = await self.players.profile(member)
        else:
            own.check_may_play_in(code)
        name = own.name if name is None else clean_name(name)
        profile, fresh = Profile(name, own.bot, code, own.locked_until), new_player_id()
        issued: list[PersonalLink] = []

        def decide(t: Tournament) -> Write:
            entered = (
                p
                for p, e in t.entrants.items()
                if p == owner or (e.owner == owner and p not in disowned) or e.member == owner
            )
            if (entrant := next(entered, None)) is None:
                rating = form.rating(t.settings.preset)
                points = None if rating.provisional else rating.points
                entry = Entered(fresh, None if member else owner, None, points, member)
                write = tournament_write(t, entrants.register(t, entry, self.store.date))
                if profile.name != own.name:
                    own.check_may_rename(self.store.now)
                check_names(room, [profile.name])
                write.records[keys.profile(fresh)] = pack(profile)
                write.listed.append((keys.entries(owner), f"{t.id}/{fresh}"))
                issued[:] = [links.issue(write, fresh, profile.name)]
            elif entrant != owner and not member and links.replaced(entrant):
                # What was lost may be the very phone that they entered on.
                raise Refusal(
                    "link_replaced",
                    "The organiser has replaced your personal link; ask them for the new one.",
                )
            else:
                log: list[TournamentEvent] = []
                if t.entrants[entrant].left:
                    # Where they cannot come back, the link is still theirs.
                    with suppress(Refusal):
                        log = entrants.check_in(t, entrant, self.store.date)
                write = tournament_write(t, log)
                issued[:] = [links.issue(write, entrant, room.logs.profiles[entrant].name)]
            return write

        async with self.rooms.visit(code) as room:
            await room.logs.catch_up()
            # In this order, so that an entry made meanwhile is not taken for one given up.
            disowned = set(room.tournament.entrants)
            owned = {entrant for _, entrant in await self.players.entries(owner)}
            disowned -= owned
            links = await self._links(code, {owner} | owned & room.tournament.entrants.keys())
            await room.commit(decide)
        return issued[0]

    async def check_in(self, code: str, entrant: str) -> None:
        async with self.rooms.visit(code) as room:
            await room.check_accounts(entrant)  # The news of an unban may still be on its way.
            await room.command(lambda t: entrants.check_in(t, entrant, self.store.date))

    async def withdraw(self, code: str, entrant: str) -> None:
        async with self.rooms.visit(code) as room:
            await room.command(lambda t: entrants.leave(t, entrant, "withdrawn"))

    async def act(self, code: str, key: str, act: Act, *, preview: bool) -> ActResult:
        if isinstance(act, acts.Rename):
            await self.players.check_exists(act.entrant)  # A deleted player stays nameless.
            (await self.players.profile(act.entrant)).check_may_rename(self.store.now)
        new_key, key_hash = new_secret()
        adding = act.entrants if isinstance(act, acts.Add) else []
        result = ActResult()

        def decide(t: Tournament) -> Write | None:
            nonlocal result
            # A club organiser's token is no key, and must never be stored as one.
            own = "" if runs_club else hash_of(key)
            by = 0 if runs_club else organiser.organiser_number(t, own)
            now, date, lot = self.store.now, self.store.date, secrets.randbits(128)
            context = organiser.ActContext(by, now, date, lot, key_hash, entries, own)
            log = organiser.perform(t, act, context)
            write = tournament_write(t, log)
            names = add_entrants(write, t.id, entries, adding)
            check_names(room, list(names.values()))
            if isinstance(act, acts.Rename):
                rename(write, room, act)
            only = isinstance(act, acts.ReplaceLink)
            issued = [
                links.issue(write, p, names.get(p) or room.logs.profiles[p].name, only=only)
                for p in names or linked(t, act)
            ]
            undone = set(organiser.undone_by(log))
            result = ActResult(
                [r for r in snapshot.match_rows(t) if r.id in undone] if undone else []
            )
            if preview or not log:
                return None
            page = {acts.InviteOrganiser: "desk", acts.EnableCaster: "cast"}.get(type(act))
            url = page and f"{self.address.tournament_url(t.id)}/{page}#{new_key}"
            result = replace(result, links=issued, url=url)
            return write

        async with self.rooms.visit(code) as room:
            runs_club = await self._runs_club(room.tournament, key)
            entries = entries_for(
                adding, await self._roster(room.tournament.settings.club if adding else None)
            )
            while True:
                await room.logs.catch_up()
                links = await self._links(code, linked(room.tournament, act))
                with suppress(Conflict):  # An account has changed since it was read.
                    await room.commit(decide)
                    break
            if isinstance(act, _REVOKING) and not preview:
                self.store.announce(
                    keys.REVOCATIONS, (room.tournament.settings.club or code).encode()
                )
        return result

    async def enter_roster(self, club: str) -> None:
        """Enter whoever is new to a club in its events for everyone that have not begun."""
        roster = await self._roster(club)

        def decide(t: Tournament) -> Write | None:
            new = roster.keys() - {entrant.member for entrant in t.entrants.values()}
            if not new or (t.phase, t.settings.registration) != ("registration", "roster"):
                return None
            field = [acts.NewEntrant(p.name) for member, p in roster.items() if member in new]
            entries = entries_for(field, roster)
            write = tournament_write(t, entrants.enter(t, entries))
            check_names(room, list(add_entrants(write, t.id, entries, field).values()))
            return write

        upcoming = listing.POSITIONS["registration"]
        page, _ = await paged(self.store, keys.club_events(club), 100, None, upcoming)
        for code, _ in page:
            with suppress(Refusal):  # It is full, or a guest has the name: they enter by hand.
                async with self.rooms.visit(code) as room:
                    await room.commit(decide)

    async def withdraw_member(self, member: str) -> None:
        """From the events that are not over. Their results stand."""
        for code, entrant in await self.players.entries(member):
            with suppress(Refusal):
                if not (await self.read(code)).over:
                    await self.withdraw(code, entrant)

    async def forget_club(self, club: str) -> None:
        """Its events are called off now, and expire as if they had never begun."""

        def decide(t: Tournament) -> Write:
            write = tournament_write(t, [] if t.over else [Cancelled()])
            note_age(write, "tournaments", t.id, self.store.confirmed_now)
            return write

        for code in await self.store.members(keys.club_events(club)):
            with suppress(Refusal):
                async with self.rooms.visit(code) as room:
                    await room.commit(decide)

    async def _links(self, code: str, ids: Collection[str]) -> Links:
        records = await self.store.records([keys.account(entrant) for entrant in ids])
        return Links(self.address.tournament_url(code), dict(zip(ids, records, strict=True)))
