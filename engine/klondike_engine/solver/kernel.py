"""The solver's inner search. mypyc compiles it, so it imports nothing of the project's and every
native integer stays within 63 bits, where compiled and plain Python agree.

A set of cards is a bit mask with four bits to a rank. *Twins*, the two cards of one rank and
colour, are neighbours, and the twins that they may lie on are four bits higher.

A position does not say which card lies on which. A run moves freely between twins, so all that
matters is whether two twins have a *free* back between them. That is false under ``group_limit``,
which this search does not know. docs/solver.md argues each pruning rule.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from mypy_extensions import i64

DECK: Final = 0xFFFFFFFFFFFFF
ACES: Final = 0xF
KINGS: Final = 0xF000000000000
FIRST_TWINS: Final = 0x5555555555555
LOW_PAIRS: Final = 0x3333333333333

# A key is a bit for each place in the talon, four foundation heights, and seven column counts.
TALON_BITS: Final = 24
TALON: Final = 0xFFFFFF
COLUMN_SHIFTS: Final = (40, 41, 43, 45, 48, 51, 54)

LEVELS: Final = 53
MAX_COST: Final = 61
W: Final = [1, 2, 3, 1, 4, 6, 8, 0]


def card_index(rank: int, suit: int) -> int:
    """The bit of a card: ranks count from 0, and suits 0 and 1 are one colour."""
    return rank * 4 + (suit ^ (rank & 1) * 2)


def _index(card: i64) -> i64:
    return int(card).bit_length() - 1


def _count(cards: i64) -> i64:
    count: i64 = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count


def _other_colour(cards: i64) -> i64:
    return (cards & LOW_PAIRS) << 2 | (cards >> 2) & LOW_PAIRS


def _either(cards: i64) -> i64:
    return (cards | cards >> 1) & FIRST_TWINS


def _both(cards: i64) -> i64:
    return cards & cards >> 1 & FIRST_TWINS


def _surplus(more: i64, fewer: i64) -> i64:
    """The twins of which ``more`` holds more than ``fewer`` does."""
    return (_either(more) & ~_either(fewer) | _both(more) & ~_both(fewer)) * 3


def _last_place(places: i64) -> i64:
    one: i64 = 1
    return one << _index(places) if places else 0


def _turned_up(stock: i64, draw: i64) -> i64:
    """The places that come to the top of the waste as ``stock`` is drawn."""
    if draw == 1:
        return stock
    tops = _last_place(stock)
    while stock:
        stock &= stock - 1
        stock &= stock - 1
        tops |= stock & -stock
        stock &= stock - 1
    return tops


class Node:
    """A position, and the move that led to it."""

    def __init__(self, parent: Node | None, card: i64) -> None:
        self.parent = parent
        self.card = card
        self.key: i64 = 0
        self.up: i64 = 0
        self.talon: i64 = 0
        self.shown: i64 = 0
        self.locked: i64 = 0
        self.cleared: i64 = 0
        self.reach: i64 = 0
        self.recycles: i64 = 0
        self.level: i64 = 0
        self.cost: i64 = 0


class Search:
    def __init__(
        self,
        columns: list[list[int]],
        face_down: list[int],
        talon: list[int],
        drawn: int,
        draw: int,
        recycles: int | None,
        take_back: bool,
        kings_only: bool,
        aces_first: bool,
    ) -> None:
        self.draw: i64 = draw
        self.limited = recycles is not None and recycles < len(talon)
        self.max_recycles: i64 = recycles if recycles is not None and self.limited else 0
        self.reserve = draw == 1 and not self.limited
        self.take_back = take_back
        self.kings_only = kings_only
        self.aces_first = aces_first
        self.nodes: i64 = 0
        self.stored: i64 = 0
        self.waiting: i64 = 0
        self.level: i64 = 0
        self.win: Node | None = None
        self.seen: list[dict[int, int]] = [{} for _ in range(self.max_recycles + 1)]
        self.queues: list[list[Node] | None] = [None] * (LEVELS * (MAX_COST + 1))
        self.costs = [0] * LEVELS
        self.origin = [0] * 52
        self.beneath = [0] * 52
        self.bottoms: i64 = 0
        self.depth = [0] * 52

        root = Node(None, 0)
        root.up = DECK
        for place, card in enumerate(talon):
            self.origin[card] = 1 << place
            root.key |= 1 << place
            root.talon |= 1 << card
            root.up ^= 1 << card
        for number, column in enumerate(columns):
            hidden = face_down[number]
            root.key += (hidden + 1) << COLUMN_SHIFTS[number]
            for place, card in enumerate(column):
                root.up ^= 1 << card
                self.origin[card] = 1 << COLUMN_SHIFTS[number]
                self.depth[card] = place
                if place:
                    self.beneath[card] = 1 << column[place - 1]
                else:
                    self.bottoms |= 1 << card
                if place >= hidden:
                    root.shown |= 1 << card
            self._uncover(root, 1 << column[hidden] if column else 0)
        for card in range(52):
            if root.up >> card & 1:
                root.key += self._height_step(card)
        self._turn_to(root, (1 << drawn) - 1)
        self._visit(root)

    def run(self, nodes: i64) -> None:
        stop = self.nodes + nodes
        while self.waiting and self.win is None and self.nodes < stop:
            self.nodes += 1
            self._expand(self._pop())

    def plan(self) -> list[tuple[int, bool]]:
        steps: list[tuple[int, bool]] = []
        node = self.win
        while node is not None and node.card:
            steps.append((_index(node.card), node.up & node.card != 0))
            node = node.parent
        return steps[::-1]

    def _pop(self) -> Node:
        level = self.level
        while not self.costs[level]:
            level = (level + 1) % LEVELS
        self.level = (level + 1) % LEVELS
        costs: i64 = self.costs[level]
        cheapest = costs & -costs
        queue = self.queues[level * (MAX_COST + 1) + _index(cheapest)]
        assert queue is not None
        if len(queue) == 1:
            self.costs[level] = costs ^ cheapest
        self.waiting -= 1
        return queue.pop()

    def _push(self, node: Node) -> None:
        cost = node.cost >> W[0]
        if cost > MAX_COST:
            cost = MAX_COST
        if cost < 0:
            cost = 0
        slot = node.level * (MAX_COST + 1) + cost
        queue = self.queues[slot]
        if queue is None:
            self.queues[slot] = [node]
        else:
            queue.append(node)
        one: i64 = 1
        self.costs[node.level] |= one << cost
        self.waiting += 1

    def _visit(self, node: Node) -> None:
        while True:
            safe = self._safe(node.up) & self._next_up(node.up)
            if safe & node.shown:
                safe &= node.shown & self._free(node) | self._from_reserve(node)
            else:
                safe &= self._from_reserve(node)
            if not safe:
                break
            node = self._moved(node, safe & -safe, True)
        if node.up == DECK:
            self.win = node
            return

        key: int = node.key ^ node.key >> 19 ^ node.key >> 38
        reach, known = node.reach, False
        tried: i64
        for earlier in range(node.recycles):
            tried = self.seen[earlier].get(key, -1)
            if tried >= 0:
                tried = (tried | tried >> TALON_BITS) & TALON
                reach &= ~(tried | tried << TALON_BITS)
                known = True
        seen = self.seen[node.recycles]
        tried = seen.get(key, -1)
        if tried >= 0:
            reach &= ~(tried | (tried & TALON) << TALON_BITS)
            known = True
        else:
            tried = 0
        if known and not reach:
            return
        seen[key] = 0 if self.reserve else tried | reach
        if self.reserve:
            reach = 0
        node.reach = reach
        self.stored += 1
        self._push(node)

    def _from_reserve(self, node: Node) -> i64:
        return node.talon if self.reserve else 0

    def _expand(self, node: Node) -> None:
        free = self._free(node)
        spare = self._has_spare_column(node)
        fits = free >> 4 | (KINGS if spare else 0) if self.kings_only or not spare else DECK
        self._place(node, fits, free, spare)
        self._lift(node, free | node.talon)

    def _place(self, node: Node, fits: i64, free: i64, spare: bool) -> None:
        cards = node.locked | node.talon
        lowest: i64 = 0
        if self.take_back:
            unsafe = node.up & ~self._safe(node.up)
            cards |= unsafe & ~_other_colour(node.up >> 4)
            lowest = unsafe & ~(_other_colour(unsafe) << 4)
        cards &= fits
        while cards:
            card = cards & -cards
            cards ^= card
            if card & node.talon and not self._in_reach(node, card):
                continue
            if not self.kings_only:
                self._visit(self._moved(node, card, False))
            elif card & (lowest | self._from_reserve(node)):
                if not card & free:
                    after = self._moved(node, card, False)
                    twins = _either(card) * 3
                    self._place(after, twins >> 4, free & ~(twins << 4), spare and not card & KINGS)
                    self._lift(after, twins ^ card)
            elif card & node.locked & self.bottoms:
                if not spare:
                    after = self._moved(node, card, False)
                    self._place(after, KINGS, self._free(after), True)
            else:
                self._visit(self._moved(node, card, False))

    def _lift(self, node: Node, cards: i64) -> None:
        ready = self._next_up(node.up)
        cards &= node.shown if self.reserve and self.kings_only else node.shown | node.talon
        while ready:
            first = ready & -ready
            ready ^= first
            card = first
            if self.reserve and self.kings_only:
                while card & node.talon:
                    card = _other_colour(card) << 4
            if card & cards and (not card & node.talon or self._in_reach(node, card)):
                after = node
                while first != card:
                    after = self._moved(after, first, True)
                    first = _other_colour(first) << 4
                self._visit(self._moved(after, card, True))

    def _in_reach(self, node: Node, card: i64) -> bool:
        place: i64 = self.origin[_index(card)]
        return self.reserve or (node.reach | node.reach >> TALON_BITS) & place != 0

    def _next_up(self, up: i64) -> i64:
        if self.aces_first and up & ACES != ACES:
            return ACES & ~up
        return (_other_colour(up) << 4 | ACES) & ~up & DECK

    def _safe(self, up: i64) -> i64:
        gone = _both(up) * 3
        lower = _other_colour(gone) & 0xFFFFFFFFFFF
        safe = (lower << 8 | 0xFF) & (lower << 12 | 0xFFF)
        return safe if self.take_back else safe | gone << 4

    def _free(self, node: Node) -> i64:
        if not self.kings_only and self._has_spare_column(node):
            return node.shown
        return _surplus(node.shown, (node.shown & ~node.locked) << 4)

    def _has_spare_column(self, node: Node) -> bool:
        if not node.cleared:
            return False
        loose, backs = node.shown & ~node.locked, node.shown >> 4
        one_short = _surplus(loose, backs) & FIRST_TWINS
        return _count(one_short) + _count(_both(loose) & ~_either(backs)) < node.cleared

    def _moved(self, node: Node, card: i64, to_foundation: bool) -> Node:
        after = Node(node, card)
        after.key = node.key
        after.up = node.up
        after.talon = node.talon & ~card
        after.shown = node.shown | card
        after.locked = node.locked & ~card
        after.cleared = node.cleared
        after.reach = node.reach
        after.recycles = node.recycles
        after.level = node.level
        after.cost = node.cost
        index = _index(card)
        origin: i64 = self.origin[index]
        if to_foundation:
            after.up |= card
            after.shown ^= card
            after.key += self._height_step(index)
            if not card & self._safe(node.up):
                after.cost += W[1]
        elif card & node.up:
            after.up ^= card
            after.key -= self._height_step(index)
            after.cost += W[2]
        if card & node.locked:
            after.key -= origin
            after.level += 1
            after.cost += W[3] * (6 - self.depth[index])
            self._uncover(after, self.beneath[index])
        elif card & node.talon:
            after.key -= origin
            after.level += 1
            after.cost += W[4] if to_foundation else W[5]
            if not self.reserve:
                if not node.reach & origin:
                    after.recycles += 1
                    after.cost += W[6]
                self._turn_to(after, origin - 1)
                if self.limited:
                    after.cost += W[7] * (_count(after.key & (origin - 1)) - _count(node.reach & 0))
        return after

    def _uncover(self, node: Node, card: i64) -> None:
        node.shown |= card
        if card & ~(self.bottoms & (KINGS if self.kings_only else DECK)):
            node.locked |= card
        else:
            node.cleared += 1

    def _turn_to(self, node: Node, waste: i64) -> None:
        if self.reserve:
            return
        places = node.key & TALON
        reach = _last_place(places & waste) | _turned_up(places & ~waste, self.draw)
        if not self.limited:
            reach |= _turned_up(places, self.draw)
        elif node.recycles < self.max_recycles:
            reach |= (_turned_up(places, self.draw) & ~reach) << TALON_BITS
        node.reach = reach

    def _height_step(self, index: i64) -> i64:
        one: i64 = 1
        return one << TALON_BITS + 4 * (index & 3 ^ index >> 1 & 2)
