"""Deals arranged for one situation each."""

from klondike_engine.game.cards import DECK


def arranged(*columns, stock="", draw=1, passes=None):
    """A deal whose columns end with these cards and whose stock begins with those."""
    tops = [column.split() for column in columns]
    named = {*stock.split(), *(card for top in tops for card in top)}
    rest = iter(sorted(set(DECK) - named))
    tableau = [[next(rest) for _ in range(n + 1 - len(top))] + top for n, top in enumerate(tops)]
    return {"tableau": tableau, "stock": [*stock.split(), *rest], "draw": draw, "passes": passes}


OPEN = arranged("KD", "2S AS", "7H", "8S", "8C", "JC", "4D", stock="TH 5C 9S")
"""The ace of spades lies on its two, the seven has two homes, and the first draw fits the jack."""

DEAD_END = arranged("2S", "2C", "2H", "2D", "AS AC AH AD KS", "QS QC QH QD KC", "KH")
"""No card can ever move."""

_DOWNWARDS = [rank + suit for rank in "KQJT98765432A" for suit in "CDHS"]
NEARLY_SORTED = {
    "tableau": [_DOWNWARDS[24 + n * (n + 1) // 2 :][: n + 1] for n in range(7)],
    "stock": _DOWNWARDS[:24][::-1],
    "draw": 1,
    "passes": None,
}
"""Every card can go straight up: the columns from the right, then the stock."""
COLUMNS_UP = [f"{card}>F" for card in _DOWNWARDS[24:][::-1]]
