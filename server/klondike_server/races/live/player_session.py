"""A connection in a seat: it judges that player's moves, and answers once they are stored."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Final, TypeAlias, cast

from klondike_engine import View
from klondike_engine.protocol.codec import pack_quickly
from klondike_engine.protocol.requests import PlayMove
from klondike_engine.protocol.updates import Ack, Reject
from klondike_engine.race import commands, counted_time
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.seat import Seat
from klondike_engine.race.seat_events import Moved, Timed, ending
from klondike_server.races.live import messages, presence
from klondike_server.races.live.feed import Viewer
from klondike_server.races.live.room import RaceRoom
from klondike_server.races.storage.writes import seat_write
from klondike_server.rooms.broadcast import Recipient
from klondike_server.runtime.counters import counted
from klondike_server.store import Append, Conflict, Reason, Write, keys
from klondike_server.store.clock import LONGEST_PAUSE_MS, UNKNOWN, Clock

Then: TypeAlias = Callable[[Callable[[], Awaitable[None]] | None], None]
"""Told that moves have been answered, or given the work that will answer them."""
RESENT_MS: Final = 1000
"""A move that comes this soon after its seat was resumed was probably made while it was away."""


class PlayerSession(Viewer):
    """Its connection calls one method at a time, so the seat has one append in flight."""

    __deletable__ = ("_in_flight",)

    def __init__(
        self,
        room: RaceRoom,
        recipient: Recipient,
        player: str,
        client: str | None,
        most_moves: int,
        stood_up: Callable[[str], None],
    ) -> None:
        """``stood_up`` is given the preset if a quick match falls through."""
        super().__init__(room.live, recipient)
        self.room = room
        self._stood_up = stood_up
        self.player = player
        self._holder = presence.new_holder(room.store, client)
        self._most_moves = most_moves
        self._log = keys.seat_log(room.race.id, player)
        # Each move needs these, so they are looked up once.
        self._store, self._race = room.store, room.race
        self._clock: Clock = room.store.clock
        self._tally = room.live.tallies[player]
        self._entries = room.logs.seat(player)
        self.leaving = False
        """Its connection has asked to give up the seat, and need not be told that it has."""
        self._seat: Seat | None = None
        self._board_sent = False
        self._storing = False
        self._in_flight: tuple[Moved, int, Ack, int, Then]
        """Set from ``_append`` to ``_appended``: the move, its time and answer, and the version."""
        self._showed_new_at: int | None = None
        """When the last answer left, if it had a card in it that the player was waiting for."""
        self._taken_at = 0
        self._told_round_trip: int | None = None
        self._lost: Refusal | None = None
        counted.seats += 1

    async def take(self, *, take_over: bool = True) -> None:
        """Take the seat; from another client that is connected to it, only with ``take_over``."""
        room, listing, tally = self.room, (keys.seats(self.player), self._race.id), self._tally
        while not room.race.over:
            write = presence.arrival(room, self.player, self._holder)
            write.listed.append(listing)
            room.logs.require_uncompacted(write)
            if not take_over:
                await room.logs.catch_up([self.player])
                if tally.online and not presence.same_client(self._holder, tally.holder):
                    break
                write.expect[self._log] = tally.version
            try:
                self._taken_at = await room.store.commit(write)
            except Conflict as conflict:
                if conflict.reason == "version":
                    await room.logs.catch_up_after(write)
                    continue
            break
        await room.logs.catch_up([self.player])
        if room.race.over or self.player not in room.race.players:
            # The write that unlists a seat may have come just before the one that listed it.
            await room.store.commit(Write(unlisted=[listing]))
            await room.logs.read_names()
        self.check_entitlement()
        if not self.closed:
            room.player_sessions[self.player] = self
        self.greet()
        self._requeue_if_stood_up()

    async def vacate(self) -> None:
        """The connection has gone. The seat is kept, and shown as offline."""
        self.close()
        await presence.depart(self.room, self.player, self._holder)

    def measured(self) -> None:
        """Tell the race of a round trip that differs noticeably from the last it was told."""
        told, round_trip = self._told_round_trip, self.recipient.round_trip
        noticeable = told is None or counted_time.differs(round_trip, told)
        if noticeable and not (self.closed or self._race.over):
            self._told_round_trip = round_trip
            self.room.audience.tell_round_trip(self.player, round_trip)

    def play(self, moves: Sequence[PlayMove], arrivals: Sequence[int], then: Then) -> None:
        """Answer each move, in order. Those accepted are stored together, or not at all.

        The short path, ``_append``, needs no task. It and the full path end in ``_acknowledge``.
        """
        if len(moves) > 1 or not self._append(moves[0], arrivals[0], then):
            then(partial(self._play_in_full, moves, arrivals))

    def _append(self, request: PlayMove, arrival: int, then: Then) -> bool:
        """Store a move that is new, legal and ends nothing, as nearly all are. False for others."""
        seat, tally, seq = self._seat, self._tally, request.seq
        if seat is None or self.closed or tally.status != "playing":
            return False
        if not self.feed.facts.open or seq > self._most_moves or arrival < self._earliest():
            return False
        refund = self._refund(arrival)
        if self._is_late(arrival - tally.refunded - refund):
            return False
        try:
            moved = cast("Moved", seat.move(seq, request.move, refund)[0])
        except Refusal:
            return False
        if seat.status != "playing":
            self._seat = None
            return False
        # The answer is made now, while the game is in the processor's cache.
        race, version = self.feed.facts.id, tally.version
        self._storing, ack = True, Ack(race, seq, moved.shown, seat.stuck)
        append = Append(race, self._log, version, pack_quickly(Timed(arrival, moved)))
        self._in_flight = moved, arrival, ack, version, then
        self._store.append(append, self._appended)
        return True

    def _appended(self, _: int, refused: Reason | None) -> Callable[[], None] | None:
        moved, at, ack, version, then = self._in_flight
        del self._in_flight
        self._storing = False
        if refused:
            self._seat = None
            then(partial(self._play_in_full, [PlayMove(ack.race, ack.seq, moved.move)], [at]))
            return None
        try:
            return self._acknowledge([ack], [(at, moved)], version)
        finally:
            then(None)

    async def _play_in_full(self, moves: Sequence[PlayMove], arrivals: Sequence[int]) -> None:
        """Judge moves as the seat is stored, and again after a conflict."""
        now = await self._store.commit(Write()) if UNKNOWN in arrivals else self._clock.now
        # A client that stops reading holds its own moves up, and must not finish long afterwards.
        times = [now if at == UNKNOWN else max(at, now - LONGEST_PAUSE_MS) for at in arrivals]
        shut = False
        while True:
            log: list[Timed] = []
            answers = [self._judge(move, times[n], log, shut) for n, move in enumerate(moves)]
            version = self._tally.version
            conflict = await self._commit(log, arrivals[-1]) if log else None
            if conflict is None:
                break
            shut = conflict == "gate"
        stored = [(timed.at, timed.event) for timed in log if isinstance(timed.event, Moved)]
        if send_progress := self._acknowledge(answers, stored, version):
            send_progress()

    def _acknowledge(
        self, answers: list[Ack | Reject], stored: list[tuple[int, Moved]], version: int
    ) -> Callable[[], None] | None:
        """Answer the client, and apply the moves that were stored after ``version``.

        Gives what to call if a frame of progress is to leave with the answers.
        """
        counted.moves += len(stored)
        for answer in answers:
            self.recipient.send(answer)
        if stored:
            awaited = self.recipient.round_trip and self._seat is not None and self._seat.showed_new
            self._showed_new_at = self._clock.now if awaited else None
        if not self._board_sent:
            self._send_first_board()
        if not stored or len(self._entries) != version:
            return None  # A read, or the news of a full write, has brought them already.
        for at, moved in stored:
            self._entries.append(at, moved)
            self._tally.apply(moved, at)
        return self.feed.moved(self.player, self._tally)

    def _earliest(self) -> int:
        """No move is timed before the start, the seat's taking or the move that it follows."""
        return max(max(self.feed.facts.starts_at, self._taken_at), self._tally.played_at)

    def _refund(self, at: int) -> int:
        if self._showed_new_at is None:
            return 0
        gap = at - max(self._showed_new_at, self._earliest())
        return counted_time.refund(self.recipient.round_trip, gap, self._tally.refunded)

    def _is_late(self, counted_at: int) -> bool:
        return counted_at >= self.feed.facts.deadline

    async def stop(self) -> None:
        """Stopping when the game is already over for this seat is harmless."""
        shut = False
        if self._lost is None and self._tally.status != "playing":
            self.recipient.send(self.feed.progress())
        while self._lost is not None or self._tally.status == "playing":
            at = max(self._clock.now, self._earliest())
            self._check_open(shut or (self._race.open and self._is_late(at - self._tally.refunded)))
            log = [Timed(at, event) for event in self._current_seat().stop()]
            shut = await self._commit(log, at) == "gate"
            self._send_first_board()

    def position(self) -> tuple[int, View]:
        """How many moves have been made, and a copy of what the player knows."""
        self._check_open(shut=False)
        seat = self._current_seat()
        return len(seat.history), seat.game.view

    def check_held(self) -> None:
        if self._lost is not None:
            raise Refusal(self._lost.code, self._lost.message)

    def send_snapshot(self) -> None:
        self.recipient.send(self.feed.race_update())
        self.recipient.send(self.feed.progress())
        self._board_sent = False
        self._send_first_board()

    def phase_changed(self) -> None:
        self._send_first_board()
        self._requeue_if_stood_up()

    def _requeue_if_stood_up(self) -> None:
        if commands.was_stood_up(self._race, self.player, self._clock.now):
            self._stood_up(self._race.settings.preset)

    def check_entitlement(self) -> None:
        race = self._race
        if self.player in race.removed:
            self.close(Refusal("removed", "The host removed you from this race."))
        elif self.player not in race.players:
            gone = Refusal("not_seated", "You no longer have a seat in this race.")
            self.close(None if self.leaving else gone)
        elif not race.over and (holder := self._tally.holder) != self._holder:
            if presence.same_client(self._holder, holder):
                # The client gave up on a stalled server, whose write has only now arrived.
                why = "An earlier connection of yours took the seat; join again."
                self.close(Refusal("unavailable", why))
                return
            self.close(Refusal("seat_taken", "You have taken this seat in another tab or device."))

    def close(self, why: Refusal | None = None) -> None:
        counted.seats -= self._lost is None
        self._lost = self._lost or why or commands.not_seated()
        if self.room.player_sessions.get(self.player) is self:
            del self.room.player_sessions[self.player]
        super().close(why)

    def _judge(self, request: PlayMove, at: int, log: list[Timed], shut: bool) -> Ack | Reject:
        seq, race = request.seq, self._race
        try:
            # A resend is still acknowledged once the race has closed.
            if self._lost is not None or not race.started:
                self._check_open(shut)
            seat = self._current_seat()
            history = seat.history
            if (moved := seat.repeat(seq, request.move)) is None:
                self._check_open(shut)
                if len(history) >= self._most_moves:
                    counted.refusals["moves_per_game"] += 1
                    why = f"A game takes at most {self._most_moves:,} moves; stop to be ranked."
                    raise Refusal("too_many_moves", why)
                at = max(at, log[-1].at if log else self._earliest())
                # The rest of a run were sent before this one was answered.
                refund = 0 if log else self._refund(at)
                self._check_open(self._is_late(at - refund - self._refunded(log)))
                log += [Timed(at, event) for event in seat.move(seq, request.move, refund)]
                moved = history[-1]
        except Refusal as refusal:
            return Reject(request.race, request.seq, refusal.code, refusal.message)
        return Ack(request.race, seq, moved.shown, seq == len(history) and seat.stuck)

    def _refunded(self, log: list[Timed]) -> int:
        """The seat's total, once these are stored."""
        first = log[0].event if log else None
        return self._tally.refunded + (first.refund if isinstance(first, Moved) else 0)

    async def _doubt(self, arrival: int) -> int:
        """How much earlier a win may have been sent, because the service was not listening."""
        doubt = self._clock.doubt(arrival)
        if doubt or arrival > self._taken_at + RESENT_MS:
            return doubt
        outage = await self._store.last_outage()
        recent = max(self._race.start_for(0), arrival - LONGEST_PAUSE_MS)
        return LONGEST_PAUSE_MS if outage is not None and recent <= outage <= self._taken_at else 0

    async def _commit(self, log: list[Timed], arrival: int) -> Reason | None:
        """Gives why nothing was stored, if so, once the cause has been read."""
        room, version, refunded = self.room, self._tally.version, self._refunded(log)
        self._storing = True
        doubt = await self._doubt(arrival) if ending(log[-1].event) == "won" else 0
        write = seat_write(room.race, self.player, version, log, refunded, doubt)
        try:
            await room.store.commit(write)
            return None
        except Conflict as conflict:
            self._seat = None
            if conflict.reason == "gate":
                await room.logs.catch_up([self.player])
            else:
                try:
                    await room.logs.catch_up_after(write)
                except Refusal as lost:
                    self.close(lost)
            return conflict.reason
        finally:
            self._storing = False

    def _check_open(self, shut: bool) -> None:
        self.check_held()
        if shut:
            raise commands.race_over(self._race)
        commands.check_open(self._race)

    def _current_seat(self) -> Seat:
        # A tournament may stop the seat of a player who has left it.
        stopped = self._tally.status == "stopped"
        if self._seat is None or (stopped and self._seat.status == "playing"):
            self._seat = Seat(self.room.deal, self._race.settings.rules, self._entries.events)
        return self._seat

    def _send_first_board(self) -> None:
        # While a write is in flight, the seat holds cards that may not be shown yet.
        race = self._race
        if self._board_sent or self._storing or self.closed or not race.started:
            return
        self._board_sent = True
        seat = self._current_seat()
        start, view = self.room.first_board(), seat.game.view
        history, status = list(seat.history), seat.status
        board = messages.board(race, self.player, start, view, history, status, stuck=seat.stuck)
        self.recipient.send(board)
        if not history:
            self._showed_new_at = self._clock.now
