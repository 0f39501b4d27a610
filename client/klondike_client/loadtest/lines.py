"""Legal moves without end under the classic rules, for next to no CPU."""

from collections.abc import Generator, Sequence
from typing import TypeAlias

from klondike_engine import View
from klondike_engine.game.cards import DECK, PARENTS, SUITS, Card
from klondike_engine.game.moves import COLUMNS, DRAW, RESTART, TO_COLUMN, TO_FOUNDATION, UNDO, Move

Line: TypeAlias = Generator[str, Sequence[Card], None]
"""Yields a move, and is sent the cards that it showed."""

_SECOND_THOUGHTS = 40
"""One move in so many is taken back, and then made again."""
_ONTO = {
    top: [
        {
            card: TO_COLUMN[card][column]
            for card in DECK
            if (top in PARENTS[card] if top else card[0] == "K")
        }
        for column in range(COLUMNS)
    ]
    for top in (None, *DECK)
}
"""The moves onto each top card, or onto an empty column, wherever that is."""
_UP = {
    suit: [{card: TO_FOUNDATION[card]} for card in DECK if card[1] == suit] + [{}] for suit in SUITS
}
"""The move onto each foundation, at each height."""


def endless_line(view: View) -> Line:
    """Plays as a beginner would, until stuck or about to win; then restarts and repeats that.

    It never wins, since a win would end the race under its rivals.
    """
    played: list[str] = []
    idle_draws = 0
    while idle_draws <= len(view.talon) and view.foundation_count < len(DECK) - 1:
        move = None
        if not idle_draws:  # A draw changes nothing in the columns.
            openings = _openings(view)
            move = _from_columns(view, openings)
        if move is None and view.drawn:
            move = openings.get(view.talon[view.drawn - 1])
        if move is None and not view.talon:
            break
        idle_draws = 0 if move else idle_draws + 1
        move = move or DRAW
        view.play(move, (yield str(move)))
        played.append(str(move))
        if len(played) % _SECOND_THOUGHTS == 0:
            for again in str(UNDO), played[-1]:
                yield again
                played.append(again)
    del view
    played.insert(0, str(RESTART))
    while True:
        for known in played:  # noqa: UP028 (a list cannot be sent the cards shown)
            yield known


def _openings(view: View) -> dict[Card | None, Move]:
    """Where each card would go, could it be picked up. Asking the view costs twice as much."""
    openings: dict[Card | None, Move] = {}
    for target, column in enumerate(view.columns):
        openings.update(_ONTO[column[-1] if column else None][target])
    for suit, height in view.foundations.items():
        openings.update(_UP[suit][height])
    return openings


def _from_columns(view: View, openings: dict[Card | None, Move]) -> Move | None:
    """A card to its foundation, or a whole run off the cards beneath it."""
    for column, hidden in zip(view.columns, view.face_down, strict=True):
        if column:
            if (move := openings.get(column[-1])) and move.column is None:
                return move
            move = openings.get(column[hidden])
            if move and move.column is not None and (hidden or move[0] != "K"):
                return move
    return None
