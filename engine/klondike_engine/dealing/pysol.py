"""PySolFC's numbered Klondike games, which players quote to one another."""

from collections.abc import Iterator
from random import Random

from klondike_engine.game.cards import RANKS, Card
from klondike_engine.game.moves import COLUMNS

LAST_GAME = 10**20 - 1
_FIRST_TWISTER_GAME = 32_000


def pysol_layout(number: int) -> tuple[list[list[Card]], list[Card]]:
    """The tableau and stock of a game, before its first draw."""
    if not 1 <= number <= LAST_GAME:
        raise ValueError("a PySolFC game number is 1 or more and has at most 20 digits")
    if number < _FIRST_TWISTER_GAME:
        deck = [rank + suit for rank in RANKS for suit in "CDHS"]
        picks = _congruential_picks(number)
    else:
        deck = [rank + suit for suit in "CSHD" for rank in RANKS]
        twister = Random(number)
        picks = (int(twister.random() * size) for size in range(len(deck), 1, -1))
    for last, other in zip(range(len(deck) - 1, 0, -1), picks, strict=True):
        deck[last], deck[other] = deck[other], deck[last]

    tableau: list[list[Card]] = [[] for _ in range(COLUMNS)]
    # Rows of face-down cards, each one shorter, and then the face-up row; all from the right.
    for leftmost in (*range(1, COLUMNS), 0):
        for column in reversed(tableau[leftmost:]):
            column.append(deck.pop())
    return tableau, deck[::-1]


def _congruential_picks(state: int) -> Iterator[int]:
    for size in range(52, 1, -1):
        state = (state * 214013 + 2531011) % 2**32
        yield (state >> 16 & 0x7FFF) % size
