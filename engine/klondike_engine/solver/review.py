"""Where a game went wrong."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from klondike_engine.game.deal import Deal
from klondike_engine.game.game import Game
from klondike_engine.game.moves import RESTART, UNDO
from klondike_engine.game.rules import Rules
from klondike_engine.solver.plan import branch
from klondike_engine.solver.solution import MAX_POSITIONS, solve

FIRST_EFFORT = 2_000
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

    # Whatever comes before a winnable position is winnable, and after a lost one is lost.
    winnable, lost = -1, len(path)
    line: list[str] = []
    effort, nodes = FIRST_EFFORT, 0
    undecided: set[int] = set()
    while lost - winnable > 1:
        if (max_nodes is not None and nodes >= max_nodes) or (out_of_time and out_of_time()):
            break
        untried = [at for at in range(winnable + 1, lost) if at not in undecided]
        if not untried:
            if effort >= MAX_POSITIONS:
                break
            effort *= 4
            undecided.clear()
            continue
        at = untried[-1] if untried[-1] == len(path) - 1 else untried[len(untried) // 2]
        allowed = effort if max_nodes is None else min(effort, max_nodes - nodes)
        solution = solve(path[at][1], max_nodes=allowed, out_of_time=out_of_time)
        nodes += solution.nodes
        if solution.moves is not None:
            winnable, line = at, solution.moves
        elif solution.verdict == "unwinnable":
            lost = at
        else:
            # Its neighbours are about as hard, so only the two ends of the gap are worth a try.
            undecided.update(set(untried) - {winnable + 1, lost - 1}, [at])

    if lost == 0:
        return Review("unwinnable_deal", None, None, [])
    if winnable == len(path) - 1:
        return Review("still_winnable", None, len(moves), line)
    if lost - winnable == 1:
        return Review("lost", path[lost][0], path[lost][0] - 1, line)
    return Review("not_determined", None, path[winnable][0] if winnable >= 0 else None, line)


def _path(deal: Deal, rules: Rules, moves: Sequence[str]) -> list[tuple[int, Game]]:
    """The positions from the deal to the last, each with the number of the move that made it."""
    game = Game(deal, rules)
    path = [(0, branch(game))]
    for number, move in enumerate(moves, 1):
        game.play(move)
        if move == UNDO:
            path.pop()
        elif move == RESTART:
            del path[1:]
        else:
            path.append((number, branch(game)))
    return path
