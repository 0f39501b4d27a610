"""One good move for a person.

A hint remembers nothing, so it cannot hold to a plan as a bot does, and two plans could each undo
the other's first move for ever. So the best plan is followed only if its first step is a gain that
no hint takes back. Otherwise the hint starts on the shortest way to a gain, and each such step
leaves a shorter way for the next hint to find.
"""

from random import Random

from klondike_engine.bots.choosing import Skill, next_plan
from klondike_engine.bots.kernel import HOME, Position, Search, Table, count
from klondike_engine.bots.translate import Step, move_towards, read, steps_to
from klondike_engine.game.moves import DRAW, Move
from klondike_engine.game.view import View

_SKILL = Skill(breadth=200)


def hint(view: View) -> Move | None:
    """A move towards a new card or more cards home; None if a short search finds no such way."""
    steps = next_plan(view, _SKILL, Random(0))
    table, start = read(view)
    if steps and not _is_gain(view, table, start, steps[0]):
        steps = _shortest_way_to_gain(view, table, start)
    if steps is None:
        return None
    return move_towards(view, steps[0]) if steps else DRAW


def _is_gain(view: View, table: Table, start: Position, step: Step) -> bool:
    card, onto = step
    if card & (start.talon | start.heads) or table.settled(start) is not start:
        return True
    return onto == HOME and view.foundation_count == view.best_foundation


def _shortest_way_to_gain(view: View, table: Table, start: Position) -> list[Step] | None:
    search = Search(table, _SKILL.breadth, True)
    if turning := search.turning(start, 0):
        return steps_to(turning[0])
    for at in search.passed:
        if at.size < start.size or count(at.home) > view.best_foundation:
            return steps_to(at)
    return [] if start.unseen else None
