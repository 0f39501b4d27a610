"""Racing someone's recorded game. It is played back as a house bot's line is."""

import math
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from klondike_engine.protocol.codec import pack
from klondike_engine.race import commands
from klondike_engine.race.events import Created, Joined, RaceEvent
from klondike_engine.race.ranking import elapsed
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.replay import check_released
from klondike_engine.race.seat_events import Moved, Retired, ending
from klondike_engine.race.series import Series
from klondike_engine.race.settings import DEFAULT_TIME_LIMIT, NewRace
from klondike_server import keys
from klondike_server.players import Players
from klondike_server.races.logs import GHOST, RaceLogs, read_races
from klondike_server.races.writes import open_race
from klondike_server.store import Store, Write
from klondike_server.stored import unpack

LONGEST_RACE = 2 * 3600
CHOICES = 20


class Recording(Struct, frozen=True, array_like=True):
    race: str
    player: str


def unknown_ghost() -> Refusal:
    return Refusal("unknown_ghost", "There is no such ghost; check the link.")


def ghost_id(race: str, player: str) -> str:
    """It does not show the race's."""
    return sha256(f"ghost {race} {player}".encode()).hexdigest()[:12]


def add_ghost(write: Write, race: str, player: str) -> str:
    ghost = ghost_id(race, player)
    write.records[keys.ghost(ghost)] = pack(Recording(race, player))
    return ghost


class Ghosts:
    def __init__(self, store: Store, players: Players) -> None:
        self._store = store
        self._players = players

    async def share(self, player: str, race_id: str) -> str:
        race = (await RaceLogs.load(self._store, self._players, race_id, seats=False)).race
        commands.check_seated(race, player)
        check_released(race)
        if race.kind == "practice":
            raise Refusal("bad_request", "A practice game has no true times, so it makes no ghost.")
        write = Write()
        ghost = add_ghost(write, race_id, player)
        write.listed.append((keys.own_ghosts(player), ghost))
        await self._store.commit(write)
        return ghost

    async def recording(self, ghost: str) -> Recording:
        record = await self._store.record(keys.ghost(ghost))
        if record is None:
            raise unknown_ghost()
        return unpack(record, Recording)

    async def suggest(self, preset: str, player: str) -> str | None:
        """The newest public win on a deal that this player did not race."""
        for ghost, _ in await self._store.page(keys.public_ghosts(preset), CHOICES):
            record, tried = await self._store.records(
                [keys.ghost(ghost), keys.ghost_tried(ghost, player)]
            )
            if record and not tried:
                found = await read_races(
                    self._store, self._players, [unpack(record, Recording).race]
                )
                if any(player not in race.players and not race.voided for race in found.values()):
                    return ghost
        return None

    async def challenge(self, player: str, ghost: str) -> str:
        recording = await self.recording(ghost)
        logs = await RaceLogs.load(self._store, self._players, recording.race, seats=True)
        source, seat = logs.race, f"{GHOST}-{recording.player}"
        line = [
            (elapsed(at, source.starts_at or 0), event)
            for at, event in logs.seats[recording.player]
            if isinstance(event, Moved | Retired)
        ]
        if not line or not ending(line[-1][1]):
            line.append((elapsed(source.closed_at or 0, source.starts_at or 0), Retired("stopped")))
        limit = min(max(math.ceil(line[-1][0] / 1000) + 60, DEFAULT_TIME_LIMIT), LONGEST_RACE)
        settings = replace(
            NewRace(time_limit=limit, listed=False).settings(),
            preset=source.settings.preset,
            rules=source.settings.rules,
            deal=source.settings.deal,
        )

        def opening(series: Series, write: Write) -> list[RaceEvent]:
            write.records[keys.bot_line(series.race, seat)] = pack(line)
            write.records[keys.ghost_tried(ghost, player)] = b"1"
            created = Created(
                settings,
                series,
                None,
                source.commitment,
                self._store.date,
                kind=GHOST,
                source=ghost,
            )
            return [created, Joined(player), Joined(seat, GHOST)]

        return await open_race(self._store, opening, await logs.deal())
