"""A seat, as the fold of its log: the counts that anyone may see, and the judge of its moves."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from klondike_engine.game.cards import DECK
from klondike_engine.game.deal import Deal
from klondike_engine.game.dealer import FACE_DOWN_AT_START, Dealer, first_position
from klondike_engine.game.gain_search import NODE_BUDGET, proves_stuck
from klondike_engine.game.game import Game
from klondike_engine.game.moves import NOTATION, IllegalMove, MalformedMove
from klondike_engine.game.position import UNSEEN, Position
from klondike_engine.game.rules import POINTS, Rules
from klondike_engine.race.refusal import Refusal
from klondike_engine.race.seat_events import Moved, Retired, SeatEvent, Status, Taken, ending
from klondike_engine.race.seat_log import Events

_ALL_HOME: Final = len(DECK)
_ENDINGS: Final = {"won": "You have won", "stopped": "You have stopped"}


class Progress(NamedTuple):
    foundation: int
    face_down: int
    at: int
    """When it was first reached; 0 for the position dealt."""


class Tally:
    """The fold of a seat's log, as far as counts go. It needs no deal.

    ``best`` and ``ended_at`` are in counted time: the race clock less the refunds until then.
    """

    def __init__(self, rules: Rules) -> None:
        self.version = 0
        self.holder: str | None = None
        """The connection that last took the seat."""
        self.online = False
        self.left_at = 0
        self.status: Status = "playing"
        self.ended_at: int | None = None
        self.moves = 0
        self.foundation = 0
        self.face_down = FACE_DOWN_AT_START
        self.score = POINTS[rules.scoring].start
        self.best = Progress(0, FACE_DOWN_AT_START, 0)
        self.played_at = 0
        """The race clock at the last move or stop."""
        self.refunded = 0
        self.was_shown_cards = True
        """By the last move, or the deal. If not, the next move earns no refund."""

    def apply(self, event: SeatEvent, at: int) -> None:
        self.version += 1
        if isinstance(event, Moved):
            self.moves += 1
            self.score = event.score
            self.refunded += event.refund
            self.played_at, self.was_shown_cards = at, bool(event.shown)
            at -= self.refunded
            if event.foundation == self.foundation and event.face_down == self.face_down:
                return
            self.foundation, self.face_down = event.foundation, event.face_down
            if (self.foundation, -self.face_down) > (self.best.foundation, -self.best.face_down):
                self.best = Progress(self.foundation, self.face_down, at)
            if self.foundation == _ALL_HOME:
                self.status, self.ended_at = "won", at
        elif isinstance(event, Retired):
            self.status, self.played_at, self.ended_at = event.status, at, at - self.refunded
        elif isinstance(event, Taken):
            self.holder, self.online = event.holder, True
        else:
            self.online, self.left_at = False, at


def play(game: Game, move: str) -> Moved:
    return _play(game.dealer, game.view.position, move, 0)


def _play(dealer: Dealer, position: Position, move: str, refund: int) -> Moved:
    shown = dealer.play(position, move)
    return Moved(
        NOTATION[move], shown, position.foundation, position.face_down, position.score, refund
    )


class Seat:
    """Judges a seat's moves. Deciding changes it, so if the events are not stored, discard it."""

    def __init__(self, deal: Deal, rules: Rules, log: Iterable[SeatEvent] = ()) -> None:
        self._dealer = Dealer(deal, deal.stock)
        self._position = first_position(deal, rules)
        self._stuck: bool | None = None
        self.history: Events[Moved] = Events()
        self.status: Status = "playing"
        for event in log:
            if isinstance(event, Moved):
                self._dealer.play(self._position, event.move)
                self.history.append(event)
            self.status = ending(event) or self.status

    @property
    def game(self) -> Game:
        """A copy of the game as it stands, with nothing to undo."""
        game = Game(self._dealer.deal, self._position.rules.given)
        game.dealer.stock, game.view.position = self._dealer.stock, self._position.copy()
        return game

    @property
    def stuck(self) -> bool:
        """As ``Game.stuck``, until a win. The verdict is kept over moves that cannot change it."""
        if self._stuck is None and UNSEEN not in self._position.piles:
            self._stuck = proves_stuck(self._position, NODE_BUDGET)
        return self._stuck is True

    @property
    def showed_new(self) -> bool:
        return self._dealer.showed_new

    def repeat(self, seq: int, move: str) -> Moved | None:
        """The accepted move that this one is a resend of, if any."""
        if 1 <= seq <= len(self.history) and (moved := self.history[seq - 1]).move == move:
            return moved
        return None

    def move(self, seq: int, move: str, refund: int = 0) -> list[Moved | Retired]:
        if self.status != "playing":
            why = _ENDINGS.get(self.status, "You ran out of moves")
            raise Refusal("game_over", f"{why}; this game takes no more moves.")
        if seq != len(self.history) + 1:
            raise Refusal("wrong_seq", f"The next move is number {len(self.history) + 1}.")
        try:
            moved = _play(self._dealer, self._position, move, refund)
        except IllegalMove as error:
            code = "malformed_move" if isinstance(error, MalformedMove) else "illegal_move"
            raise Refusal(code, str(error)) from None
        if self._stuck is not None and not self._verdict_outlasts(move, self._stuck):
            self._stuck = None
        self.history.append(moved)
        if moved.foundation == _ALL_HOME:
            self.status = "won"
        elif not self._position.rules.undo and self.stuck:
            self.status = "stuck"
            return [moved, Retired("stuck")]
        return [moved]

    def stop(self) -> list[Moved | Retired]:
        """Stopping twice, or after the game is over, is harmless."""
        if self.status != "playing":
            return []
        self.status = "stopped"
        return [Retired("stopped")]

    def _verdict_outlasts(self, move: str, stuck: bool) -> bool:
        """Every position that a dead one leads to is dead, and any that leads to a live one lives.
        Neither is known across a reshuffle."""
        rules = self._position.rules
        if move == "D":
            # Single draws without a limit go round in a circle.
            return not rules.reshuffle and (stuck or (rules.draw == 1 and not rules.passes))
        if move in ("U", "R"):
            return not rules.reshuffle and not stuck
        return stuck
