"""The places on the table, and the cards that can be seen in them."""

from typing import NamedTuple, TypeAlias

from klondike_client.errors import Unreachable
from klondike_engine import View
from klondike_engine.game.cards import DECK, RANK, RANKS, Card, card_of

Pile: TypeAlias = str

STOCK = "stock"
WASTE = "waste"
COLUMNS = tuple(f"T{number}" for number in range(1, 8))
FOUNDATIONS = ("FS", "FH", "FC", "FD")
PILE_KEYS = dict(zip((STOCK, WASTE, *COLUMNS, *FOUNDATIONS), "dw1234567890-", strict=True))


class Spot(NamedTuple):
    """A card, with all that lies on it."""

    pile: Pile
    depth: int = 0
    """How many cards lie on it."""


def liftable(view: View, pile: Pile) -> list[Card | None]:
    """What could be picked up, top card first. None is a card that the server has yet to name."""
    if pile in COLUMNS:
        return [*reversed(view.face_up(COLUMNS.index(pile)))]
    if pile in FOUNDATIONS and (height := view.foundations[pile[1]]):
        return [card_of(height, pile[1])]
    return [*view.waste[-1:]] if pile == WASTE else []


def spot_of(view: View, card: Card) -> Spot | None:
    for pile in PILE_KEYS:
        if card in (cards := liftable(view, pile)):
            return Spot(pile, cards.index(card))
    return None


def checked(view: View) -> View:
    """The protocol's types let a server send any text as a card, and any number of columns."""
    cards = [*view.talon, *(card for column in view.columns for card in column)]
    if (
        len(view.columns) != len(COLUMNS)
        or len(cards) > len(DECK)
        or not all(card is None or card in RANK for card in cards)
        or not all(0 <= height <= len(RANKS) for height in view.foundations.values())
    ):
        raise Unreachable("bad_answer", "The server sent a board that is not one of Klondike.")
    return view
