"""Proving, from seen cards alone, that a player can make no more progress."""

from klondike_engine.game.kernel import Search
from klondike_engine.game.view import View

NODE_BUDGET = 400


def is_stuck(view: View, budget: int = NODE_BUDGET) -> bool:
    """Whether no position reachable without undo shows an unseen card, turns a card or beats the
    best foundation count. A search that outgrows ``budget`` positions says no."""
    rules, talon = view.rules, view.talon
    if not all(talon) or (rules.reshuffle and view.may_recycle and len(talon) > 1):
        return False
    search = Search(
        rules.draw,
        rules.passes or 0,
        rules.take_back,
        rules.empty_column == "any",
        rules.group_limit,
        rules.aces_first,
    )
    return search.is_stuck(
        view.columns,
        view.face_down,
        talon,
        view.foundations,
        view.drawn,
        view.recycles,
        view.best_foundation,
        budget,
    )
