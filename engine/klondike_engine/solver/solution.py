"""Choosing the searches that suit a game's rules, and sharing a budget between them."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from klondike_engine.game.game import Game
from klondike_engine.solver import kernel
from klondike_engine.solver.literal import LiteralSearch
from klondike_engine.solver.plan import INDEX, branch, moves_for, tidied

Verdict = Literal["winnable", "unwinnable", "unknown"]

MAX_POSITIONS = 3_000_000
"""The most positions one call keeps in memory; past that the verdict is unknown."""
SLICE = 256
"""How many nodes a search expands before the next has its turn and the time is checked."""


class Solution(Struct, frozen=True):
    verdict: Verdict
    moves: list[str] | None
    """For a winnable game, a win from the position it was in."""
    nodes: int
    """How many positions were expanded."""


def solve(
    game: Game, *, max_nodes: int | None = None, out_of_time: Callable[[], bool] | None = None
) -> Solution:
    """Decide whether ``game`` can be won from where it stands, without undo, leaving it as it is.

    The verdict is unknown once ``max_nodes`` positions have been expanded, ``out_of_time()``
    returns true, or MAX_POSITIONS are in memory. Only ``out_of_time`` can make two calls differ.
    """
    if game.won:
        return Solution("winnable", [], 0)
    searches = _searches(game)
    exact = searches[0]
    nodes = turn = 0
    while True:
        search = searches[turn % len(searches)]
        turn += 1
        if exact.win is not None:
            return Solution("winnable", _checked(game, exact), nodes)
        if any(each.win is None and not each.waiting for each in searches):
            return Solution("unwinnable", None, nodes)
        allowed = SLICE if max_nodes is None else min(SLICE, max_nodes - nodes)
        full = sum(each.stored for each in searches) >= MAX_POSITIONS
        if allowed <= 0 or full or (out_of_time is not None and out_of_time()):
            return Solution("unknown", None, nodes)
        nodes -= search.nodes
        search.run(allowed)
        nodes += search.nodes
        if search.win is not None and search is not exact:
            searches.remove(search)


def _searches(game: Game) -> list[kernel.Search | LiteralSearch]:
    """The search for the game's own rules, then any for easier rules: a loss there is a loss."""
    rules, view = game.rules, game.view
    columns, talon = game.true_piles()
    recycles = None if rules.passes is None else rules.passes - 1 - view.recycles

    def by_twins(draw: int, recycles: int | None) -> kernel.Search:
        return kernel.Search(
            [[INDEX[card] for card in column] for column in columns],
            view.face_down,
            [INDEX[card] for card in talon],
            view.drawn,
            draw,
            recycles,
            rules.take_back,
            rules.empty_column == "king",
            rules.aces_first,
        )

    open_talon = by_twins(1, None)
    if recycles is None and (rules.draw == 1 or rules.reshuffle):
        # Endless reshuffles bring each card to the top sooner or later, as draw 1 does.
        return [LiteralSearch(game), open_talon] if rules.group_limit else [open_talon]
    if rules.reshuffle and recycles:
        return [LiteralSearch(game), open_talon]
    same_talon = by_twins(rules.draw, recycles)
    return [*([LiteralSearch(game)] if rules.group_limit else []), same_talon, open_talon]


def _checked(game: Game, search: kernel.Search | LiteralSearch) -> list[str]:
    found = search.moves() if isinstance(search, LiteralSearch) else moves_for(game, search.plan())
    moves = tidied(game, found)
    replay = branch(game)
    for move in moves:
        replay.play(move)
    if not replay.won:
        raise AssertionError("the solver's line does not win")
    return [str(move) for move in moves]
