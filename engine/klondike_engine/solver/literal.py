"""The search for rules that the kernel cannot express: a group limit, or counted reshuffles.

It keeps every column card by card, so it is many times slower than the kernel.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from klondike_engine.game.cards import DECK, PARENTS, RANK, SUITS, Card, is_red
from klondike_engine.game.game import Game
from klondike_engine.game.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike_engine.game.shuffle import reshuffled

Run = tuple[Card, ...]

_SUIT = {card: SUITS.index(card[1]) for card in DECK}
_OTHER_COLOUR = {
    card: [number for number, suit in enumerate(SUITS) if is_red("A" + suit) != is_red(card)]
    for card in DECK
}
_CHILDREN = {card: [child for child in DECK if card in PARENTS[child]] for card in DECK}
_KINGS = DECK[12::13]
_MEMORY = 8
"""How many of the kernel's positions take the room of one of these."""


class _Node(NamedTuple):
    runs: tuple[Run, ...]
    face_down: tuple[int, ...]
    heights: tuple[int, ...]
    talon: Run
    drawn: int
    recycles: int
    moves: int = 0
    move: Move | None = None
    parent: _Node | None = None


class LiteralSearch:
    """Run and read like ``kernel.Search``."""

    def __init__(self, game: Game) -> None:
        self._game, self._rules = game, game.rules
        rules, view = game.rules, game.view
        self._reserve = rules.passes is None and (rules.draw == 1 or rules.reshuffle)
        self._seen: dict[Hashable, int] = {}
        self._levels: list[list[tuple[int, int, _Node]]] = [[] for _ in range(len(DECK))]
        self._level = 0
        self.nodes = self.stored = self.waiting = 0
        self.win: _Node | None = None
        self._visit(
            _Node(
                tuple(tuple(view.face_up(number)) for number in range(len(view.columns))),
                tuple(view.face_down),
                tuple(view.foundations[suit] for suit in SUITS),
                tuple(game.true_piles()[1]),
                view.drawn,
                view.recycles,
            )
        )

    def run(self, nodes: int) -> None:
        stop = self.nodes + nodes
        while self.waiting and self.win is None and self.nodes < stop:
            self._level = (self._level - 1) % len(self._levels)
            if level := self._levels[self._level]:
                self.nodes += 1
                self.waiting -= 1
                for successor in self._successors(heappop(level)[2]):
                    self._visit(successor)

    def moves(self) -> list[Move]:
        """The win that was found, with its draws."""
        path, node = [], self.win
        while node is not None and node.move is not None and node.parent is not None:
            path.append((node.move, node.move.card in node.parent.talon, node.recycles))
            node = node.parent
        game, moves = self._game.copy(), []
        counted = self._rules.passes is not None
        for move, from_talon, recycles in reversed(path):
            while from_talon and (
                game.view.waste[-1:] != [move.card] or (counted and game.view.recycles < recycles)
            ):
                game.play(DRAW)
                moves.append(DRAW)
            game.play(move)
            moves.append(move)
        return moves

    def _visit(self, node: _Node) -> None:
        while (forced := self._safe_move(node)) is not None:
            node = forced
        if sum(node.heights) == len(DECK):
            self.win = node
            return
        rules = self._rules
        drawn = node.drawn
        if self._reserve or (
            rules.passes is None and (drawn % rules.draw == 0 or drawn == len(node.talon))
        ):
            drawn = 0
        # Fewer passes used is never worse, unless the pass number decides a reshuffle.
        shuffle = node.recycles if rules.reshuffle else 0
        key = (frozenset(node.runs), node.face_down, node.talon, drawn, shuffle)
        if self._seen.get(key, node.recycles + 1) <= node.recycles:
            return
        self._seen[key] = node.recycles
        self.stored += _MEMORY
        self.waiting += 1
        hidden = sum(node.face_down)
        cost = 3 * hidden + node.moves - 2 * sum(node.heights) - 2 * node.runs.count(())
        if rules.passes is not None:
            cost += 8 * node.recycles + 2 * node.drawn // rules.draw
        heappush(self._levels[hidden + len(node.talon)], (cost, -self.stored, node))

    def _safe_move(self, node: _Node) -> _Node | None:
        safe = _next_cards(node.heights, self._rules.aces_first, self._rules.take_back)[1]
        for source, run in enumerate(node.runs):
            if run and run[-1] in safe:
                return self._put(self._take(node, source, 1), run[-1:], None, node)
        for card in safe if self._reserve else ():
            if card in node.talon:
                return self._from_reserve(node, card, None)
        return None

    def _successors(self, node: _Node) -> Iterator[_Node]:
        rules, runs = self._rules, node.runs
        ready = _next_cards(node.heights, rules.aces_first, rules.take_back)[0]
        targets: dict[Card, list[int]] = {}
        for number, run in enumerate(runs):
            if run:
                yield from self._lifted(node, number, ready)
                for card in _CHILDREN[run[-1]]:
                    targets.setdefault(card, []).append(number)
        if () in runs:
            for card in DECK if rules.empty_column == "any" else _KINGS:
                targets.setdefault(card, []).append(runs.index(()))
        yield from self._placed(node, targets)
        if not self._reserve:
            for talon, place, recycles in self._waste_tops(node):
                card = talon[place]
                for target in (*targets.get(card, ()), *[None] * (card in ready)):
                    yield self._put(_without(node, talon, place, recycles), (card,), target, node)

    def _placed(self, node: _Node, targets: dict[Card, list[int]]) -> Iterator[_Node]:
        """The moves to ``targets`` of cards that need no draw."""
        rules, runs, heights = self._rules, node.runs, node.heights
        empty = runs.count(())
        for source, run in enumerate(runs):
            for cards, card in enumerate(reversed(run), 1):
                for target in targets.get(card, ()):
                    if rules.group_limit and cards - 1 > empty - (not runs[target]):
                        continue
                    if runs[target] or cards < len(run) or node.face_down[source]:
                        yield self._put(self._take(node, source, cards), run[-cards:], target, node)
        for card, columns in targets.items():
            if self._reserve and card in node.talon:
                # A card that is always in reach can wait until something needs to lie on it.
                for target in columns:
                    onto = {child: [target] for child in _CHILDREN[card]}
                    yield from self._placed(self._from_reserve(node, card, target), onto)
            on_top = heights[_SUIT[card]] == RANK[card]
            if on_top and rules.take_back and not _is_safe(card, heights, take_back=True):
                lower = node._replace(heights=_with(heights, _SUIT[card], RANK[card] - 1))
                yield from (self._put(lower, (card,), target, node) for target in columns)

    def _lifted(self, node: _Node, source: int, ready: Run) -> Iterator[_Node]:
        """A column's top card on its foundation, after the reserve cards that it waits for."""
        card = node.runs[source][-1]
        ace = _SUIT[card] * 13
        *lower, _ = cards = DECK[ace + node.heights[_SUIT[card]] : ace + RANK[card]]
        if cards[0] in ready and all(self._reserve and each in node.talon for each in lower):
            for each in lower:
                node = self._from_reserve(node, each, None)
            yield self._put(self._take(node, source, 1), (card,), None, node)

    def _from_reserve(self, node: _Node, card: Card, target: int | None) -> _Node:
        return self._put(
            _without(node, node.talon, node.talon.index(card), 0), (card,), target, node
        )

    def _waste_tops(self, node: _Node) -> Iterator[tuple[Run, int, int]]:
        """Each order the talon can be in, a place in it to draw to, and the recycles by then."""
        rules, talon, size = self._rules, node.talon, len(node.talon)
        if not talon:
            return
        this_pass = [drawn for drawn in (*range(node.drawn, size, rules.draw), size) if drawn]
        yield from ((talon, drawn - 1, node.recycles) for drawn in this_pass)
        whole_pass = [*range(rules.draw, size, rules.draw), size]
        if rules.reshuffle:
            for recycles in range(node.recycles + 1, rules.passes or 0):
                order = _reshuffled(self._game.deal.seed_or_zero, recycles + 1, frozenset(talon))
                yield from ((order, drawn - 1, recycles) for drawn in whole_pass)
        elif rules.passes is None or node.recycles + 1 < rules.passes:
            recycles = node.recycles + (rules.passes is not None)
            yield from ((talon, n - 1, recycles) for n in whole_pass if n not in this_pass)

    def _take(self, node: _Node, source: int, cards: int) -> _Node:
        run, face_down = node.runs[source][:-cards], node.face_down
        if not run and (hidden := face_down[source]):
            run = (self._game.deal.tableau[source][hidden - 1],)
            face_down = _with(face_down, source, hidden - 1)
        runs = (*node.runs[:source], run, *node.runs[source + 1 :])
        return _Node(runs, face_down, node.heights, node.talon, node.drawn, node.recycles)

    @staticmethod
    def _put(node: _Node, run: Run, target: int | None, parent: _Node) -> _Node:
        runs, heights, card = node.runs, node.heights, run[0]
        if target is None:
            move, heights = TO_FOUNDATION[card], _with(heights, _SUIT[card], RANK[card])
        else:
            move = TO_COLUMN[card][target]
            runs = (*runs[:target], runs[target] + run, *runs[target + 1 :])
        talon, drawn, recycles = node.talon, node.drawn, node.recycles
        return _Node(
            runs, node.face_down, heights, talon, drawn, recycles, parent.moves + 1, move, parent
        )


@lru_cache(maxsize=4096)
def _reshuffled(seed: str, pass_number: int, cards: frozenset[Card]) -> Run:
    return tuple(reshuffled(seed, pass_number, cards))


@lru_cache(maxsize=4096)
def _next_cards(heights: tuple[int, ...], aces_first: bool, take_back: bool) -> tuple[Run, Run]:
    """The cards that the foundations would take, and the safe ones among them."""
    highest = 1 if aces_first and 0 in heights else 13
    ready = tuple(DECK[suit * 13 + n] for suit, n in enumerate(heights) if n < highest)
    return ready, tuple(card for card in ready if _is_safe(card, heights, take_back))


def _is_safe(card: Card, heights: tuple[int, ...], take_back: bool) -> bool:
    """The kernel's rule: whatever could lie on the card could go to a foundation instead."""
    lead = RANK[card] - min(heights[suit] for suit in _OTHER_COLOUR[card])
    return (lead <= 1 and not take_back) or (lead <= 2 and RANK[card] - min(heights) <= 3)


def _without(node: _Node, talon: Run, place: int, recycles: int) -> _Node:
    rest = talon[:place] + talon[place + 1 :]
    return _Node(node.runs, node.face_down, node.heights, rest, place, recycles)


def _with(numbers: tuple[int, ...], place: int, number: int) -> tuple[int, ...]:
    return (*numbers[:place], number, *numbers[place + 1 :])
