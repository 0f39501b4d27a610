"""Setting races up: new ones, the next on a link, practice games and caster links."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec import to_builtins
from msgspec.structs import replace

from klondike_engine.bots import LEVELS
from klondike_engine.dealing import KINDS, supplied_deal
from klondike_engine.protocol.bodies import Practice
from klondike_engine.protocol.codec import pack
from klondike_engine.race import commands
from klondike_engine.race.events import Created, Followed, Joined, RaceEvent
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.replay import check_released
from klondike_engine.race.results import Series, series_of
from klondike_engine.race.seat import Seat
from klondike_engine.race.seat_events import moves_of
from klondike_engine.race.settings import SUPPLIED, Caster, NewRace
from klondike_engine.race.state import Race
from klondike_server.players.accounts import new_secret
from klondike_server.races.live.room import RaceRoom
from klondike_server.races.storage.deals import DealStock, StoredDeal
from klondike_server.races.storage.logs import unknown_race
from klondike_server.races.storage.writes import add_new_race, open_race, race_write
from klondike_server.rooms.registry import Rooms
from klondike_server.runtime import searches
from klondike_server.runtime.codes import typed_code
from klondike_server.store import Store, Write, keys


def check_level(level: str) -> str:
    if level not in LEVELS:
        raise Refusal(
            "bad_settings", f"There is no bot level {level!r:.40}; choose from {', '.join(LEVELS)}."
        )
    return level


@dataclass
class Hosting:
    store: Store
    rooms: Rooms[RaceRoom]
    deals: DealStock

    async def create(self, host: str, request: NewRace) -> tuple[str, str | None]:
        """A new race's id, and its caster key if one was asked for."""
        settings = request.settings(supplied=request.deal not in KINDS)
        bots = [check_level(level) for level in request.bots]
        if settings.deal == SUPPLIED:
            deal = _supplied(request)
        else:
            deal = await self.deals.take(settings.deal, settings.rules)
        key, key_hash = new_secret() if settings.caster else (None, None)
        commitment = deal.commitment(settings.rules)

        def opening(series: Series, write: Write) -> list[RaceEvent]:
            created = Created(settings, series, host, commitment, self.store.date, key_hash)
            return commands.create(created, bots)

        return await open_race(self.store, opening, deal), key

    async def practise(self, player: str, race_id: str, request: Practice) -> str:
        """A game alone on an ended race's deal, from a position that was reached in it."""
        async with self.rooms.visit(race_id) as room:
            await room.logs.catch_up()
            race, deal = room.race, await room.logs.deal()
            check_released(race)
            if request.player is not None:
                commands.check_player(race, request.player)
            line = moves_of(room.logs.seats.get(request.player or player, ()))
        if request.moves is not None and request.moves > len(line):
            raise Refusal("bad_request", f"That line has only {len(line)} moves.")
        seat = Seat(deal.deal(), race.settings.rules)
        for seq, move in enumerate(line[: request.moves], 1):
            if seat.status == "playing":  # An older server may have let a dead game go on.
                seat.move(seq, move)
        if seat.status != "playing":
            raise Refusal("game_over", f"That game is {seat.status}; start from an earlier move.")
        settings = replace(
            NewRace(seats=1, countdown=0).settings(supplied=True),
            preset=race.settings.preset,
            rules=race.settings.rules,
        )

        def opening(series: Series, write: Write) -> list[RaceEvent]:
            if seat.history:
                write.appends[keys.seat_log(series.race, player)] = list(map(pack, seat.history))
            created = Created(
                settings, series, player, race.commitment, self.store.date, kind="practice"
            )
            return [created, Joined(player)]

        return await open_race(self.store, opening, deal)

    async def follow(self, room: RaceRoom) -> str:
        """The id of the race after this one, which is created unless it exists."""
        async with room.following:
            await room.logs.catch_up(())
            if room.race.next is not None:
                return room.race.next
            settings = commands.following_settings(room.race)
            deal = await self.deals.take(settings.deal, settings.rules)
            commitment = deal.commitment(settings.rules)
            following = room.race.next_series.race

            def decide(race: Race) -> Write | None:
                if race.next is not None:
                    return None
                write = race_write(race, [Followed(following)])
                opening = commands.follow(race, commitment, self.store.date)
                add_new_race(write, opening, deal, self.store.confirmed_now)
                return write

            await room.commit(decide)
            return following

    async def newest(self, code: str) -> str:
        """The newest race on a link, whether its code was pasted or typed."""
        race = await self.store.record(keys.newest_race(series_of(typed_code(code))))
        if race is None:
            raise unknown_race()
        return race.decode()

    async def enable_caster(self, by: str, race: str, caster: Caster) -> str:
        key, key_hash = new_secret()
        await self._on_newest(race, lambda r: commands.enable_caster(r, by, caster, key_hash))
        return key

    async def revoke_caster(self, by: str, race: str) -> None:
        await self._on_newest(race, lambda newest: commands.revoke_caster(newest, by))

    async def _on_newest(self, race_id: str, decide: Callable[[Race], list[RaceEvent]]) -> None:
        # A caster link lasts for the series, and only its newest race can hold secrets.
        race: str | None = race_id
        while race is not None:
            async with self.rooms.visit(race) as room:
                await room.command(lambda found: [] if found.next else decide(found))
                race = room.race.next
        self.store.announce(keys.REVOCATIONS, race_id.encode())


def _supplied(request: NewRace) -> StoredDeal:
    try:
        return StoredDeal.of(*supplied_deal(to_builtins(request.deal), searches.fresh_seed()))
    except ValueError as error:
        kinds = f" The kinds are {', '.join(KINDS)}." if isinstance(request.deal, str) else ""
        why = str(error).rstrip(".")
        raise Refusal(
            "bad_settings", f"That deal cannot be used: {why}.{kinds}", reason="deal"
        ) from None
