"""The search for rules that the kernel cannot express: a group limit, or counted reshuffles.

It keeps every column card by card, so it is many times slower than the kernel.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from klondike_engine.game.cards import DECK, PARENTS, RANK, SUITS, Card, is_red
from klondike_engine.game.game import Game
from klondike_engine.game.moves import DRAW, TO_COLUMN, TO_FOUNDATION, Move
from klondike_engine.game.shuffle import reshuffled
from klondike_engine.solver.plan import branch

Run = tuple[Card, ...]

_SUIT = {card: SUITS.index(card[1]) for card in DECK}
_OTHER_COLOUR = {
    card: [number for number, suit in enumerate(SUITS) if is_red("A" + suit) != is_red(card)]
    for card in DECK
}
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
        game, moves = branch(self._game), []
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
            cost += (node.recycles * len(node.talon) + node.drawn) // rules.draw
        heappush(self._levels[hidden + len(node.talon)], (cost, -self.stored, node))

    def _safe_move(self, node: _Node) -> _Node | None:
        heights = node.heights
        for source, run in enumerate(node.runs):
            if run and self._goes_up(run[-1], heights) and self._is_safe(run[-1], heights):
                return self._put(self._take(node, source, 1), run[-1:], None, node)
        if self._reserve:
            for place, card in enumerate(node.talon):
                if self._goes_up(card, heights) and self._is_safe(card, heights):
                    return self._put(_without(node, node.talon, place, 0), (card,), None, node)
        return None

    def _goes_up(self, card: Card, heights: tuple[int, ...]) -> bool:
        rank = RANK[card]
        return heights[_SUIT[card]] == rank - 1 and not (
            self._rules.aces_first and rank > 1 and 0 in heights
        )

    def _is_safe(self, card: Card, heights: tuple[int, ...]) -> bool:
        """The kernel's rule: whatever could lie on the card could go up instead."""
        one, other = _OTHER_COLOUR[card]
        lead = RANK[card] - min(heights[one], heights[other])
        if lead <= 1 and not self._rules.take_back:
            return True
        return lead <= 2 and RANK[card] - min(heights) <= 3

    def _successors(self, node: _Node) -> Iterator[_Node]:
        rules, runs = self._rules, node.runs
        tops = {run[-1]: number for number, run in enumerate(runs) if run}
        empty = len(runs) - len(tops)

        def targets(card: Card, cards: int, may_open: bool = True) -> list[int | None]:
            found: list[int | None] = []
            if cards == 1 and self._goes_up(card, node.heights):
                found.append(None)
            if not rules.group_limit or cards - 1 <= empty:
                found += [tops[parent] for parent in PARENTS[card] if parent in tops]
            opens = may_open and empty and (card[0] == "K" or rules.empty_column == "any")
            if opens and (not rules.group_limit or cards <= empty):
                found.append(runs.index(()))
            return found

        for source, run in enumerate(runs):
            longest = min(len(run), empty + 1) if rules.group_limit else len(run)
            for cards in range(1, longest + 1):
                whole_column = cards == len(run) and not node.face_down[source]
                for target in targets(run[-cards], cards, not whole_column):
                    yield self._put(self._take(node, source, cards), run[-cards:], target, node)
        for talon, place, recycles in self._waste_tops(node):
            for target in targets(talon[place], 1):
                rest = _without(node, talon, place, recycles)
                yield self._put(rest, (talon[place],), target, node)
        for suit, height in enumerate(node.heights if rules.take_back else ()):
            card = DECK[suit * 13 + height - 1]
            if height and not self._is_safe(card, node.heights):
                lower = node._replace(heights=_with(node.heights, suit, height - 1))
                for target in targets(card, 1):
                    yield self._put(lower, (card,), target, node)

    def _waste_tops(self, node: _Node) -> Iterator[tuple[Run, int, int]]:
        """Each order the talon can be in, a place in it to draw to, and the recycles by then."""
        rules, talon, size = self._rules, node.talon, len(node.talon)
        if self._reserve or not talon:
            yield from ((talon, place, 0) for place in range(size))
            return
        this_pass = [drawn for drawn in (*range(node.drawn, size, rules.draw), size) if drawn]
        yield from ((talon, drawn - 1, node.recycles) for drawn in this_pass)
        whole_pass = [*range(rules.draw, size, rules.draw), size]
        if rules.reshuffle:
            for recycles in range(node.recycles + 1, rules.passes or 0):
                order = tuple(reshuffled(self._game.deal.seed_or_zero, recycles + 1, talon))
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


def _without(node: _Node, talon: Run, place: int, recycles: int) -> _Node:
    rest = talon[:place] + talon[place + 1 :]
    return _Node(node.runs, node.face_down, node.heights, rest, place, recycles)


def _with(numbers: tuple[int, ...], place: int, number: int) -> tuple[int, ...]:
    return (*numbers[:place], number, *numbers[place + 1 :])
