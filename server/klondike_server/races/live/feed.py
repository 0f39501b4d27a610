"""A race as one audience sees it, live or delayed, sent out as coalesced frames."""

from __future__ import annotations

import asyncio
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Final

from klondike_engine import Board, View
from klondike_engine.players.leaving import claim_at
from klondike_engine.protocol.changes import only_players
from klondike_engine.protocol.updates import (
    BoardUpdate,
    Error,
    Graph,
    Played,
    Progress,
    RaceUpdate,
    Result,
    Row,
)
from klondike_engine.race import counted_time, events
from klondike_engine.race.delay import is_held_back
from klondike_engine.race.headway import headway
from klondike_engine.race.ranking import elapsed, order
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.seat import Tally
from klondike_engine.race.seat_events import Dropped, Moved, Taken, ending
from klondike_engine.race.state import Race
from klondike_server.races.live import messages
from klondike_server.races.live.audience import Audience
from klondike_server.races.storage.logs import RaceLogs
from klondike_server.rooms.broadcast import Broadcast, Recipient, Subscriber
from klondike_server.runtime.address import Address
from klondike_server.store import FOREVER
from klondike_server.store.clock import Clock

FRAME_SECONDS = 0.1
EARLY_SECONDS: Final = 0.05
"""A frame goes this much before it is due if it can share a system call with an ack."""
IN_FLIGHT_MS = 100
"""A rival's move is heard of this long after it arrived, at most, unless the service is ailing."""
NAMES_SECONDS = 0.01
"""How soon to look again while a new player's name is being read."""
LOBBY_SECONDS_PER_PLAYER = 0.002
"""A race frame lists every player and goes to each, so a large lobby is sent less often."""


class Viewer(Subscriber):
    """One connection's subscription to a race's feed, as a player or a spectator."""

    def __init__(self, feed: RaceFeed, recipient: Recipient) -> None:
        super().__init__(recipient)
        self.feed = feed
        self.closed = False

    def greet(self) -> None:
        """Send a snapshot: the one way in for a newcomer, a resume or a client that fell behind."""
        self.feed.prepare()
        if self.closed:
            return
        self.feed.viewers.add(self)
        self.behind = False
        self.send_snapshot()
        if self.feed.race.phase == "ended":
            self.recipient.send(self.feed.result())

    def close(self, why: Refusal | None = None) -> None:
        if not self.closed:
            self.closed = True
            self.feed.viewers.discard(self)
            if why is not None:
                self.recipient.send(Error(why.code, why.message, self.feed.race.id))

    @abstractmethod
    def send_snapshot(self) -> None: ...

    @abstractmethod
    def phase_changed(self) -> None:
        """Called just after the feed has announced a new phase."""

    @abstractmethod
    def check_entitlement(self) -> None:
        """Close, if the race as it now stands no longer admits this viewer."""


class Facts:
    """What every move asks of its ``Race``, in fields that compiled code reads directly."""

    def __init__(self, race: Race) -> None:
        self.id, self.open, self.ranking = race.id, race.open, race.settings.ranking
        self.starts_at = race.starts_at or 0
        self.deadline: int = race.deadline[0] if race.deadline else FOREVER


class RaceFeed:
    """Folds the room's logs as far as ``delay`` milliseconds ago."""

    def __init__(
        self, clock: Clock, logs: RaceLogs, address: Address, audience: Audience, delay: int
    ) -> None:
        self.logs = logs
        self._clock = clock
        self._address = address
        self._audience = audience
        self.delay = delay
        self.delayed: tuple[RaceFeed, ...] = ()
        """The race's other feeds, if this is the live one."""
        self.race = Race.fold(logs.events[:1])
        self.facts = Facts(self.race)
        self.tallies: dict[str, Tally] = defaultdict(partial(Tally, self.race.settings.rules))
        self.viewers: set[Viewer] = set()
        self.boards: dict[str, FollowedBoard] = {}
        """Only those that a spectator is looking at."""
        self._loop = asyncio.get_running_loop()
        self._unfolded: set[str | None] = {None, *logs.seats}
        self._poll: asyncio.TimerHandle | None = None
        self._flush: asyncio.Handle | None = None
        self._urgent = False
        self._due = self._race_due = -1e9
        self._number = 0
        self._changed_rows: dict[str, Tally] = {}
        self._provisional: tuple[str, ...] = ()
        """Who has won at a time that someone still playing has yet to reach, in counted time."""
        self._progress_changed = False
        self._race_changed: set[str | None] = set()
        """Who has joined or is ready, or no longer; and None for any other change."""
        self.fold()
        self._announced = self.race.phase

    @property
    def now(self) -> int:
        return self._clock.now - self.delay

    def prepare(self) -> None:
        """Call this just before a newcomer is added to the viewers."""
        self.fold()
        if not self.viewers or self._announced != self.race.phase:
            # Otherwise the newcomer would hear of the phase twice: now, and at the flush.
            self.send_changes()

    def close(self) -> None:
        for timer in (self._poll, self._flush):
            if timer is not None:
                timer.cancel()

    def race_update(self) -> RaceUpdate:
        profiles = self.logs.shown_profiles(self.race)
        return messages.race(self.race, profiles, self._address, self.now)

    def rows(self) -> list[Row]:
        return [self._row(player, self.tallies[player]) for player in self.race.players]

    def _rows_changed(self) -> list[Row]:
        """In the order of the seats, which the usual lone row need not look up."""
        changed = self._changed_rows
        seats = changed if len(changed) == 1 else self.race.players
        return [self._row(player, changed[player]) for player in seats if player in changed]

    def _row(self, player: str, tally: Tally) -> Row:
        race, facts = self.race, self.facts
        start, online, status = facts.starts_at, tally.online, tally.status
        if counted_time.needs_recount(race, player, tally):
            log = self.logs.seats[player].between(0, tally.version)
            tally = counted_time.recount(race, player, log)
            status = "cut_off" if tally.status == "playing" else tally.status
        return Row(
            id=player,
            foundation=tally.foundation,
            face_down=tally.face_down,
            moves=tally.moves,
            score=tally.score,
            status=status if facts.open else race.seat_status(status),
            time=None if tally.ended_at is None else elapsed(tally.ended_at, start),
            online=online or race.players[player].level is not None,
            round_trip=self._audience.round_trips.get(player),
            order=order(tally, facts.ranking, start),
            claim_at=claim_at(race, self.tallies[player]) if facts.open and not online else None,
            headway=headway(tally.foundation, tally.face_down, tally.moves),
            refunded=tally.refunded,
            provisional=status == "won" and player in self._provisional,
        )

    def progress(self, *, full: bool = True) -> Progress:
        rows = self.rows() if full else self._rows_changed()
        return Progress(self.facts.id, rows, self._number, full, self._audience.total, self.now)

    def result(self) -> Result:
        return messages.result(self.race, self.logs.shown_profiles(self.race))

    def graph(self) -> Graph:
        race, graph = self.race, Graph(self.race.id, {}, {})
        for player in race.players:
            points: list[tuple[int, int]] = []
            headways: list[tuple[int, int]] = []
            log = self.logs.seats.get(player)
            climb = log.climb(self.tallies[player].version) if log and race.started else []
            for at, refunded, home, along in climb:
                if at - refunded <= self.facts.deadline:
                    counted = race.elapsed(at) - refunded
                    headways.append((counted, along))
                    if home != (points[-1][1] if points else 0):
                        points.append((counted, home))
            graph.points[player], graph.headway[player] = points, headways
        return graph

    def log_grew(self, player: str | None) -> None:
        self._unfolded.add(player)
        if self._poll is None or not self.delay or not self.race.started:
            self.fold()

    def moved(self, player: str, tally: Tally) -> Callable[[], None] | None:
        """A session has added moves to its seat's log, and to its tally in this live feed.

        Gives what to call after the commit's last move, if a frame can share the acks' writes.
        """
        for feed in self.delayed:
            feed.log_grew(player)
        self._changed_rows[player] = tally
        self._progress_changed = True
        if self._loop.time() >= self._due - EARLY_SECONDS:
            return self._send_progress
        if self._flush is None:
            self._schedule(urgent=False)
        return None

    def _send_progress(self) -> None:
        if self._progress_changed:
            self.send_changes()

    def row_changed(self, player: str | None, *, urgent: bool = False) -> None:
        """None stands for the number watching."""
        if player is not None and player in self.race.players:
            self._changed_rows[player] = self.tallies[player]
        self._progress_changed = True
        self._schedule(urgent)

    def race_changed(self, player: str | None = None, *, urgent: bool = False) -> None:
        self._race_changed.add(player)
        self._schedule(urgent)

    def fold(self) -> None:
        horizon = self.now if self.delay else FOREVER
        if None in self._unfolded and self._fold_race(horizon):
            self._unfolded.discard(None)
        if self.race.ending is not None:
            horizon = FOREVER  # Bots that were played out have times after the close was stored.
        self._unfolded = {
            player
            for player in self._unfolded
            if player is None or not self._fold_seat(player, horizon)
        }
        if self._provisional:
            self._confirm_wins()
        if (self._unfolded or self._provisional) and self._poll is None:
            self._poll = self._loop.call_later(FRAME_SECONDS / 2, self._poll_again)

    def _confirm_wins(self) -> None:
        race, passed = self.race, FOREVER
        if race.open and len(race.finished) < len(race.players):
            passed = self.now - counted_time.grace(race, self.tallies) - IN_FLIGHT_MS
        final = [p for p in self._provisional if (self.tallies[p].ended_at or 0) < passed]
        self._provisional = tuple([p for p in self._provisional if p not in final])
        for player in final:
            self.row_changed(player, urgent=True)

    def _poll_again(self) -> None:
        self._poll = None
        self.fold()

    def _fold_race(self, horizon: int) -> bool:
        """Whether the whole log is now folded."""
        for at, event in self.logs.events[self.race.version :]:
            if is_held_back(self.race, at, event, horizon):
                return False
            before = self.race.phase, self.race.deadline
            self.race.apply(event, at)
            self.facts = Facts(self.race)
            if isinstance(event, events.Joined):
                self.row_changed(event.player)
            elif isinstance(event, events.Left):
                self._changed_rows.pop(event.player, None)
            elif isinstance(event, events.Started | events.Ended):
                for player in self.race.players.keys() - self.race.finished:
                    self.row_changed(player)
            elif isinstance(event, events.Finished) and event.status == "won":
                for player, tally in self.tallies.items():
                    if counted_time.needs_recount(self.race, player, tally):
                        self.row_changed(player)
            moved_on = before != (self.race.phase, self.race.deadline)
            if isinstance(event, events.Joined | events.Readied):
                self.race_changed(event.player, urgent=moved_on)
            elif moved_on or not isinstance(event, events.Finished | events.Closed):
                self.race_changed(urgent=moved_on)
        return True

    def _fold_seat(self, player: str, horizon: int) -> bool:
        log, tally = self.logs.seats[player], self.tallies[player]
        started, before, urgent = self.logs.race.started, tally.version, False
        while tally.version < len(log):
            at, event = log[tally.version]
            if at > horizon and (started or not isinstance(event, Taken | Dropped)):
                break
            tally.apply(event, at)
            if tally.status != "playing" and (status := ending(event)):
                urgent = True
                if status == "won":
                    self._provisional += (player,)
        if tally.version > before:
            self.row_changed(player, urgent=urgent)
        return tally.version == len(log)

    def _schedule(self, urgent: bool) -> None:
        if not self.viewers or self._urgent or (self._flush is not None and not urgent):
            return
        if self._flush is not None:
            self._flush.cancel()
        self._urgent = urgent
        wait = 0 if urgent else self._due - self._loop.time()
        self._flush = self._loop.call_later(max(wait, 0), self.send_changes)

    def send_changes(self) -> None:
        if self._flush is not None:
            self._flush.cancel()
        urgent, self._urgent, self._flush = self._urgent, False, None
        now = self._loop.time()
        # Sending early does not bring the next frame forward, so the rate stays the same.
        self._due = min(max(now, self._due), now + EARLY_SECONDS) + FRAME_SECONDS
        if not self.viewers:
            self._announced, self._changed_rows = self.race.phase, {}
            self._progress_changed, self._race_changed = False, set()
            return
        if self._race_changed and not self.logs.named:
            self._flush = self._loop.call_later(NAMES_SECONDS, self.send_changes)
            self._urgent = urgent
            return

        new_phase, self._announced = self._announced != self.race.phase, self.race.phase
        if self._race_changed and (urgent or new_phase or now >= self._race_due):
            update, changed = self.race_update(), self._race_changed
            self._race_changed = set()
            self._race_due = now + len(self.race.players) * LOBBY_SECONDS_PER_PLAYER
            self.share(
                Broadcast(update, None if None in changed else only_players(update, changed))
            )
        elif self._race_changed and not self.race.started:
            # Rows wait too, or they would speak of players that nobody has been told about.
            self._schedule(urgent=False)
            return
        if self._progress_changed:
            self._progress_changed = False
            self._number += 1
            self.share(Broadcast(self.progress(full=False)))
            if self.boards:
                for player in sorted(self.boards.keys() & self._changed_rows.keys()):
                    self.boards[player].send_moves()
            self._changed_rows.clear()
        if new_phase:
            for viewer in list(self.viewers):
                if not viewer.behind:
                    viewer.phase_changed()
            if self.race.phase == "ended":
                self.share(Broadcast(self.result()))
        if self._race_changed:
            self._schedule(urgent=False)

    def share(self, broadcast: Broadcast) -> None:
        for viewer in self.viewers:
            viewer.share(broadcast)


class FollowedBoard:
    """For spectators: rebuilt from the cards that the moves showed, and never from the deal."""

    def __init__(self, feed: RaceFeed, player: str, first_board: Callable[[], Board]) -> None:
        self.spectators: set[Subscriber] = set()
        self._feed = feed
        self._tally = feed.tallies[player]
        self._player = player
        self._first_board = first_board
        self._view = View(first_board(), feed.race.settings.rules)
        self._history: list[Moved] = []
        self._version = 0
        self.send_moves()

    def send_moves(self) -> None:
        """Catch up with the feed."""
        log, version = self._feed.logs.seats.get(self._player), self._tally.version
        entries = log.between(self._version, version) if log else []
        fresh = [event for _, event in entries if isinstance(event, Moved)]
        seq, self._version = len(self._history) + 1, version
        for moved in fresh:
            self._view.play(moved.move, moved.shown)
        self._history += fresh
        if fresh:
            moves = [(moved.move, moved.shown) for moved in fresh]
            broadcast = Broadcast(Played(self._feed.race.id, self._player, seq, moves))
            for spectator in self.spectators:
                spectator.share(broadcast)

    def snapshot(self) -> BoardUpdate:
        race, start, status = self._feed.race, self._first_board(), self._tally.status
        return messages.board(race, self._player, start, self._view, self._history, status)
