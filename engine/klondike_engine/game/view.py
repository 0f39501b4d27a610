"""A game as its player knows it, and the rules that act on it.

A view never holds a card its player has not seen: such a card is None until it is turned up.
So whatever is worked out from a view (a refusal, a hint, a bot's move) cannot leak the deal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from klondike_engine.game.board import Board
from klondike_engine.game.cards import DECK, PARENTS, RANK, RANKS, SUITS, Card, card_of, is_red
from klondike_engine.game.moves import (
    DRAW,
    RESTART,
    TO_COLUMN,
    TO_FOUNDATION,
    UNDO,
    IllegalMove,
    Move,
    parse_move,
)
from klondike_engine.game.rules import Rules
from klondike_engine.game.scoring import POINTS, recycle_points

Pile = list[Card | None]

# Where a card comes from: a column's index, or one of these.
WASTE = -1
FOUNDATION = -2


class Turned(Struct, gc=False):
    """The places that a move turned face up: ``pile[start:stop]``."""

    source: int
    pile: Pile
    start: int
    stop: int


class _Step(Struct, gc=False):
    """What it takes to undo a move."""

    move: Move
    source: int
    cards: int
    turned: bool
    score: int
    talon: Pile | None = None
    """The order before a reshuffle."""


class View:
    """Follows a game from its first board, given each move and the cards it showed."""

    __slots__ = (
        "_steps",
        "best_foundation",
        "columns",
        "drawn",
        "face_down",
        "foundations",
        "recycles",
        "rules",
        "score",
        "talon",
    )

    def __init__(self, start: Board, rules: Rules) -> None:
        self.rules = rules
        self.columns: list[Pile] = [list(column) for column in start.tableau]
        """Bottom card first. A card seen and then undone is face down but no longer None."""
        self.face_down = [column.count(None) for column in start.tableau]
        """How many cards at the bottom of each column are face down."""
        self.talon: Pile = [*start.waste, *[None] * start.stock]
        """The waste, bottom first, followed by the stock, first drawn first."""
        self.drawn = len(start.waste)
        """How many cards of the talon are the waste."""
        self.foundations = {suit: start.foundations[suit] for suit in SUITS}
        self.recycles = 0
        self.score = POINTS[rules.scoring].start
        self.best_foundation = self.foundation_count
        self._steps: list[_Step] = []

    def copy(self) -> View:
        """The same position and knowledge, with nothing to undo."""
        twin = View.__new__(View)
        twin.rules = self.rules
        twin.columns = [column.copy() for column in self.columns]
        twin.face_down = self.face_down.copy()
        twin.talon = self.talon.copy()
        twin.drawn = self.drawn
        twin.foundations = self.foundations.copy()
        twin.recycles = self.recycles
        twin.score = self.score
        twin.best_foundation = self.best_foundation
        twin._steps = []
        return twin

    @property
    def foundation_count(self) -> int:
        return sum(self.foundations.values())

    @property
    def won(self) -> bool:
        return sum(self.foundations.values()) == len(DECK)

    @property
    def waste(self) -> list[Card]:
        """Top card last."""
        return cast("list[Card]", self.talon[: self.drawn])

    @property
    def stock(self) -> Pile:
        """First drawn first, with None where the player cannot know the card."""
        return self.talon[self.drawn :]

    @property
    def may_recycle(self) -> bool:
        """Whether the pass limit allows the waste to be turned over once more."""
        return self.rules.passes is None or self.recycles + 1 < self.rules.passes

    def face_up(self, column: int) -> list[Card]:
        return cast("list[Card]", self.columns[column][self.face_down[column] :])

    def board(self) -> Board:
        return Board(
            tableau=[
                [*[None] * hidden, *self.face_up(index)]
                for index, hidden in enumerate(self.face_down)
            ],
            waste=self.waste,
            stock=len(self.talon) - self.drawn,
            foundations=self.foundations.copy(),
        )

    def legal_moves(self) -> list[Move]:
        """Every legal draw and card move. Undo and restart are not listed."""
        moves = list(self.table_moves())
        if self.drawn:
            moves += self.placements(self.talon[self.drawn - 1], WASTE)
        if self.drawn < len(self.talon) or (self.talon and self.may_recycle):
            moves.append(DRAW)
        return moves

    def table_moves(self) -> Iterator[Move]:
        """The legal moves of cards in the columns and on the foundations."""
        if self.won:
            return
        for source in range(len(self.columns)):
            run = self.face_up(source)
            for place, card in enumerate(run):
                yield from self.placements(card, source, len(run) - place)
        if self.rules.take_back:
            for suit, height in self.foundations.items():
                if height:
                    yield from self.placements(card_of(height, suit), FOUNDATION)

    def placements(self, card: Card | None, source: int, cards: int = 1) -> list[Move]:
        """Where ``card`` could go from ``source``, as the first of a run of ``cards``.

        A card that a trial move turned up is None, and is not known to go anywhere.
        """
        if card is None:
            return []
        moves = []
        if cards == 1 and self._fits_foundation(card):
            moves.append(TO_FOUNDATION[card])
        parents, opens = PARENTS[card], self._opens_column(card)
        for target, column in enumerate(self.columns):
            fits = column[-1] in parents if column else opens
            if fits and target != source and self._has_room(cards, target):
                moves.append(TO_COLUMN[card][target])
        return moves

    def play(self, move: str, shown: Sequence[Card] = ()) -> None:
        """Make a move and learn the cards it turned up."""
        turned = self.advance(parse_move(move))
        if turned is not None and shown:
            turned.pile[turned.start : turned.stop] = shown

    def advance(self, move: Move) -> Turned | None:
        """Make a move, or raise IllegalMove and change nothing.

        A place it turns up stays None, if unseen, for the caller to fill.
        """
        if move.card is not None:
            return self._move_cards(move, move.card)
        if move is DRAW:
            return self._draw()
        if not self.rules.undo:
            raise IllegalMove("These rules allow no undo or restart.")
        if move is UNDO:
            if not self._steps:
                raise IllegalMove("There is no move to undo.")
            self._undo()
        while move is RESTART and self._steps:
            self._undo()
        return None

    def _draw(self) -> Turned | None:
        if self.drawn < len(self.talon):
            start = self.drawn
            self.drawn = min(start + self.rules.draw, len(self.talon))
            self._steps.append(_Step(DRAW, WASTE, self.drawn - start, True, self.score))
            return Turned(WASTE, self.talon, start, self.drawn)
        if not self.talon:
            raise IllegalMove("The stock and the waste are both empty.")
        if not self.may_recycle:
            raise IllegalMove("The stock is empty and no passes are left.")
        self._steps.append(
            _Step(DRAW, WASTE, 0, False, self.score, self.talon if self.rules.reshuffle else None)
        )
        if self.rules.reshuffle:
            self.talon = [None] * self.drawn if self.drawn > 1 else self.talon.copy()
        self.drawn = 0
        self.recycles += 1
        self.score += recycle_points(self.rules, self.recycles)
        return None

    def _move_cards(self, move: Move, card: Card) -> Turned | None:
        source, cards = self._find(card)
        if move.column is None:
            self._check_foundation(card, source, cards)
        else:
            self._check_column(card, source, cards, move.column)

        points, before = POINTS[self.rules.scoring], self.score
        run = self._take(source, card, cards)
        self._put(card, run, FOUNDATION if move.column is None else move.column)
        if move.column is None:
            self.score += points.to_foundation
            self.best_foundation = max(self.best_foundation, self.foundation_count)
        elif source == WASTE:
            self.score += points.waste_to_tableau
        elif source == FOUNDATION:
            self.score += points.taken_back

        turned = None
        if source >= 0 and 0 < (size := len(self.columns[source])) == self.face_down[source]:
            self.face_down[source] -= 1
            self.score += points.card_turned
            turned = Turned(source, self.columns[source], size - 1, size)
        self._steps.append(_Step(move, source, cards, turned is not None, before))
        return turned

    def _undo(self) -> None:
        step = self._steps.pop()
        self.score = step.score
        card, target = step.move.card, step.move.column
        if card is not None:
            if step.turned:
                self.face_down[step.source] += 1
            run = self._take(FOUNDATION if target is None else target, card, step.cards)
            self._put(card, run, step.source)
        elif step.turned:
            self.drawn -= step.cards
        else:
            self.talon = step.talon or self.talon
            self.drawn = len(self.talon)
            self.recycles -= 1

    def _take(self, source: int, card: Card, cards: int) -> Pile:
        if source == WASTE:
            self.drawn -= 1
            del self.talon[self.drawn]
        elif source == FOUNDATION:
            self.foundations[card[1]] -= 1
        else:
            run = self.columns[source][-cards:]
            del self.columns[source][-cards:]
            return run
        return [card]

    def _put(self, card: Card, run: Pile, target: int) -> None:
        if target == WASTE:
            self.talon.insert(self.drawn, card)
            self.drawn += 1
        elif target == FOUNDATION:
            self.foundations[card[1]] += 1
        else:
            self.columns[target] += run

    def _find(self, card: Card) -> tuple[int, int]:
        """Where a card that could be picked up lies, and the length of the run it heads."""
        if self.drawn and self.talon[self.drawn - 1] == card:
            return WASTE, 1
        for source, column in enumerate(self.columns):
            if card in column and (place := column.index(card)) >= self.face_down[source]:
                return source, len(column) - place
        height = self.foundations[card[1]]
        if RANK[card] == height:
            return FOUNDATION, 1
        if RANK[card] < height:
            raise IllegalMove(f"{card} is under other cards on its foundation.")
        if card in self.waste:
            raise IllegalMove(f"{card} is not the top card of the waste.")
        raise IllegalMove("That card is not face up.")

    def _fits_foundation(self, card: Card) -> bool:
        height = self.foundations[card[1]]
        return RANK[card] == height + 1 and not (
            height and self.rules.aces_first and 0 in self.foundations.values()
        )

    def _opens_column(self, card: Card) -> bool:
        return card[0] == "K" or self.rules.empty_column == "any"

    def _has_room(self, cards: int, target: int) -> bool:
        if cards == 1 or not self.rules.group_limit:
            return True
        spare = sum(not column for index, column in enumerate(self.columns) if index != target)
        return spare >= cards - 1

    def _check_foundation(self, card: Card, source: int, cards: int) -> None:
        if source == FOUNDATION:
            raise IllegalMove(f"{card} is already on its foundation.")
        if cards > 1:
            raise IllegalMove(f"{card} is covered; a foundation takes one card at a time.")
        if not self._fits_foundation(card):
            wanted = card_of(self.foundations[card[1]] + 1, card[1])
            if wanted != card:
                raise IllegalMove(f"That foundation needs {wanted} next, not {card}.")
            raise IllegalMove("All four aces must be up before a foundation is built on.")

    def _check_column(self, card: Card, source: int, cards: int, target: int) -> None:
        if source == FOUNDATION and not self.rules.take_back:
            raise IllegalMove("These rules allow no card back from a foundation.")
        if source == FOUNDATION and self.won:
            raise IllegalMove("The game is won.")
        if source == target:
            raise IllegalMove(f"{card} is already in column {target + 1}.")
        if not self.columns[target]:
            if not self._opens_column(card):
                raise IllegalMove("Only a king may go to an empty column.")
        elif (top := self.columns[target][-1]) not in PARENTS[card]:
            if top is None:
                raise IllegalMove("That column ends in a card that has not been seen.")
            if RANK[top] == 1:
                raise IllegalMove(f"Nothing goes on {top} in a column.")
            colour = "black" if is_red(top) else "red"
            raise IllegalMove(f"{top} takes a {colour} {RANKS[RANK[top] - 2]}, not {card}.")
        if not self._has_room(cards, target):
            spare = "1 empty column" if cards == 2 else f"{cards - 1} empty columns"
            raise IllegalMove(f"Moving {cards} cards needs {spare} besides their destination.")
