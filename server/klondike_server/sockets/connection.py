"""One client's requests, carried out one at a time in the order they were sent."""

import asyncio
import logging

from websockets.frames import CloseCode

from klondike_engine.protocol import requests
from klondike_engine.protocol.codec import decode_request
from klondike_engine.protocol.requests import AboutRace, PlayMove, Request
from klondike_engine.protocol.updates import Error, Reject
from klondike_engine.race.refusal import Refusal
from klondike_server.limits.limiter import OverLimit
from klondike_server.service import Service
from klondike_server.sockets.link import Link
from klondike_server.sockets.visitor import Requeue, Visitor

MAX_BACKLOG = 512
MAX_BACKLOG_KB = 256
MAX_MOVES_AT_ONCE = 128
EXCESS_BEFORE_REST, REST_SECONDS = 128, 0.05
"""Even refusing costs something, so a client that ignores its refusals is read more slowly.
Each kilobyte of a large frame counts as a refusal."""

_CLAIMS = (requests.Join, requests.Rematch, requests.Queue)

logger = logging.getLogger(__name__)


class Connection:
    __slots__ = (
        "_backlog",
        "_backlog_kb",
        "_excess",
        "_gone",
        "_link",
        "_rested_at",
        "_service",
        "_visitor",
        "_working",
    )

    def __init__(self, service: Service, link: Link) -> None:
        self._service = service
        self._link = link
        self._visitor = Visitor(service, link, self._requeue)
        # A list, because an empty deque takes 600 bytes and most backlogs are empty.
        self._backlog: list[Request | Refusal] = []
        self._working = self._gone = False
        self._rested_at = 0.0
        """When its allowance of messages will be whole again."""
        self._excess = self._backlog_kb = 0

    def received(self, frame: bytes | str) -> None:
        request: Request | Refusal
        try:
            request = decode_request(frame, self._link.encoding, self._service.limits.nesting)
        except Refusal as refusal:
            # A fresh one, since the traceback would keep the frame and all that was made of it.
            request = Refusal(refusal.code, refusal.message)
        self._backlog.append(request)
        if kilobytes := len(frame) >> 10:
            self._backlog_kb += kilobytes
            self._excess += kilobytes
        if len(self._backlog) > MAX_BACKLOG or self._backlog_kb > MAX_BACKLOG_KB:
            self._link.set_busy(True)
        self._work_soon()

    def drained(self) -> None:
        self._service.tasks.start(self._visitor.skip_forward())
        self._work_soon()

    def lost(self) -> None:
        self._gone = True
        # Carried out late, these would take the seat from the connection that replaces this one.
        for place, request in enumerate(self._backlog):
            if isinstance(request, _CLAIMS):
                del self._backlog[place:]
                break
        self._work_soon()

    def _requeue(self, preset: str) -> None:
        if not self._gone:
            self._backlog.append(Requeue(preset))
            self._work_soon()

    def _work_soon(self) -> None:
        if not self._working:
            self._working = True
            self._service.requests.start(self._work())

    async def _work(self) -> None:
        backlog, link = self._backlog, self._link
        try:
            # While the link is congested, answers would only pile up unread.
            while backlog and (self._gone or not link.congested):
                await self._answer(backlog.pop(0))
                if self._visitor.dismissed:
                    backlog.clear()
                if self._excess >= EXCESS_BEFORE_REST:
                    self._excess = 0
                    await asyncio.sleep(REST_SECONDS)
                if not backlog:
                    self._backlog_kb = 0
                if len(backlog) < MAX_BACKLOG // 2 and self._backlog_kb <= MAX_BACKLOG_KB:
                    link.set_busy(False)
            if self._gone:
                await self._visitor.depart()
        finally:
            self._working = False

    async def _answer(self, request: Request | Refusal) -> None:
        if self._visitor.dismissed:
            return
        race = request.race if isinstance(request, AboutRace) else None
        try:
            if isinstance(request, PlayMove):
                await self._play(self._run_of_moves(request))
                return
            self._pace(request)
            if isinstance(request, Refusal):
                raise request
            await self._visitor.carry_out(request)
        except Refusal as refusal:
            answer = self._service.limiter.judge(refusal, self._link.address)
            self._excess += isinstance(answer, OverLimit)
            tournament = request.tournament if isinstance(request, requests.Follow) else None
            error = Error(answer.code, answer.message, race, tournament)
            if isinstance(request, requests.Hello) and isinstance(answer, OverLimit):
                self._visitor.dismiss(error, CloseCode.TRY_AGAIN_LATER)
            else:
                self._link.send(error)
        except Exception:
            # What this connection believes is now in doubt; a new one starts from the logs.
            logger.exception("A %s request failed.", type(request).__name__)
            error = Error("internal", "The server failed; reconnect to carry on.", race)
            self._visitor.dismiss(error, CloseCode.INTERNAL_ERROR)

    def _pace(self, request: Request | Refusal) -> None:
        try:
            self._rested_at = self._service.limiter.pace(self._rested_at)
        except OverLimit:
            # A client waits for its pong to learn that all before it was answered.
            if not isinstance(request, requests.Ping | Requeue):
                raise
            self._excess += 1

    def _run_of_moves(self, first: PlayMove) -> list[PlayMove]:
        moves = [first]
        for move in self._backlog:
            if not isinstance(move, PlayMove) or move.race != first.race:
                break
            moves.append(move)
            if len(moves) == MAX_MOVES_AT_ONCE:
                break
        del self._backlog[: len(moves) - 1]
        return moves

    async def _play(self, moves: list[PlayMove]) -> None:
        limiter, visitor = self._service.limiter, self._visitor
        allowed = limiter.allow_moves(visitor.player or self._link.address, len(moves))
        within = moves if allowed == len(moves) else moves[:allowed]
        try:
            if within:
                await visitor.sitting(moves[0].race).play(within)
        except Refusal as refusal:
            self._reject(within, refusal)
        if within is not moves:
            self._excess += len(moves) - allowed
            self._reject(moves[allowed:], limiter.too_fast("moves_per_player"))

    def _reject(self, moves: list[PlayMove], why: Refusal) -> None:
        for move in moves:
            self._link.send(Reject(move.race, move.seq, why.code, why.message))
