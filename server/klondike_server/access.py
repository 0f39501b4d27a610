"""Who may look at what: the one check behind private clubs and ``--members-only``.

A caller shows keys: tokens, the keys of desks, casters and embeds, the admin key, or links that end
in one of those. Any one that opens the subject will do. What they may *do* is for each service.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from klondike_engine.clubs.roster import Club
from klondike_engine.race.refusal import Refusal
from klondike_engine.tournament.organiser import organiser_number
from klondike_server.clubs.service import Clubs
from klondike_server.players.accounts import Players, hash_of
from klondike_server.races.archive import Archive
from klondike_server.races.hosting import Hosting
from klondike_server.rooms.registry import Rooms
from klondike_server.runtime.codes import LENGTH, typed_code
from klondike_server.store import Entry, Store, keys
from klondike_server.tournaments.room import TournamentRoom, current

MOST_REMEMBERED = 10_000

Kind: TypeAlias = Literal["club", "tournament", "race", "player", "server"]
Level: TypeAlias = Literal["embedded", "member", "linked", "operator"]
"""Who is enough. ``embedded`` adds whoever has the club's embed key. The last two matter only with
``--members-only``, where ``linked`` adds whoever has a link to anything on the server."""
Watcher: TypeAlias = Callable[[str | None], None]
"""Told of a club, event or race that may have shut someone out; of None, if anything may have."""

_GAME = re.compile(rf"(\w{{{LENGTH}}})m\d{{1,6}}\b")
_LINK = re.compile(r"/(\w+)/([\w-]+)(?:/\w+)?/?#")
_PAGES: dict[str, Kind] = {"c": "club", "t": "tournament"}


class Subject(NamedTuple):
    kind: Kind
    code: str = ""

    @classmethod
    def of(cls, kind: Kind, code: str) -> "Subject":
        """A tournament stands for its games, whose ids begin with its code."""
        game = _GAME.match(code := typed_code(code))
        return cls("tournament", game[1]) if game and kind == "race" else cls(kind, code)


SERVER = Subject("server")


@dataclass
class Access:
    store: Store
    players: Players
    clubs: Clubs
    archive: Archive
    hosting: Hosting
    tournaments: Rooms[TournamentRoom]
    members_only: bool
    watchers: dict[Watcher, set[str]] = field(default_factory=dict)
    """Each with the players whose tokens it has shown."""
    _event_clubs: dict[str, str | None] = field(default_factory=dict)
    """An event never changes its club."""

    def may_guard(self, subject: Subject, club: str | None = None) -> bool:
        """False where it is sure that no club (or not this one) has a say. It reads nothing."""
        if self.members_only or subject.kind in ("club", "player"):
            return True
        if subject.kind != "tournament":
            return False
        own = self._event_clubs.get(subject.code, club or "unknown")
        return own is not None and club in (None, own)

    async def watch(self, watcher: Watcher, shown: Sequence[str]) -> None:
        if watcher not in self.watchers:
            holders = self.watchers[watcher] = set()
            for key in shown:
                with suppress(Refusal):
                    holders.add(await self.players.authenticate(_secret(key)))

    def account_changed(self, player: str | None) -> None:
        for tell, holders in list(self.watchers.items()):
            if player in holders:
                tell(None)

    async def check(self, shown: Sequence[str], subject: Subject, level: Level = "member") -> None:
        if not self.may_guard(subject):
            return
        try:
            subject = await self._home_of(subject)
            club = await self._club_of(subject)
        except Refusal:
            await self.check(shown, SERVER)  # A stranger is not told what exists.
            raise
        private = club is not None and not club.public
        if not (private or self.members_only):
            return
        for key in shown:
            with suppress(Refusal):
                if await self._admits(key, subject, club, level):
                    return
        if subject != SERVER or level == "operator":
            await self.check(shown, SERVER)
        if private:
            raise Refusal(
                "not_member",
                "This is private to a club. Open your personal link. If you have none, or it no"
                " longer works, ask an organiser for a new one.",
            )
        if level == "operator":
            raise Refusal("not_operator", "On this server, only its operator can do that.")
        raise Refusal(
            "members_only",
            "This server is for its members. Open your personal link, or ask for an invitation.",
        )

    async def _admits(self, key: str, subject: Subject, club: Club | None, level: Level) -> bool:
        secret = _secret(key)
        if await is_admin_key(self.store, secret):
            return True
        if level == "operator":
            return False
        if level == "embedded" and club and hash_of(secret) == hash_of(club.embed_key or "#"):
            return True
        player = None
        with suppress(Refusal):
            player = await self.players.authenticate(secret)
        # Of what is not private, being in any club is enough.
        among = [club] if club and not club.public else await self._clubs_of(player)
        if any(each.role(player).inside for each in among):
            return True
        if level == "linked":
            subject = await self._home_of(Subject("player", player)) if player else _linked(key)
            if subject.kind == "club":
                return bool(await self.clubs.invitation(subject.code, secret))
            club = await self._club_of(subject)
        return await self._is_own(secret, player, subject, club)

    async def _is_own(
        self, secret: str, player: str | None, subject: Subject, club: Club | None
    ) -> bool:
        """Whether it is a key of that very tournament or race. It opens nothing else."""
        if subject.kind == "race":
            race = await self.archive.find(await self.hosting.newest(subject.code))
            return race is not None and race.caster_hash == hash_of(secret)
        if subject.kind != "tournament":
            return False
        t = await current(self.tournaments, subject.code)
        if player in t.entrants:
            member = t.entrants[player].member
            return club is None or member is None or club.role(member).inside
        return t.caster_hash == hash_of(secret) or organiser_number(t, hash_of(secret)) >= 0

    async def _home_of(self, subject: Subject) -> Subject:
        """An entrant or an attempt is as private as its tournament, and a member as their club."""
        if subject.kind == "race" and (race := await self.archive.find(subject.code)):
            return Subject("tournament", race.tournament) if race.tournament else subject
        if subject.kind != "player":
            return subject
        profile = await self.players.profile(subject.code)
        if profile.tournament:
            return Subject("tournament", profile.tournament)
        return Subject("club", profile.club) if profile.club else SERVER

    async def _club_of(self, subject: Subject) -> Club | None:
        code = subject.code if subject.kind == "club" else None
        if subject.kind == "tournament":
            if subject.code not in self._event_clubs:
                club = (await current(self.tournaments, subject.code)).settings.club
                if len(self._event_clubs) >= MOST_REMEMBERED:
                    self._event_clubs.clear()
                self._event_clubs[subject.code] = club
            code = self._event_clubs[subject.code]
        return None if code is None else await self.clubs.load(code)

    async def _clubs_of(self, player: str | None) -> list[Club]:
        if player is None:
            return []
        profile = await self.players.profile(player)
        if profile.club:
            return [await self.clubs.load(profile.club)]
        return await self.clubs.with_player(player)

    def appended(self, log: str, version: int, entries: Sequence[Entry]) -> None:
        pass

    def noticed(self, notice: bytes) -> None:
        for tell in list(self.watchers):
            tell(notice.decode() or None)

    def missed(self) -> None:
        self.noticed(b"")


async def is_admin_key(store: Store, key: str) -> bool:
    return await store.record(keys.ADMIN_KEY) == hash_of(key).encode()


def _secret(key: str) -> str:
    return key.rpartition("#")[2]


def _linked(key: str) -> Subject:
    link = _LINK.search(key)
    return Subject.of(_PAGES.get(link[1], "race"), link[2]) if link else SERVER
