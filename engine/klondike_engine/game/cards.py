"""Cards are two-letter strings, rank then suit: ``AS``, ``TD``, ``7H``."""

from typing import TypeAlias

Card: TypeAlias = str

RANKS = "A23456789TJQK"
SUITS = "CDHS"
RED_SUITS = "DH"

DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
RANK: dict[Card, int] = {card: RANKS.index(card[0]) + 1 for card in DECK}
"""Ace is 1, king is 13."""


def is_red(card: Card) -> bool:
    return card[1] in RED_SUITS


def card_of(rank: int, suit: str) -> Card:
    return DECK[SUITS.index(suit) * 13 + rank - 1]


PARENTS: dict[Card, tuple[Card, ...]] = {
    card: tuple(
        other for other in DECK if RANK[other] == RANK[card] + 1 and is_red(other) != is_red(card)
    )
    for card in DECK
}
"""The cards that each card may lie on in a column."""
