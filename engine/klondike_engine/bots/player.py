"""A bot at the table: it makes a plan and follows it through, a move at a time."""

from random import Random

from klondike_engine.bots.choosing import Skill, next_plan
from klondike_engine.bots.translate import Step, move_towards
from klondike_engine.game.moves import DRAW, Move
from klondike_engine.game.view import View


class Player:
    """Called with a view, answers with a move, or None to give up."""

    def __init__(self, skill: Skill, seed: int) -> None:
        self._skill = skill
        self._random = Random(seed)
        self._steps: list[Step] = []
        self._expected: View | None = None
        """Where the steps carry on from. Handed anything else, the player thinks again."""

    def __call__(self, view: View) -> Move | None:
        if not self._steps or self._expected is None or not _same_position(view, self._expected):
            self._steps = []
            steps = next_plan(view, self._skill, self._random)
            if not steps:
                return None if steps is None else DRAW
            self._steps, self._expected = steps, view.copy()
        move = move_towards(view, self._steps[0])
        if move is not DRAW:
            del self._steps[0]
        if self._steps:
            self._expected.advance(move)
        return move


def _same_position(one: View, other: View) -> bool:
    return (
        one.drawn == other.drawn
        and one.recycles == other.recycles
        and one.talon == other.talon
        and one.columns == other.columns
        and one.face_down == other.face_down
    )
