"""The player's hand. Keys, clicks and drags all come here, and leave as moves."""

from klondike_client.tui.choices import best_move, is_turning, move_to, ready_to_go_up, refusal
from klondike_client.tui.piles import COLUMNS, FOUNDATIONS, STOCK, WASTE, Pile, Spot, liftable
from klondike_engine import IllegalMove, Move, View
from klondike_engine.game.cards import Card
from klondike_engine.game.moves import DRAW, TO_FOUNDATION


class StillTurning(Exception):
    """The gesture needs a card that the server has yet to name. Nothing has changed."""


class Hand:
    """Each gesture gives the moves that it makes, or raises IllegalMove with the reason."""

    def __init__(self) -> None:
        self.held: Spot | None = None
        self._any_depth = False
        """Whether the destination decides how much of the held run moves."""

    def hold(self, spot: Spot | None) -> list[Move]:
        self.held, self._any_depth = spot, False
        return []

    def press(self, view: View, pile: Pile) -> list[Move]:
        """A pile's key: once picks it up, another pile's puts it there, its own sends it on."""
        if pile == STOCK:
            return _legal(view, DRAW)
        if self.held is None or (pile == WASTE != self.held.pile):
            self.held, self._any_depth = Spot(pile, len(_cards(view, pile)) - 1), True
            return []
        if pile != self.held.pile:
            return self.place(view, pile)
        if not self._any_depth:
            return self.send_on(view, self.held)
        # The top card goes up if it can; otherwise the longest run that has somewhere to go.
        moves = [best_move(view, Spot(pile, depth)) for depth in range(self.held.depth + 1)]
        if moves[0] is not None and moves[0].column is None:
            return [moves[0]]
        return [move for move in moves if move][-1:] or self.send_on(view, self.held)

    def shift(self, view: View, step: int) -> list[Move]:
        """Hold more of a column, or with a negative step less."""
        if self.held and 0 <= self.held.depth + step < len(liftable(view, self.held.pile)):
            self.hold(Spot(self.held.pile, self.held.depth + step))
        return []

    def place(self, view: View, pile: Pile) -> list[Move]:
        if self.held is None:
            return []
        if pile in COLUMNS and is_turning(view, pile):
            raise StillTurning
        moves = self._moves_to(view, pile)
        fitting = [move for move in moves if not refusal(view, move)]
        return fitting[:1] or _legal(view, moves[0 if pile in COLUMNS else -1])

    def takers(self, view: View) -> set[Pile]:
        """The piles that would take what is held."""
        return {
            pile if move.column is not None else f"F{move[1]}"
            for pile in (*COLUMNS, FOUNDATIONS[0])
            for move in self._moves_to(view, pile)
            if not refusal(view, move)
        }

    def build(self, view: View) -> list[Move]:
        """To a foundation: the card held, or else any that can go."""
        if self.held is not None:
            return self.place(view, FOUNDATIONS[0])
        if cards := ready_to_go_up(view):
            return [TO_FOUNDATION[cards[0]]]
        if any(is_turning(view, pile) for pile in (WASTE, *COLUMNS)):
            raise StillTurning
        raise IllegalMove("No card can go up.")

    def send_up(self, view: View, spot: Spot) -> list[Move]:
        return _legal(view, TO_FOUNDATION[_card(view, spot)])

    def send_on(self, view: View, spot: Spot) -> list[Move]:
        """To its best place."""
        card = _card(view, spot)
        if move := best_move(view, spot):
            return [move]
        if any(is_turning(view, pile) for pile in COLUMNS):
            raise StillTurning
        raise IllegalMove(f"{card} has nowhere to go.")

    def _moves_to(self, view: View, pile: Pile) -> list[Move]:
        """Longest run first."""
        if self.held is None:
            return []
        cards = liftable(view, self.held.pile)[: self.held.depth + 1]
        heads = reversed(cards) if self._any_depth else cards[-1:]
        return [move_to(card, pile) for card in heads if card]


def _cards(view: View, pile: Pile) -> list[Card]:
    if is_turning(view, pile):
        raise StillTurning
    if not (cards := liftable(view, pile)):
        raise IllegalMove("That pile is empty.")
    return [card for card in cards if card]


def _card(view: View, spot: Spot) -> Card:
    if spot.depth >= len(cards := _cards(view, spot.pile)):
        raise IllegalMove("That card is not face up.")
    return cards[spot.depth]


def _legal(view: View, move: Move) -> list[Move]:
    if reason := refusal(view, move):
        raise IllegalMove(reason)
    return [move]
