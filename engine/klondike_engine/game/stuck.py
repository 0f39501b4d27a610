"""Proving, from seen cards alone, that a player can make no more progress."""

from klondike_engine.game.cards import DECK, SUITS
from klondike_engine.game.kernel import BETWEEN, FACE_DOWN, Prover
from klondike_engine.game.view import View

NODE_BUDGET = 400
_NUMBERS: dict[str | None, int] = {card: number for number, card in enumerate(DECK)}


def is_stuck(view: View, budget: int = NODE_BUDGET) -> bool:
    """Whether no position reachable without undo shows an unseen card, turns a card or beats the
    best foundation count. A search that outgrows ``budget`` positions says no."""
    if not all(view.talon):
        return False
    piles = [_NUMBERS[card] for card in view.talon]
    for column, hidden in zip(view.columns, view.face_down, strict=True):
        piles += [BETWEEN, *[FACE_DOWN] * hidden, *map(_NUMBERS.__getitem__, column[hidden:])]
    for suit, ace in zip(SUITS, range(0, len(DECK), 13), strict=True):
        piles += [BETWEEN, *range(ace, ace + view.foundations[suit])]
    prover = Prover(view.rules, budget)
    return prover.is_stuck(bytes(piles), view.drawn, view.recycles, view.best_foundation)
