"""Proving, from seen cards alone, that a player can make no more progress."""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import cast

from klondike_engine.game.cards import Card
from klondike_engine.game.view import WASTE, View

NODE_BUDGET = 400


def is_stuck(view: View, budget: int = NODE_BUDGET) -> bool:
    """Whether no position reachable without undo shows an unseen card, turns a card or beats the
    best foundation count. A search that outgrows ``budget`` positions says no."""
    reshuffle_to_come = view.rules.reshuffle and view.may_recycle and len(view.talon) > 1
    if None in view.talon or reshuffle_to_come or view.won:
        return False
    face_down = sum(view.face_down)
    frontier, known = deque([view]), {_key(view)}
    while frontier:
        for position in _successors(frontier.popleft()):
            if sum(position.face_down) < face_down:
                return False
            if position.best_foundation > view.best_foundation:
                return False
            if (key := _key(position)) not in known:
                if len(known) >= budget:
                    return False
                known.add(key)
                frontier.append(position)
    return True


def _successors(view: View) -> Iterator[View]:
    """The positions one card move away, counting any number of draws before it as free."""
    for move in view.table_moves():
        position = view.copy()
        position.advance(move)
        yield position
    for drawn, recycles in _waste_tops(view):
        for move in view.placements(cast("Card", view.talon[drawn - 1]), WASTE):
            position = view.copy()
            position.drawn, position.recycles = drawn, recycles
            position.advance(move)
            yield position


def _waste_tops(view: View) -> Iterator[tuple[int, int]]:
    """Each size the waste can be drawn to, with the fewest recycles that get there."""
    size, draw = len(view.talon), view.rules.draw
    this_pass = [*range(view.drawn, size, draw), size]
    yield from ((drawn, view.recycles) for drawn in this_pass if drawn)
    if view.may_recycle:
        for drawn in range(draw, size, draw):
            if drawn not in this_pass:
                yield drawn, view.recycles + 1


def _key(view: View) -> Hashable:
    # The order of columns is immaterial, and face-down cards matter only by being there.
    columns = sorted(
        "".join(view.face_up(index)) + "?" * hidden for index, hidden in enumerate(view.face_down)
    )
    talon = "".join(cast("list[Card]", view.talon))
    if view.rules.passes is not None:
        return *columns, talon, view.drawn, view.recycles
    # With no pass limit, every offset on the cycle of draws leads to all the others.
    on_cycle = view.drawn % view.rules.draw == 0 or view.drawn == len(view.talon)
    return *columns, talon, 0 if on_cycle else view.drawn
