"""A seat's events as they are kept in memory, where a server holds every move of its races.

As objects, a move and its time take about 150 bytes. Here each is one 64-bit number. The numbers
are never stored or sent.
"""

from array import array
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final, Generic, TypeVar, cast

from klondike_engine.game.cards import DECK, Card
from klondike_engine.game.dealer import FACE_DOWN_AT_START
from klondike_engine.game.moves import NOTATION
from klondike_engine.race.headway import headway
from klondike_engine.race.seat_events import Moved, SeatEvent

if TYPE_CHECKING:
    from mypy_extensions import i64

E = TypeVar("E", bound=SeatEvent)

_MOVES: Final[list[str]] = list(NOTATION)
_MOVE_NUMBERS: Final[dict[str, int]] = {move: number for number, move in enumerate(_MOVES)}
_CARD_NUMBERS: Final[dict[str, int]] = {card: number for number, card in enumerate(DECK, 1)}
"""From 1, so that 0 is no card."""
# A number's digits, from the least: the move, the two counts, the score, the refund, then each
# card shown.
_MOVE_BASE: Final = 512
_BASE: Final = 64
_SCORE_BASE: Final = 2**14
_REFUND_BASE: Final = 512
_MOST_SHOWN: Final = 3


def _number(moved: Moved) -> int:
    """Negative if the move does not fit in one."""
    move = _MOVE_NUMBERS.get(moved.move, -1)
    shown: tuple[Card, ...] = moved.shown
    foundation: int = moved.foundation
    face_down: int = moved.face_down
    score: int = moved.score + _SCORE_BASE // 2
    refund: int = moved.refund
    if move < 0 or len(shown) > _MOST_SHOWN or not 0 <= refund < _REFUND_BASE:
        return -1
    if not (0 <= foundation < _BASE and 0 <= face_down < _BASE and 0 <= score < _SCORE_BASE):
        return -1
    cards: i64 = 0
    for card in shown:
        if not (digit := _CARD_NUMBERS.get(card, 0)):
            return -1
        cards = cards * _BASE + digit
    number: i64 = (cards * _REFUND_BASE + refund) * _SCORE_BASE + score
    return ((number * _BASE + face_down) * _BASE + foundation) * _MOVE_BASE + move


def _moved(number: int) -> Moved:
    number, move = number // _MOVE_BASE, number % _MOVE_BASE
    number, foundation = number // _BASE, number % _BASE
    number, face_down = number // _BASE, number % _BASE
    number, score = number // _SCORE_BASE, number % _SCORE_BASE - _SCORE_BASE // 2
    cards, refund = number // _REFUND_BASE, number % _REFUND_BASE
    shown: list[Card] = []
    while cards:
        shown.insert(0, DECK[cards % _BASE - 1])
        cards //= _BASE
    return Moved(_MOVES[move], tuple(shown), foundation, face_down, score, refund)


class Events(Generic[E]):
    """A list that only grows. What comes out of it is equal to what went in."""

    def __init__(self) -> None:
        self._numbers = array("q")
        """A negative one is the complement of a place in ``_whole``."""
        self._whole: list[E] = []
        """The events that are not moves, and any move that fits no number."""

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> E:
        number: int = self._numbers[index]
        return self._whole[~number] if number < 0 else cast("E", _moved(number))

    def __iter__(self) -> Iterator[E]:
        return iter([self[index] for index in range(len(self))])

    def counts_after(self, index: int) -> tuple[int, int, int]:
        """Cards home, cards face down and the refund; all negative if that event is not a move.

        It costs far less than the event itself.
        """
        number: int = self._numbers[index]
        if number >= 0:
            number //= _MOVE_BASE
            refund = number // (_BASE * _BASE * _SCORE_BASE) % _REFUND_BASE
            return number % _BASE, number // _BASE % _BASE, refund
        event = self._whole[~number]
        if isinstance(event, Moved):
            return event.foundation, event.face_down, event.refund
        return -1, -1, -1

    def append(self, event: E) -> None:
        number = _number(event) if isinstance(event, Moved) else -1
        if number < 0:
            number = ~len(self._whole)
            self._whole.append(event)
        self._numbers.append(number)


class SeatLog:
    """A seat's events, each with its time on the race clock."""

    def __init__(self) -> None:
        self.events: Events[SeatEvent] = Events()
        self._times = array("q")

    def __len__(self) -> int:
        return len(self._times)

    def __getitem__(self, index: int) -> tuple[int, SeatEvent]:
        return self._times[index], self.events[index]

    def __iter__(self) -> Iterator[tuple[int, SeatEvent]]:
        return iter(self.between(0, len(self)))

    def between(self, start: int, stop: int) -> list[tuple[int, SeatEvent]]:
        return [self[index] for index in range(start, stop)]

    def climb(self, stop: int) -> list[tuple[int, int, int, int]]:
        """Among the first ``stop`` events, each move that changed the cards home or face down: its
        time, the refunds until then, and the cards home and the headway after it."""
        changes: list[tuple[int, int, int, int]] = []
        last_home, last_face_down, moves, refunded = 0, FACE_DOWN_AT_START, 0, 0
        for index in range(stop):
            home, face_down, refund = self.events.counts_after(index)
            if home < 0:
                continue
            moves, refunded = moves + 1, refunded + refund
            if home != last_home or face_down != last_face_down:
                changes.append(
                    (self._times[index], refunded, home, headway(home, face_down, moves))
                )
                last_home, last_face_down = home, face_down
        return changes

    def append(self, at: int, event: SeatEvent) -> None:
        self._times.append(at)
        self.events.append(event)

    def extend(self, entries: Iterable[tuple[int, SeatEvent]]) -> None:
        for at, event in entries:
            self.append(at, event)
