"""What lies face up at one instant."""

from msgspec import Struct

from klondike_engine.game.cards import Card


class Board(Struct, frozen=True):
    """The table as anyone standing behind the player would see it."""

    tableau: list[list[Card | None]]
    """Seven columns, bottom card first, with None for a face-down card."""
    waste: list[Card]
    """Top card last."""
    stock: int
    """How many cards are left to draw."""
    foundations: dict[str, int]
    """Heights by suit letter."""
