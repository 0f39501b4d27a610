"""One client's requests, carried out one at a time in the order they were sent.

Lone moves and pings are nearly all of them, and are spared the task that the others get.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from websockets.frames import CloseCode

from klondike_engine.protocol import requests
from klondike_engine.protocol.codec import decode_request
from klondike_engine.protocol.requests import AboutRace, PlayMove, Request
from klondike_engine.protocol.updates import Error, Reject
from klondike_engine.race.refusal import Refusal
from klondike_server.app import App
from klondike_server.races.live.player_session import PlayerSession
from klondike_server.runtime.limits.limiter import OverLimit
from klondike_server.store.clock import Clock
from klondike_server.websocket.link import Link, Receiver
from klondike_server.websocket.session import Requeue, Session

MAX_BACKLOG = 512
MAX_BACKLOG_KB = 256
MAX_MOVES_AT_ONCE = 128
EXCESS_BEFORE_REST, REST_SECONDS = 128, 0.05
"""Even refusing costs something, so a client that ignores its refusals is read more slowly.
Each kilobyte of a large frame counts as a refusal."""

_CLAIMS = (requests.Join, requests.Rematch, requests.Queue)
"""Carried out late, these would take the seat from the connection that replaces a lost one."""

logger = logging.getLogger(__name__)


class Connection(Receiver):
    def __init__(self, app: App, link: Link) -> None:
        self._app = app
        self._link = link
        self._nesting = app.limits.nesting
        self._session = Session(app, link, self._requeue)
        self._viewers = self._session.subscriptions.viewers
        # A list, because an empty deque takes 600 bytes and most backlogs are empty.
        self._backlog: list[Request | Refusal] = []
        self._arrivals: list[int] = []
        """When each move in the backlog was read: it is timed from then, however long it waits."""
        self._clock: Clock = app.store.clock
        self._working = self._gone = self._pressed = False
        self._rested_at = 0.0
        """When its allowance of messages will be whole again."""
        self._excess = self._backlog_kb = 0

    def received(self, frame: bytes | str, last: bool) -> None:
        request: Request | Refusal
        try:
            request = decode_request(frame, self._link.encoding, self._nesting)
        except Refusal as refusal:
            # A fresh one, since the traceback would keep the frame and all that was made of it.
            request = Refusal(refusal.code, refusal.message)
        if last and len(frame) < 1024 and type(request) is PlayMove and self._play_now(request):
            return
        backlog = self._backlog
        backlog.append(request)
        if isinstance(request, PlayMove):
            self._arrivals.append(self._clock.arrival())
        if len(frame) >= 1024 or len(backlog) > MAX_BACKLOG:
            self._backlog_kb += len(frame) >> 10
            self._excess += len(frame) >> 10
            if len(backlog) > MAX_BACKLOG or self._backlog_kb > MAX_BACKLOG_KB:
                self._pressed = True
                self._link.set_busy(True)

    def proceed(self) -> None:
        backlog = self._backlog
        while not self._working:
            if self._session.dismissed:
                backlog.clear()
            if not backlog:
                self._backlog_kb = 0
                self._arrivals.clear()
            if self._pressed:
                self._pressed = (
                    len(backlog) >= MAX_BACKLOG // 2 or self._backlog_kb > MAX_BACKLOG_KB
                )
                self._link.set_busy(self._pressed)
            if not backlog:
                if self._gone:
                    self._working = True
                    self._app.requests.start(self._session.depart())
                return
            if self._link.congested and not self._gone:
                return  # Answers would only pile up unread.
            if self._excess >= EXCESS_BEFORE_REST:
                self._excess = 0
                self._then(partial(asyncio.sleep, REST_SECONDS))
                return
            try:
                if isinstance(request := backlog[0], PlayMove):
                    self._play(request.race)
                elif isinstance(request, requests.Ping):
                    self._pace(backlog.pop(0))
                    self._session.ping(request)
                else:
                    self._then(partial(self._answer, backlog.pop(0)))
            except Exception:
                self._fail()

    def measured(self) -> None:
        for viewer in self._viewers.values():
            if isinstance(viewer, PlayerSession):
                viewer.measured()

    def drained(self) -> None:
        self._app.tasks.start(self._session.subscriptions.send_missed_snapshots())
        self.proceed()

    def lost(self) -> None:
        self._gone = True
        self.proceed()

    def _requeue(self, preset: str) -> None:
        if not self._gone:
            self._backlog.append(Requeue(preset))
            self.proceed()

    def _then(self, work: Callable[[], Awaitable[None]] | None) -> None:
        """Go on to the next request, once this work is done."""
        self._working = work is not None
        if work is not None:
            self._app.requests.start(self._finish(work))
        elif self._backlog or self._backlog_kb or self._pressed or self._gone:
            self.proceed()

    async def _finish(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except Exception:
            self._fail()
        self._then(None)

    def _fail(self) -> None:
        # What this connection believes is now in doubt; a new one starts from the logs.
        logger.exception("A request failed.")
        self._working = False
        error = Error("internal", "The server failed; reconnect to carry on.")
        self._session.dismiss(error, CloseCode.INTERNAL_ERROR)

    async def _answer(self, request: Request | Refusal) -> None:
        if self._session.dismissed or (self._gone and isinstance(request, _CLAIMS)):
            self._backlog.clear()
            return
        race = request.race if isinstance(request, AboutRace) else None
        try:
            self._pace(request)
            if isinstance(request, Refusal):
                raise request
            await self._session.carry_out(request)
        except Refusal as refusal:
            answer = self._app.limiter.judge(refusal, self._link.address)
            self._excess += isinstance(answer, OverLimit)
            tournament = request.tournament if isinstance(request, requests.Follow) else None
            error = Error(answer.code, answer.message, race, tournament, answer.details)
            if isinstance(request, requests.Hello) and isinstance(answer, OverLimit):
                self._session.dismiss(error, CloseCode.TRY_AGAIN_LATER)
            else:
                self._link.send(error)

    def _pace(self, request: Request | Refusal) -> None:
        try:
            self._rested_at = self._app.limiter.pace(self._rested_at)
        except OverLimit:
            # A client waits for its pong to learn that all before it was answered.
            if not isinstance(request, requests.Ping | Requeue):
                raise
            self._excess += 1

    def _play_now(self, move: PlayMove) -> bool:
        """Spare a move the backlog, if nothing is ahead of it or in its way."""
        if self._working or self._backlog or self._link.congested:
            return False
        if self._excess >= EXCESS_BEFORE_REST:
            return False
        seat = self._viewers.get(move.race)
        if type(seat) is not PlayerSession or not self._app.limiter.allow_moves(seat.player, 1):
            return False
        self._working = True
        try:
            seat.play((move,), (self._clock.arrival(),), self._then)
        except Exception:
            self._fail()
        return True

    def _play(self, race: str) -> None:
        """The run of moves at the head of the backlog, which are judged and stored together."""
        backlog, limiter, session = self._backlog, self._app.limiter, self._session
        run = 1 if len(backlog) == 1 else _moves_in_a_row(backlog, race)
        allowed = limiter.allow_moves(session.player or self._link.address, run)
        moves: list[PlayMove] = backlog[: allowed or run]  # type: ignore[assignment]
        arrivals = self._arrivals[: len(moves)]
        del backlog[: len(moves)], self._arrivals[: len(moves)]
        try:
            if not allowed:
                self._excess += run
                raise limiter.too_fast("moves_per_player")
            seat = session.player_session(race)
        except Refusal as refusal:
            for refused in moves:
                self._link.send(Reject(race, refused.seq, refusal.code, refusal.message))
        else:
            self._working = True
            seat.play(moves, arrivals, self._then)


def _moves_in_a_row(backlog: list[Request | Refusal], race: str) -> int:
    run, most = 1, min(len(backlog), MAX_MOVES_AT_ONCE)
    while run < most and isinstance(move := backlog[run], PlayMove) and move.race == race:
        run += 1
    return run
