"""Players and spectators who come through the proxy with the client library, and keep notes."""

import asyncio
import random
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from klondike_client import Client, ClientError, MoveRejected, Refused, Seat, SeatTaken, Unreachable
from klondike_client.connection.endpoint import HEARTBEAT, Endpoint
from klondike_client.connection.socket_link import Link, Listener
from klondike_engine.protocol.requests import Queue
from klondike_engine.protocol.updates import Matched
from tests.support.deals import QUICK_WIN, race_on

SOLUTION = QUICK_WIN["solution"]
PACE = 0.08
"""Seconds between one player's turns."""
MOST_AHEAD = 12


class Guest(NamedTuple):
    player: str
    token: str


@dataclass(eq=False)
class Game:
    """What one player means to do in one race, whichever of their connections does it."""

    guest: Guest
    race: str
    moves: float
    """After this many, they stop."""
    script: list[str] | None = None
    """Without one, they play at random."""
    shared: bool = False
    """Whether they have ever opened it twice, which excuses ``seat_taken``."""
    elsewhere: asyncio.Lock = field(default_factory=asyncio.Lock)


class Crowd:
    def __init__(self, url, ledger, seed, spare_seconds):
        self.url, self.ledger = url, ledger
        self.spare_seconds = spare_seconds
        """What a finish window and a no-show clock allow."""
        self.going_home = False
        self.random = random.Random(f"crowd {seed}")
        self.endpoint = endpoint_at(url)
        self.waits = []
        """When each turn's moves were sent, and when they were answered."""
        self._under_way = []
        self._unanswered = set()

    @asynccontextmanager
    async def regulars(self, *names):
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(_Patient(self.url, name=n)) for n in names]
            self.ledger.regulars |= {client.player: client.token for client in clients}
            yield clients

    async def races_to_a_win(self):
        """Two players send a solution ahead in bursts, and a third stops part of the way."""
        async with self.regulars("North", "South", "East") as clients:
            while not self.going_home:
                settings = race_on(QUICK_WIN, seats=3, countdown=0.3, spectators="open")
                link = await clients[0].create_race(**settings, finish_window=self.spare_seconds)
                lengths = (len(SOLUTION), len(SOLUTION), self.random.randrange(40))
                games = [
                    Game(_guest(client), link.id, moves, SOLUTION)
                    for client, moves in zip(clients, lengths, strict=True)
                ]
                await together(*map(self.play, games), *(self.watch(link.id) for _ in range(2)))

    async def races_to_the_limit(self):
        """Two players and a house bot are still moving as the time runs out."""
        async with self.regulars("West", "Dealer") as clients:
            while not self.going_home:
                link = await clients[0].create_race(
                    seats=3, bots=["easy"], deal="random", countdown=0, time_limit=2.5
                )
                self.ledger.races[link.id].played_to_the_limit = True
                games = [Game(_guest(client), link.id, float("inf")) for client in clients]
                await together(*map(self.play, games), self.watch(link.id))

    async def long_games(self):
        """Someone who is nearly always in mid-game, and so meets every pause."""
        async with self.regulars("Centre") as (client,):
            while not self.going_home:
                link = await client.create_race(seats=1, deal="random", countdown=0, listed=True)
                await self.play(Game(_guest(client), link.id, 200))

    async def quick_matches(self):
        async with self.regulars("Left", "Right") as clients:
            while not self.going_home:
                await together(*(self._quick_match(_guest(client)) for client in clients))

    async def _quick_match(self, guest):
        while True:
            race = await self._queue(guest)
            try:
                # Too few placements for a win to be flagged as superhuman.
                if await self.play(Game(guest, race, self.random.randrange(6, 10))):
                    return
            except Refused as refusal:
                # Once called off, it is erased in 2 s here. The audit notices if it was played.
                if refusal.code != "unknown_race":
                    raise
            self.ledger.seen["quick matches made again"] += 1

    async def _queue(self, guest):
        heard = []
        link = Link(self.endpoint, guest.token, Listener(lambda: Queue("classic"), heard.append))
        try:
            await link.open()
            await link.until(lambda: any(isinstance(update, Matched) for update in heard))
        finally:
            await link.close()
        return next(update.race for update in heard if isinstance(update, Matched))

    async def play(self, game):
        """Turn up and play to the result. False if the race was called off."""
        while True:
            seat = None
            try:
                async with self._seat(self.endpoint, game) as seat:
                    await seat.ready()
                    await seat.started()
                    await self._play_out(seat, game)
                    result = await seat.result()
            except SeatTaken:
                if not game.shared:
                    self.ledger.complaints.append(
                        f"{game.race}: a player was put out of their seat"
                    )
                async with game.elsewhere:
                    continue
            except Refused as refusal:
                if refusal.code != "race_over":
                    raise
                notes = self.ledger.races[game.race]
                notes.called_off = True
                # Whoever was taken out of the race is refused a seat; a no-show is still in it.
                notes.remade |= seat is None or len(seat.race.players) == 1
                return False
            self.ledger.races[game.race].results.append(result)
            return True

    async def somebody_playing(self):
        async with asyncio.timeout(90):
            while not self._under_way:
                await asyncio.sleep(PACE)
        return self.random.choice(self._under_way)

    async def all_answered(self):
        """Wait for the moves that are on their way now, and for at least one."""
        while not self.waits:
            await asyncio.sleep(PACE)
        if self._unanswered:
            await asyncio.wait(self._unanswered.copy())

    async def open_twice(self, urls):
        """Someone in mid-game also plays it on each of these servers, all at once."""
        game = await self.somebody_playing()
        game.shared = True

        async def intrude(url):
            with suppress(SeatTaken):
                async with self._seat(endpoint_at(url), game) as seat:
                    for _ in range(3):
                        if not await self._take_turn(seat, game):
                            break

        async with game.elsewhere:
            await together(*map(intrude, urls))

    async def watch(self, race):
        async with _Patient(self.url) as client:
            watch = await client.watch(race)
            notes = self.ledger.races[race]
            notes.results.append(await watch.result())
            boards = {player: view.board() for player, view in watch.views.items()}
            notes.watched.append((boards, dict(watch.progress)))

    @asynccontextmanager
    async def _seat(self, endpoint, game):
        seat = await Seat(endpoint, game.guest.token, game.race)._open()
        try:
            yield seat
        finally:
            self.ledger.seen["reconnections of racers"] += seat._link.connections - 1
            await seat.close()

    async def _play_out(self, seat, game):
        self._under_way.append(game)
        try:
            while await self._take_turn(seat, game):
                await asyncio.sleep(PACE * self.random.uniform(0.5, 1.5))
        finally:
            self._under_way.remove(game)
        await seat.stop()

    async def _timed(self, answers):
        sent = time.monotonic()
        self._unanswered.add(answers)
        answers.add_done_callback(self._unanswered.discard)
        answers.add_done_callback(lambda _: self.waits.append((sent, time.monotonic())))
        return await answers

    async def _take_turn(self, seat, game):
        """Make a move, or several at once. Whether there is more to do."""
        if seat.status != "playing" or seat.seq >= game.moves:
            return False
        if game.script:
            last = min(seat.seq + self.random.randint(1, MOST_AHEAD), game.moves)
            moves = game.script[seat.seq : last]
        else:
            moves = [str(self.random.choice(seat.view.legal_moves() or ["U"]))]
        numbered = list(enumerate(moves, seat.seq + 1))
        answers = await self._timed(asyncio.gather(*map(seat.send, moves), return_exceptions=True))
        line = self.ledger.races[game.race].lines[game.guest.player]
        for (seq, move), answer in zip(numbered, answers, strict=True):
            if not isinstance(answer, ClientError):
                line.acknowledged.append((seq, move, tuple(answer)))
            elif isinstance(answer, SeatTaken):
                line.in_doubt.add((seq, move))
        match answers[-1]:
            case MoveRejected(code="race_over" | "game_over"):
                return False
            case MoveRejected(code="wrong_seq") if game.shared:
                pass
            case ClientError() as error:
                raise error
        return True


class _Patient(Client):
    """A first contact that fails may be a fault here, and not a wrong address."""

    async def __aenter__(self):
        while True:
            try:
                return await super().__aenter__()
            except (Unreachable, Refused) as error:
                if error.code not in ("unreachable", "unavailable"):
                    raise
            await asyncio.sleep(0.2)


def endpoint_at(url):
    return Endpoint(url, "msgpack", HEARTBEAT, patience=None)


async def together(*work):
    async with asyncio.TaskGroup() as group:
        for each in work:
            group.create_task(each)


def _guest(client):
    return Guest(client.player, client.token)
