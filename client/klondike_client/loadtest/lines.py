"""Legal moves without end, for next to no CPU."""

from collections.abc import Generator, Sequence
from typing import TypeAlias

from klondike_engine import View
from klondike_engine.game.cards import DECK, Card
from klondike_engine.game.moves import DRAW, RESTART, UNDO, Move
from klondike_engine.game.view import WASTE

Line: TypeAlias = Generator[str, Sequence[Card], None]
"""Yields a move, and is sent the cards that it showed."""

_SECOND_THOUGHTS = 40
"""One move in so many is taken back, and then made again."""


def endless_line(view: View) -> Line:
    """Plays as a beginner would, until stuck or about to win; then restarts and repeats that.

    It never wins, since a win would end the race under its rivals.
    """
    played: list[str] = []
    idle_draws, table_changed = 0, True
    while idle_draws <= len(view.talon) and view.foundation_count < len(DECK) - 1:
        # A draw changes nothing in the columns, so they need no second look.
        move = (_from_columns(view) if table_changed else None) or _from_waste(view)
        if move is None and not view.talon:
            break
        table_changed = move is not None
        idle_draws = 0 if table_changed else idle_draws + 1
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


def _from_columns(view: View) -> Move | None:
    """A card to its foundation, or a whole run off the cards beneath it."""
    for source, hidden in enumerate(view.face_down):
        if run := view.face_up(source):
            moves = view.placements(run[-1], source)
            if moves and moves[0].column is None:
                return moves[0]
            if len(run) > 1:
                moves = view.placements(run[0], source, len(run))
            if moves and (hidden or run[0][0] != "K"):
                return moves[0]
    return None


def _from_waste(view: View) -> Move | None:
    card = view.talon[view.drawn - 1] if view.drawn else None
    return next(iter(view.placements(card, WASTE)), None) if card else None
