"""A process's copy of one race's logs."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from klondike_engine.bots import LEVELS
from klondike_engine.race.events import RaceEvent
from klondike_engine.race.profile import Profile, told_apart
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.seat import SeatEvent
from klondike_engine.race.state import Race
from klondike_server import keys, stored
from klondike_server.players import Players
from klondike_server.races.deals import StoredDeal
from klondike_server.store import Entry, Store, Write

GHOST: Final = "ghost"
"""The level of a seat that plays back a recorded game. Its id is ghost-PLAYER."""


def unknown_race() -> Refusal:
    return Refusal("unknown_race", "There is no such race; check the link or the code.")


class RaceLogs:
    """Entries may arrive twice, from the news and from a read, and are kept once."""

    race: Race
    """The fold of ``events``."""

    def __init__(self, store: Store, players: Players, race: str) -> None:
        if not re.fullmatch("[a-z0-9-]{1,32}", race):
            raise unknown_race()
        self.id = race
        self.events: list[tuple[int, RaceEvent]] = []
        self.seats: dict[str, list[tuple[int, SeatEvent]]] = {}
        self.profiles: dict[str, Profile] = {}
        self.grown: Callable[[str | None], None] = lambda player: None
        """Told whose seat's log has grown; None for the race's own."""
        self._store = store
        self._players = players
        self._race_log = keys.race_log(race)
        self._seat_prefix = keys.seat_log(race, "")

    @classmethod
    async def load(cls, store: Store, players: Players, race: str, *, seats: bool) -> "RaceLogs":
        logs = cls(store, players, race)
        await logs.catch_up(None if seats else ())
        return logs

    @property
    def named(self) -> bool:
        return self.race.players.keys() <= self.profiles.keys()

    def shown_profiles(self, race: Race) -> dict[str, Profile]:
        """``race`` is this one, or a delayed fold of it."""
        return told_apart({player: self.profiles[player] for player in race.players})

    def rename(self, player: str, profile: Profile) -> bool:
        """Whether that changes a name that this race shows."""
        seats = {player: profile, f"{GHOST}-{player}": _as_ghost(profile)}
        known = {seat: new for seat, new in seats.items() if self.profiles.get(seat, new) != new}
        self.profiles |= known
        return bool(known)

    async def current_profiles(self) -> dict[str, Profile]:
        """The stored profiles of the people whose names are cached here."""
        people = [s.removeprefix(f"{GHOST}-") for s in self.profiles if not s.startswith("bot-")]
        return await self._players.profiles(people)

    async def catch_up(self, seats: Iterable[str] | None = None) -> None:
        """Read the race's log and then these seats' (by default all), and any missing names."""
        await self._read({self._race_log: len(self.events)})
        if not self.events:
            raise unknown_race()
        await self._read(
            {
                keys.seat_log(self.id, player): len(self.seats.get(player, ()))
                for player in (self.race.players if seats is None else seats)
            }
        )
        if self.race.day is not None and not self.race.day_is_over:
            self.race.day_is_over = bool(await self._store.record(keys.day_over(self.race.day)))
        await self.read_names()

    async def catch_up_after(self, conflicted: Write) -> None:
        """Read what made a write conflict, so that deciding again can come out differently."""
        expected = conflicted.expect.items()
        prefix = self._seat_prefix
        seats = {log.removeprefix(prefix): n for log, n in expected if log.startswith(prefix)}
        await self.catch_up(seats)
        same_race = conflicted.expect.get(self._race_log, len(self.events)) == len(self.events)
        if same_race and all(len(self.seats[player]) == n for player, n in seats.items()):
            # Logs only grow, so the store has less than it once had, and retrying would never end.
            raise Refusal("unknown_race", "The server's store has lost this race.")

    async def read_names(self) -> None:
        while not self.named:
            await self._read_names()

    async def deal(self) -> StoredDeal:
        record = await self._store.record(keys.deal(self.id))
        if record is None:
            raise unknown_race()
        return stored.unpack(record, StoredDeal)

    def absorb(self, log: str, version: int, entries: Sequence[Entry]) -> bool:
        """Take entries that follow ``version``; False if some before them are missing."""
        if log == self._race_log:
            return self._absorb_race(version, entries)
        if not log.startswith(self._seat_prefix):
            return True
        player = log[len(self._seat_prefix) :]
        known = self.seats.setdefault(player, [])
        if version > len(known):
            return False
        if fresh := entries[len(known) - version :]:
            known += [stored.seat_entry(at, content) for at, content in fresh]
            self.grown(player)
        return True

    def _absorb_race(self, version: int, entries: Sequence[Entry]) -> bool:
        if version > len(self.events):
            return False
        fresh = [(at, stored.race_event(raw)) for at, raw in entries[len(self.events) - version :]]
        if not fresh:
            return True
        if self.events:
            for at, event in fresh:
                self.race.apply(event, at)
        else:
            self.race = Race.fold(fresh)
        self.events += fresh
        self.grown(None)
        return True

    async def _read(self, versions: dict[str, int]) -> None:
        found = await self._store.read(versions)
        for (log, version), entries in zip(versions.items(), found, strict=True):
            self.absorb(log, version, entries)

    async def _read_names(self) -> None:
        people = []
        for player, entrant in self.race.players.items():
            if player in self.profiles:
                continue
            if entrant.level in (None, GHOST):
                people.append(player)
            else:
                title, number = LEVELS[entrant.level].title, player.removeprefix("bot-")
                self.profiles[player] = Profile(
                    title if number == "1" else f"{title} {number}", True
                )
        owners = {seat: seat.removeprefix(f"{GHOST}-") for seat in people}
        found = await self._players.profiles(owners.values())
        for seat, owner in owners.items():
            self.profiles[seat] = found[owner] if seat == owner else _as_ghost(found[owner])


def _as_ghost(profile: Profile) -> Profile:
    return Profile(f"{profile.name}'s ghost", bot=True)
