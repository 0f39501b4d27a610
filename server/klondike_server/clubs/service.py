"""What people ask of a club, and the one answer to who somebody is in it."""

import asyncio
import hmac
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from klondike_engine.clubs import messages
from klondike_engine.clubs.messages import ClubAct, ClubView, MemberLink, MemberRow
from klondike_engine.clubs.roster import MAX_ORGANISERS, Club, Role, clean_club_name
from klondike_engine.protocol.codec import pack
from klondike_engine.race.profile import likeness
from klondike_engine.race.refusal import Refusal
from klondike_server.clubs.change import Change
from klondike_server.players.accounts import Players, hash_of
from klondike_server.players.identity import Identity
from klondike_server.runtime.address import Address
from klondike_server.runtime.codes import new_code, typed_code
from klondike_server.store import Store, Write, keys
from klondike_server.store.decoding import unpack
from klondike_server.store.expiry import Verdict, drop_age, note_age
from klondike_server.store.paging import read_all


@dataclass
class Clubs:
    store: Store
    players: Players
    identity: Identity
    address: Address
    on_join: list[Callable[[str], Awaitable[None]]] = field(default_factory=list)
    """Each is given the club, once members have been added to it or restored."""
    on_remove: list[Callable[[str], Awaitable[None]]] = field(default_factory=list)
    """Each is given the member, once they are off the roster."""
    on_delete: list[Callable[[str], Awaitable[None]]] = field(default_factory=list)
    """Each erases what it keeps of a club, before the club goes. It may be asked again."""

    async def load(self, code: str) -> Club:
        return await load_club(self.store, code)

    async def open(self, code: str, player: str | None) -> tuple[Club, Role]:
        """To read it. ``player`` is a member, or a lasting player."""
        club = await self.load(code)
        return club, club.check(player, "reader")

    async def run_by(self, code: str, player: str) -> Club:
        """Refused unless the player is one of its organisers."""
        (club := await self.load(code)).check(player, "organiser")
        return club

    async def create(self, new: messages.NewClub, creator: str) -> ClubView:
        while True:
            club = Club(new_code(), clean_club_name(new.name), [creator], new.public)
            key = keys.club(club.id)
            write = Write(holds={key: b""}, records={key: pack(club)})
            write.listed.append((keys.clubs(creator), club.id))
            if await self.store.try_commit(write, unless="record"):
                return await self.describe(club.id, creator)

    async def describe(self, code: str, player: str | None) -> ClubView:
        club, role = await self.open(code, player)
        if role.inside:
            note_age(write := Write(), "clubs", club.id, self.store.confirmed_now)
            await self.store.commit(write)
        shown = await self.players.profiles(club.members if role.organiser else club.active)
        rows = [
            MemberRow(
                member, shown[member].name, p.team, p.player if role.inside else None, p.removed
            )
            for member, p in club.members.items()
            if member in shown and not shown[member].deleted
        ]
        organisers = await self.players.people(club.organisers)
        url, invitation = self.address.club_url(club.id), role.organiser and club.invitation
        return ClubView(
            id=club.id,
            name=club.name,
            url=url,
            public=club.public,
            member=role.member,
            organiser=role.organiser,
            members=sorted(rows, key=lambda row: likeness(row.name)),
            organisers=[messages.ClubOrganiser(p.id, p.name) for p in organisers.values()],
            invitation_url=f"{url}/join#{invitation}" if invitation else None,
            embed_key=club.embed_key if role.organiser else None,
        )

    async def with_player(self, player: str) -> list[Club]:
        """Those that they organise, or have claimed a place in."""
        codes = await self.store.members(keys.clubs(player))
        return await read_all(self.store, map(keys.club, codes), Club)

    async def of(self, player: str) -> list[messages.OwnClub]:
        """With those that they have been removed from."""
        found = []
        for club in await self.with_player(player):
            row = None
            if member := club.place_of(player):
                place, name = club.members[member], (await self.players.profile(member)).name
                row = MemberRow(member, name, place.team, player, place.removed)
            url, organiser = self.address.club_url(club.id), player in club.organisers
            found.append(messages.OwnClub(club.id, club.name, url, organiser, row))
        return found

    async def act(self, code: str, player: str | None, act: ClubAct) -> messages.ClubActResult:
        """``player`` is None for the operator."""

        async def decide(change: Change) -> None:
            if player is not None:
                change.club.check(player, "organiser")
            await change.perform(act)

        done = await self._change(code, decide)
        if isinstance(act, messages.RemoveMember):
            await self._removed(done.club, act.member, erase=act.erase)
        elif isinstance(act, messages.AddMembers | messages.RestoreMember):
            await self._joined(done.club)
        elif isinstance(act, messages.ReplaceMemberLink):
            await self._sign_out_entrants(act.member)
        elif isinstance(act, messages.EditMember) and act.name is not None:
            for _, entrant in await self.players.entries(act.member):
                with suppress(Refusal):  # It has been erased, or the operator chose its name.
                    await self.players.rename(entrant, act.name)
        return messages.ClubActResult(done.links, done.invitation_url)

    async def invitation(self, code: str, key: str) -> messages.ClubInvitation:
        club = await self.load(code)
        if not (organiser := hash_of(key) == club.organiser_key_hash):
            _check_invitation(club, key)
        return messages.ClubInvitation(club.name, organiser)

    async def join(self, code: str, joining: messages.Joining, player: str | None) -> MemberLink:
        """A player claims the new place at once. One who has a place gets another link to it."""

        async def decide(change: Change) -> None:
            club = change.club
            _check_invitation(club, joining.invitation)
            if (member := club.place_of(player)) is None:
                await change.add([messages.NewMember(joining.name)])
                if player is not None:
                    change.claim(change.links[0].member, player)
            elif club.members[member].removed and not club.members[member].left:
                raise Refusal(
                    "not_member",
                    "You were removed; only an organiser can restore you.",
                    reason="removed",
                )
            else:
                await change.restore(member)

        done = await self._change(code, decide)
        await self._joined(done.club)
        return done.links[0]

    async def add_organiser(self, code: str, key: str, player: str) -> None:
        async def decide(change: Change) -> None:
            club = change.club
            if player in club.organisers:
                return
            if hash_of(key) != club.organiser_key_hash:
                raise _bad_invitation()
            if len(club.organisers) >= MAX_ORGANISERS:
                raise Refusal(
                    "club_full",
                    f"A club has at most {MAX_ORGANISERS} organisers.",
                    reason="organisers",
                    most=MAX_ORGANISERS,
                )
            club.organisers.append(player)
            club.organiser_key_hash = None

        await self._change(code, decide)

    async def claim(self, code: str, token: str, player: str) -> None:
        async def decide(change: Change) -> None:
            # In here, so that a link that is replaced meanwhile claims nothing.
            change.claim(await self.players.authenticate(token), player)

        await self._change(code, decide)

    async def leave(self, code: str, player: str, *, erase: bool) -> None:
        member = ""

        async def decide(change: Change) -> None:
            nonlocal member
            member = change.club.check(player, "member").member or ""
            await change.remove(member, left=True)

        await self._removed((await self._change(code, decide)).club, member, erase=erase)

    async def sign_out_places(self, player: str) -> None:
        """A device that is signed out may hold their links to a club, and to its events."""
        for member in await self.store.members(keys.memberships(player)):
            await self.identity.sign_out(member)
            await self._sign_out_entrants(member)

    async def forget(self, player: str) -> None:
        """Before a player is deleted. A club that is left with nobody in it goes too."""

        async def dismiss(change: Change) -> None:
            change.dismiss(player)

        for club in await self.with_player(player):
            if member := club.place_of(player):
                await self.act(club.id, None, messages.RemoveMember(member, erase=True))
            left = (await self._change(club.id, dismiss)).club
            if not left.organisers and not left.active:
                await self.delete(club.id)

    async def delete(self, code: str) -> None:
        """The record goes last, so that this can be asked again if it is cut short."""
        club = await self.load(code)
        for erase in self.on_delete:
            await erase(club.id)

        async def decide(record: bytes, write: Write) -> None:
            last = _club_in(record)
            await asyncio.gather(*map(self.identity.delete, last.members))
            write.records[keys.club(club.id)] = b""
            write.unlisted += [(keys.clubs(player), club.id) for player in _players_in(last)]
            for member, place in last.members.items():
                if place.player:
                    write.unlisted.append((keys.memberships(place.player), member))
            drop_age(write, "clubs", club.id)

        await self.store.update_record(keys.club(club.id), decide)
        self._announce(club)

    async def expire(self, code: str, cutoff: int) -> Verdict:
        with suppress(Refusal):
            await self.delete(code)
        return Write()

    async def _change(self, code: str, decide: Callable[[Change], Awaitable[None]]) -> Change:
        async def attempt(record: bytes, write: Write) -> Change:
            club = _club_in(record)
            change = Change(self.store, self.players, club, self.address.club_url(club.id), write)
            before = _players_in(club)
            await decide(change)
            after = _players_in(club)
            write.records[keys.club(club.id)] = pack(club)
            write.listed += [(keys.clubs(player), club.id) for player in after - before]
            write.unlisted += [(keys.clubs(player), club.id) for player in before - after]
            note_age(write, "clubs", club.id, self.store.confirmed_now)
            return change

        done = await self.store.update_record(_key_of(code), attempt)
        self._announce(done.club)
        return done

    def _announce(self, club: Club) -> None:
        """So that every process checks again whoever is watching its events."""
        self.store.announce(keys.REVOCATIONS, club.id.encode())

    async def _joined(self, club: Club) -> None:
        for tell in self.on_join:
            await tell(club.id)

    async def _removed(self, club: Club, member: str, *, erase: bool) -> None:
        async def release(change: Change) -> None:
            change.release(member)

        await self._sign_out_entrants(member)
        for tell in self.on_remove:
            await tell(member)
        if erase:
            await self.identity.delete(member)
            await self._change(club.id, release)

    async def _sign_out_entrants(self, member: str) -> None:
        """The links to events that were got with the member's."""
        entries = await self.players.entries(member)
        await asyncio.gather(*(self.identity.sign_out(entrant) for _, entrant in entries))


async def load_club(store: Store, code: str) -> Club:
    return _club_in(await store.record(_key_of(code)))


def _key_of(code: str) -> str:
    if not re.fullmatch("[a-z0-9]{1,32}", code := typed_code(code)):
        raise _unknown_club()
    return keys.club(code)


def _club_in(record: bytes | None) -> Club:
    if not record:
        raise _unknown_club()
    return unpack(record, Club)


def _players_in(club: Club) -> set[str]:
    return {*club.organisers, *(place.player for place in club.members.values() if place.player)}


def _check_invitation(club: Club, key: str) -> None:
    if not club.invitation or not hmac.compare_digest(hash_of(club.invitation), hash_of(key)):
        raise _bad_invitation()


def _unknown_club() -> Refusal:
    return Refusal("unknown_club", "There is no such club; check the link or the code.")


def _bad_invitation() -> Refusal:
    return Refusal("bad_invitation", "This invitation has ended; ask an organiser for a new one.")
