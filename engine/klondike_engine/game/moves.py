"""The one notation for moves, and the two ways a move can be wrong."""

from __future__ import annotations

from klondike_engine.game.cards import DECK, Card

COLUMNS = 7


class IllegalMove(ValueError):
    """The rules do not allow this move here. The message says why."""


class MalformedMove(IllegalMove):
    """The text is not a move in any position."""


class Move(str):
    """A move, equal to its notation: ``D``, ``U``, ``R``, ``7H>T3`` or ``AS>F``."""

    __slots__ = ("card", "column")

    card: Card | None
    """The card that moves, with all that lies on it; None for a draw, undo or restart."""
    column: int | None
    """The index (0 to 6) of the column it goes to; None for any other move."""

    def __new__(cls, notation: str) -> Move:
        return parse_move(notation)

    def __repr__(self) -> str:
        return f"Move({str(self)!r})"

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (str(self),)


_MOVES: dict[str, Move] = {}


def parse_move(notation: str) -> Move:
    """``Move(notation)``, without the cost of calling a class."""
    try:
        return _MOVES[notation]
    except (KeyError, TypeError):
        raise MalformedMove(
            f"{notation!r:.40} is not a move; write D, U, R, or a card and where it goes,"
            " like 7H>T3 or AS>F."
        ) from None


def _define(notation: str, card: Card | None = None, column: int | None = None) -> Move:
    move = str.__new__(Move, notation)
    move.card, move.column = card, column
    _MOVES[notation] = move
    return move


DRAW = _define("D")
UNDO = _define("U")
RESTART = _define("R")
TO_FOUNDATION: dict[Card, Move] = {card: _define(f"{card}>F", card) for card in DECK}
TO_COLUMN: dict[Card, tuple[Move, ...]] = {
    card: tuple(_define(f"{card}>T{index + 1}", card, index) for index in range(COLUMNS))
    for card in DECK
}
NOTATION: dict[str, str] = {notation: notation for notation in _MOVES}
"""One plain string for each move, for those who keep many."""
