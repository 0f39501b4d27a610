"""Where a game went wrong."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from klondike_engine.game.deal import Deal
from klondike_engine.game.game import Game
from klondike_engine.game.moves import RESTART, UNDO, Move
from klondike_engine.game.rules import Rules
from klondike_engine.solver.solution import MAX_POSITIONS, Budget, decide, presentable

_FIRST_EFFORT = 2_000
"""The nodes each position gets at first. Those left undecided get four times more each round."""


class Review(Struct, frozen=True):
    verdict: Literal["won", "still_winnable", "lost", "unwinnable_deal", "not_determined"]
    losing_move: int | None
    """Counting from 1, the move before which the game could be won and after which it could not."""
    from_move: int | None
    """How many of the moves lead to the position that ``line`` starts from."""
    line: list[str]
    """A win from the latest position that is proved to have one; empty if there is none."""


def review(
    deal: Deal,
    rules: Rules,
    moves: Sequence[str],
    *,
    max_nodes: int | None = None,
    out_of_time: Callable[[], bool] | None = None,
) -> Review:
    """Judge the line that ``moves`` end on: a move that was undone or restarted is not blamed.

    The budget is for the whole review. Raises IllegalMove if the moves cannot be played.
    """
    path = _path(deal, rules, moves)
    if path[-1][1].won:
        return Review("won", None, None, [])

    budget = Budget(max_nodes, out_of_time)
    winnable, lost, found = _bounds([position for _, position in path], budget)
    line = presentable(path[winnable][1], found, budget) if found else []
    if lost == 0:
        return Review("unwinnable_deal", None, None, [])
    if winnable == len(path) - 1:
        return Review("still_winnable", None, len(moves), line)
    if lost - winnable == 1:
        return Review("lost", path[lost][0], path[lost][0] - 1, line)
    return Review("not_determined", None, path[winnable][0] if winnable >= 0 else None, line)


def _bounds(positions: list[Game], budget: Budget) -> tuple[int, int, list[Move]]:
    """The last position proved winnable (or -1), the first proved lost, and a win from the former.

    Whatever comes before a winnable position is winnable, so the search can bisect.
    """
    winnable, lost = -1, len(positions)
    line: list[Move] = []
    effort = _FIRST_EFFORT
    undecided: set[int] = set()
    while lost - winnable > 1 and effort < 4 * MAX_POSITIONS and budget.allows(1):
        hard = [at for at in undecided if winnable < at < lost]
        # Between two hard positions lie more of the same: narrow the gap from its ends instead.
        gaps = [(max(hard), lost), (winnable, min(hard))] if hard else [(winnable, lost)]
        at = next(((low + high) // 2 for low, high in gaps if high - low > 1), None)
        if at is None:
            effort *= 4
            undecided.clear()
            continue
        verdict, moves = decide(positions[at], budget, effort)
        if verdict == "winnable":
            winnable, line = at, moves
        elif verdict == "unwinnable":
            lost = at
        else:
            undecided.add(at)
    return winnable, lost, line


def _path(deal: Deal, rules: Rules, moves: Sequence[str]) -> list[tuple[int, Game]]:
    """The positions from the deal to the last, each with the number of the move that made it."""
    game = Game(deal, rules)
    path = [(0, game.copy())]
    for number, move in enumerate(moves, 1):
        game.play(move)
        if move == UNDO:
            path.pop()
        elif move == RESTART:
            del path[1:]
        else:
            path.append((number, game.copy()))
    return path
