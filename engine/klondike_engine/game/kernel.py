"""The search behind ``is_stuck``, on sets of cards held as bits.

The server runs it after most moves. The wheel compiles it with mypyc, so it imports nothing from
the project. A card's bit is ``13 * suit + rank``, both from 0, with the suits in the order CDHS.
"""

from typing import Final

_BIT: Final = {
    rank + suit: 1 << (13 * s + r)
    for s, suit in enumerate("CDHS")
    for r, rank in enumerate("A23456789TJQK")
}
_SUIT: Final = 0x1FFF
_ACES: Final = 0x8004002001
_KINGS: Final = 0x8004002001000
_DECK: Final = 0xFFFFFFFFFFFFF
_COLUMNS: Final = 7


def _parent(card: int, second: bool) -> int:
    """The first or second of the two cards that a card, not a king, may lie on."""
    if card >> 39:
        return card >> 12 if second else card >> 25
    if card >> 26:
        return card << 14 if second else card >> 25
    if card >> 13:
        return card << 27 if second else card >> 12
    return card << 27 if second else card << 14


def _children(cards: int) -> int:
    """Every card that may lie on one of these."""
    black = ((cards | cards >> 39) & _SUIT) >> 1
    red = ((cards >> 13 | cards >> 26) & _SUIT) >> 1
    return black << 13 | black << 26 | red | red << 39


def _count(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count


class _Position:
    """The order of the columns is immaterial, so a card records only what it lies on."""

    def __init__(self) -> None:
        self.home = 0
        self.talon = 0
        self.table = 0
        """Face up in a column."""
        self.bottoms = 0
        """Of those, the ones that lie on no face-up card."""
        self.on_second = 0
        """The ones that lie on their second parent."""
        self.covered = 0
        self.drawn = 0
        self.recycles = 0

    def without(self, card: int) -> "_Position":
        """This position with a card lifted; whatever lies on it stays on it."""
        after = _Position()
        after.home, after.talon = self.home & ~card, self.talon & ~card
        after.table, after.bottoms = self.table & ~card, self.bottoms & ~card
        after.on_second, after.covered = self.on_second & ~card, self.covered
        after.drawn, after.recycles = self.drawn, self.recycles
        if card & self.table & ~self.bottoms:
            after.covered &= ~_parent(card, bool(card & self.on_second))
        return after

    def lay(self, card: int, parent: int) -> None:
        """With no parent, at the bottom of a column."""
        self.table |= card
        self.covered |= parent
        if not parent:
            self.bottoms |= card
        elif parent == _parent(card, True):
            self.on_second |= card

    def run_length(self, card: int) -> int:
        if card & self.covered:
            candidates = _children(card) & self.table & ~self.bottoms
            while candidates:
                child = candidates & -candidates
                if _parent(child, bool(child & self.on_second)) == card:
                    return 1 + self.run_length(child)
                candidates ^= child
        return 1


class Search:
    """One use each. ``passes`` is 0 for no limit."""

    def __init__(
        self,
        draw: int,
        passes: int,
        take_back: bool,
        any_opens: bool,
        group_limit: bool,
        aces_first: bool,
    ) -> None:
        self._draw = draw
        self._passes = passes
        self._take_back = take_back
        self._openers = _DECK if any_opens else _KINGS
        self._group_limit = group_limit
        self._aces_first = aces_first
        self._order: list[int] = []
        self._lids = 0
        """The cards that lie on a face-down card, so that moving one is progress."""
        self._best = 0
        self._pending: list[_Position] = []

    def is_stuck(
        self,
        columns: list[list[str | None]],
        face_down: list[int],
        talon: list[str | None],
        heights: dict[str, int],
        drawn: int,
        recycles: int,
        best: int,
        budget: int,
    ) -> bool:
        start = _Position()
        start.drawn, start.recycles, self._best = drawn, recycles, best
        for suit, height in heights.items():
            start.home |= ((1 << height) - 1) * _BIT["A" + suit]
        for name in talon:
            self._order.append(_BIT[name or ""])
            start.talon |= self._order[-1]
        for index in range(len(columns)):
            column, parent = columns[index], 0
            for place in range(face_down[index], len(column)):
                card = _BIT[column[place] or ""]
                if place and not parent:
                    self._lids |= card
                start.lay(card, parent)
                parent = card

        known: set[tuple[int, int, int, int, int]] = set()
        self._pending.append(start)
        for position in self._pending:
            key = self._key(position)
            if key not in known:
                if len(known) >= budget or self._expand(position):
                    return False
                known.add(key)
        return True

    def _key(self, at: _Position) -> tuple[int, int, int, int, int]:
        offset = at.drawn + 32 * at.recycles
        if not self._passes:
            # With no pass limit, every offset on the cycle of draws leads to all the others.
            on_cycle = at.drawn % self._draw == 0 or at.drawn == _count(at.talon)
            offset = 0 if on_cycle else at.drawn
        return at.talon, at.table, at.bottoms, at.on_second, offset

    def _expand(self, at: _Position) -> bool:
        """Queue the positions one card move away, with draws free; True if one is progress."""
        wanted = (_ACES | (at.home & ~_KINGS) << 1) & ~at.home
        if self._aces_first and _ACES & ~at.home:
            wanted &= _ACES
        fitting = wanted | _children(at.table & ~at.covered)
        if _count(at.bottoms) < _COLUMNS:
            fitting |= self._openers

        movable = at.table
        if self._take_back:
            movable |= at.home & ~((at.home & ~_ACES) >> 1)
        movable &= fitting
        while movable:
            card = movable & -movable
            if self._move(at, card, wanted, at.drawn, at.recycles):
                return True
            movable ^= card

        size, draw, place = _count(at.talon), self._draw, 0
        for card in self._order:
            if not card & at.talon:
                continue
            place += 1
            if not card & fitting:
                continue
            recycles = at.recycles
            if place != size and (place < at.drawn or (place - at.drawn) % draw):
                recycles += 1
                if place % draw or 0 < self._passes <= recycles:
                    continue
            if self._move(at, card, wanted, place - 1, recycles):
                return True
        return False

    def _move(self, at: _Position, card: int, wanted: int, drawn: int, recycles: int) -> bool:
        """Queue each place that a card can go; True if going there is progress."""
        homeward = bool(card & wanted & ~at.covered)
        if homeward and (card & self._lids or _count(at.home) >= self._best):
            return True
        spare = _COLUMNS - _count(at.bottoms)
        needed = at.run_length(card) - 1 if self._group_limit else 0
        parents: list[int] = []
        if not card & _KINGS and spare >= needed:
            for parent in (_parent(card, False), _parent(card, True)):
                if parent & at.table & ~at.covered:
                    parents.append(parent)
        if card & self._openers and spare > needed:
            parents.append(0)
        if parents and card & self._lids:
            return True
        for parent in parents:
            self._queue(at, card, drawn, recycles).lay(card, parent)
        if homeward:
            self._queue(at, card, drawn, recycles).home |= card
        return False

    def _queue(self, at: _Position, card: int, drawn: int, recycles: int) -> _Position:
        after = at.without(card)
        after.drawn, after.recycles = drawn, recycles
        self._pending.append(after)
        return after
