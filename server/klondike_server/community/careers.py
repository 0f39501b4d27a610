"""Putting each result into its players' careers and the leaderboards, exactly once."""

from collections.abc import Sequence
from datetime import date
from zlib import crc32

from klondike_engine import PRESETS
from klondike_engine.community.careers import Career, CareerEvent, Raced, Struck
from klondike_engine.community.settling import settle
from klondike_engine.protocol.codec import pack
from klondike_engine.race.state import Race
from klondike_server import keys, stored
from klondike_server.community.ghosts import add_ghost
from klondike_server.live.room import Room
from klondike_server.players import Account
from klondike_server.races.writes import race_write
from klondike_server.store import Claim, Conflict, Store, Write

TIE_BITS = 20
"""An index is paged by position, so a hash in the low bits keeps equal values apart."""
SLOWEST = 2**31
"""A time is ranked by how far it is below this."""


def position(value: int, member: str) -> int:
    return value << TIE_BITS | crc32(member.encode()) % (1 << TIE_BITS)


def day_number(day: str) -> int:
    return (date.fromisoformat(day) - date(1970, 1, 1)).days


def add_standings(write: Write, player: str, career: Career, *, shown: bool) -> None:
    """Put a player where their career says on every leaderboard, or take them off."""
    for preset in PRESETS:
        rating, time = career.rating(preset), career.best_time(preset)
        values = {
            keys.leaderboard("ratings", preset): None if rating.provisional else rating.points,
            keys.leaderboard("times", preset): None if time is None else SLOWEST - time,
        }
        for board, value in values.items():
            if shown and value is not None:
                write.ranked.append((board, player, position(value, player)))
            else:
                write.unlisted.append((board, player))


class Careers:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def load(self, player: str) -> Career:
        return (await self._load([player]))[player]

    async def settle(self, room: Room, claim: Claim) -> None:
        """Bring the careers into line with a race: add its result, or strike it once voided."""
        while True:
            await room.logs.catch_up()
            people = room.race.people
            accounts = await self._store.records([keys.account(player) for player in people])
            careers = await self._load(people)
            await room.logs.read_names()
            write, entries = _changes(room, careers)
            write.claim = claim
            for player, record in zip(people, accounts, strict=True):
                # A deletion erases the career, and nothing may be added behind it.
                write.holds[keys.account(player)] = record or b""
                account, log = Account.of(record), keys.career_log(player)
                if player in entries and not account.deleted:
                    write.expect[log] = careers[player].version
                    write.appends[log] = [pack(entries[player])]
                    careers[player].apply(entries[player])
                    add_standings(write, player, careers[player], shown=not account.banned)
            try:
                await self._store.commit(write)
                return
            except Conflict as conflict:
                if conflict.reason == "claim":
                    raise

    async def _load(self, players: Sequence[str]) -> dict[str, Career]:
        logs = await self._store.read({keys.career_log(player): 0 for player in players})
        return {
            player: Career(stored.career_event(content) for _, content in log)
            for player, log in zip(players, logs, strict=True)
        }


def _changes(room: Room, careers: dict[str, Career]) -> tuple[Write, dict[str, CareerEvent]]:
    race = room.race
    if race.voided:
        counted = (p for p, c in careers.items() if race.id in c.history.keys() - c.voided)
        return race_write(race, []), {player: Struck(race.id) for player in counted}
    if race.settled is not None:
        return Write(), {}
    bots = [player for player in race.people if room.logs.profiles[player].bot]
    day = None if race.day is None else day_number(race.day)
    entries, settled = settle(race, room.logs.seats, careers, bots, day)
    write = race_write(race, [settled])
    for raced in entries.values():
        _add_to_lists(write, race, raced)
    return write, dict(entries)


def _add_to_lists(write: Write, race: Race, raced: Raced) -> None:
    placing, source = raced.placing, race.source or ""
    if race.kind == "daily" and not raced.flagged:
        reached = placing.foundation * 32 - placing.face_down + 32
        value = reached if placing.time is None else SLOWEST - placing.time
        write.ranked.append((keys.daily_board(source), race.id, position(value, race.id)))
    elif race.kind == "ghost":
        write.listed.append((keys.ghost_races(source), race.id))
    elif raced.listed and raced.fair_time and raced.preset and placing.time is not None:
        # A public win is something for the next lone visitor to race.
        write.listed.append(
            (keys.public_ghosts(raced.preset), add_ghost(write, race.id, placing.id))
        )
