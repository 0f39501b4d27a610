"""The search behind ``is_stuck``, on sets of cards held as bits.

The server runs it after many moves. The wheel compiles it with mypyc, so it keeps its integers
within 63 bits. A card's number, and so its bit, is ``13 * suit + rank``, both from 0, with the
suits in the order CDHS.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from mypy_extensions import i64

    from klondike_engine.game.rules import Rules

FACE_DOWN: Final = 52
BETWEEN: Final = 53
_SUIT: Final = 0x1FFF
_ACES: Final = 0x8004002001
_KINGS: Final = 0x8004002001000
_DECK: Final = 0xFFFFFFFFFFFFF
_COLUMNS: Final = 7
_BUCKETS: Final = 509
_BIT_COUNTS: Final = bytes(map(int.bit_count, range(1 << 13)))


def _bit(number: i64) -> i64:
    one: i64 = 1
    return one << number


def _parent(card: i64, second: bool) -> i64:
    """The first or second of the two cards that a card, not a king, may lie on."""
    if card >> 39:
        return card >> 12 if second else card >> 25
    if card >> 26:
        return card << 14 if second else card >> 25
    if card >> 13:
        return card << 27 if second else card >> 12
    return card << 27 if second else card << 14


def _children(cards: i64) -> i64:
    """Every card that may lie on one of these."""
    black = ((cards | cards >> 39) & _SUIT) >> 1
    red = ((cards >> 13 | cards >> 26) & _SUIT) >> 1
    return black << 13 | black << 26 | red | red << 39


def _lowest(cards: i64) -> i64:
    return cards & -cards


def _count(cards: i64) -> i64:
    table = _BIT_COUNTS
    low: i64 = table[cards & _SUIT] + table[cards >> 13 & _SUIT]
    high: i64 = table[cards >> 26 & _SUIT] + table[cards >> 39]
    return low + high


class _Position:
    """The order of the columns is immaterial, so a card records only what it lies on."""

    def __init__(self, talon: i64, table: i64, bottoms: i64, on_second: i64, offset: i64) -> None:
        self.talon = talon
        self.table = table
        """Face up in a column."""
        self.bottoms = bottoms
        """Of those, the ones that lie on no face-up card."""
        self.on_second = on_second
        """The ones that lie on their second parent."""
        self.offset = offset
        """Cards drawn, plus 32 for each recycle, as far as either matters."""
        self.covered: i64 = 0
        self.same_hash: _Position | None = None

    def run_length(self, card: i64) -> i64:
        if card & self.covered:
            candidates = _children(card) & self.table & ~self.bottoms
            while candidates:
                child = _lowest(candidates)
                if _parent(child, child & self.on_second != 0) == card:
                    return 1 + self.run_length(child)
                candidates ^= child
        return 1


class Prover:
    """What the search needs of the rules, which can then be read without asking Python."""

    def __init__(self, rules: Rules, budget: i64) -> None:
        self.budget = budget
        self.draw: i64 = rules.draw
        self.passes: i64 = rules.passes or 0
        self.circular = self.draw == 1 and not self.passes
        """With single draws and no limit, all of the talon is always within reach."""
        self.reshuffle: bool = rules.reshuffle
        self.take_back: bool = rules.take_back
        self.openers: i64 = _DECK if rules.empty_column == "any" else _KINGS
        self.group_limit: bool = rules.group_limit
        self.aces_first: bool = rules.aces_first

    def is_stuck(self, piles: bytes, drawn: i64, recycles: i64, best: i64) -> bool:
        """For a player who knows all of the talon.

        ``piles`` is the talon, the columns and the foundations, with BETWEEN between them. Each is
        a byte for each card, bottom first: its number, or FACE_DOWN.
        """
        return _Search(self, piles, best).is_stuck(drawn, recycles)


class _Search:
    def __init__(self, rules: Prover, piles: bytes, best: i64) -> None:
        self._rules = rules
        self._piles = piles
        self._lids: i64 = 0
        """The cards that lie on a face-down card, so that moving one is progress."""
        self._in_play: i64 = 0
        self._best = best
        self._known: list[_Position | None] = []
        """A hash table. A dictionary would need an object for each key."""
        self._positions: i64 = 0
        self._pending: list[_Position] = []

    def is_stuck(self, drawn: i64, recycles: i64) -> bool:
        start = self._start()
        may_recycle = not self._rules.passes or recycles + 1 < self._rules.passes
        if self._rules.reshuffle and may_recycle and _count(start.talon) > 1:
            return False  # The order of the next pass is unseen.
        if not start.talon | start.table or self._progress_is_plain(start):
            return False
        self._known = [None] * _BUCKETS
        offset = self._offset(start.talon, drawn, recycles)
        self._meet(start.talon, start.table, start.bottoms, start.on_second, offset, start.covered)
        while self._pending:
            if self._expand(self._pending.pop()) or self._positions > self._rules.budget:
                return False
        return True

    def _start(self) -> _Position:
        start, piles = _Position(0, 0, 0, 0, 0), self._piles
        pile: i64 = 0
        beneath: i64 = BETWEEN
        for place in range(len(piles)):
            number: i64 = piles[place]
            if number == BETWEEN:
                pile += 1
            elif number != FACE_DOWN:
                card = _bit(number)
                self._in_play |= card
                if not pile:
                    start.talon |= card
                elif pile <= _COLUMNS:
                    start.table |= card
                    if beneath < FACE_DOWN:
                        start.covered |= _bit(beneath)
                        start.on_second |= card if _bit(beneath) == _parent(card, True) else 0
                    else:
                        start.bottoms |= card
                        self._lids |= card if beneath == FACE_DOWN else 0
            beneath = number
        return start

    def _progress_is_plain(self, start: _Position) -> bool:
        """Whether the first line to hand makes progress: cards go home, or else onto the table.

        It usually does, and following one line allocates nothing. The search settles the rest.
        """
        table, covered, on_second = start.table, start.covered, start.on_second
        bottoms = start.bottoms
        home = self._in_play & ~start.talon & ~table
        reach: i64 = start.talon if self._rules.circular else 0
        while True:
            tops = table & ~covered
            wanted, fitting = self._wanted(home), self._fitting(tops, bottoms)
            # A run may be too long to move, where a single card never is.
            if self._lids & (
                (wanted | fitting) & tops | (0 if self._rules.group_limit else fitting)
            ):
                return True
            if card := _lowest(wanted & (tops | reach)):
                if _count(home) >= self._best:
                    return True
                if card & table & ~bottoms:
                    covered &= ~_parent(card, card & on_second != 0)
                home, table, bottoms = home | card, table & ~card, bottoms & ~card
            elif card := _lowest(fitting & reach):
                if card & _children(tops):
                    second = not _parent(card, False) & tops
                    covered |= _parent(card, second)
                    on_second |= card if second else 0
                else:
                    bottoms |= card
                table |= card
            else:
                return False
            reach &= ~card

    def _wanted(self, home: i64) -> i64:
        """The cards that the foundations take next."""
        wanted = (_ACES | (home & ~_KINGS) << 1) & ~home
        return wanted & _ACES if self._rules.aces_first and _ACES & ~home else wanted

    def _fitting(self, tops: i64, bottoms: i64) -> i64:
        """The cards that some column takes."""
        return _children(tops) | (self._rules.openers if _count(bottoms) < _COLUMNS else 0)

    def _offset(self, talon: i64, drawn: i64, recycles: i64) -> i64:
        if self._rules.passes:
            return drawn + 32 * recycles
        # With no pass limit, every offset on the cycle of draws leads to all the others.
        return 0 if drawn % self._rules.draw == 0 or drawn == _count(talon) else drawn

    def _meet(
        self, talon: i64, table: i64, bottoms: i64, on_second: i64, offset: i64, covered: i64
    ) -> None:
        """Queue a position, unless it has been met before."""
        key = (talon * 131 + table * 17 + bottoms * 5 + on_second * 53 + offset) % _BUCKETS
        first = other = self._known[key]
        while other is not None:
            same_cards = other.talon == talon and other.table == table and other.offset == offset
            if same_cards and other.bottoms == bottoms and other.on_second == on_second:
                return
            other = other.same_hash
        self._known[key] = position = _Position(talon, table, bottoms, on_second, offset)
        position.covered, position.same_hash = covered, first
        self._positions += 1
        self._pending.append(position)

    def _expand(self, at: _Position) -> bool:
        """Queue the positions one card move away, with draws free; True if one is progress.

        The last queued is tried first, so the moves go from the least promising to the most.
        """
        home = self._in_play & ~at.talon & ~at.table
        wanted = self._wanted(home)
        homeward = wanted & (at.table & ~at.covered)
        gains = _count(home) >= self._best
        if homeward & self._lids or (homeward and gains):
            return True
        fitting = self._fitting(at.table & ~at.covered, at.bottoms)
        if self._rules.circular and gains and wanted & at.talon:
            return True
        if self._move_each(at, self._lids & fitting, 0):
            return True
        if self._rules.take_back:
            self._move_each(at, home & ~((home & ~_ACES) >> 1) & fitting, 0)
        self._move_each(at, at.table & ~self._lids & (fitting | homeward), homeward)
        if self._rules.circular:
            return self._move_each(at, at.talon & (fitting | wanted), wanted)

        size, draw = _count(at.talon), self._rules.draw
        drawn = at.offset & 31
        place: i64 = 0
        for number in self._piles:
            if number == BETWEEN:
                break
            card = _bit(number)
            if not card & at.talon:
                continue
            place += 1
            if not card & (fitting | wanted):
                continue
            recycles = at.offset >> 5
            if place != size and (place < drawn or (place - drawn) % draw):
                recycles += 1
                if place % draw or 0 < self._rules.passes <= recycles:
                    continue
            if gains and card & wanted:
                return True
            self._move(at, card, wanted, self._offset(at.talon & ~card, place - 1, recycles))
        return False

    def _move_each(self, at: _Position, cards: i64, homeward: i64) -> bool:
        while cards:
            card = _lowest(cards)
            if self._move(at, card, homeward, at.offset):
                return True
            cards ^= card
        return False

    def _move(self, at: _Position, card: i64, homeward: i64, offset: i64) -> bool:
        """Queue each place that a card can go; True if it turns a card by going to a column."""
        spare = _COLUMNS - _count(at.bottoms)
        needed = at.run_length(card) - 1 if self._rules.group_limit else 0
        opens = card & self._rules.openers != 0 and spare > needed
        first: i64 = 0
        second: i64 = 0
        if not card & _KINGS and spare >= needed:
            tops = at.table & ~at.covered
            first, second = _parent(card, False) & tops, _parent(card, True) & tops
        if card & self._lids:
            return opens or first | second != 0

        # The card is lifted; whatever lies on it stays on it.
        talon, table = at.talon & ~card, at.table | card
        bottoms, on_second, covered = at.bottoms & ~card, at.on_second & ~card, at.covered
        if card & at.table & ~at.bottoms:
            covered &= ~_parent(card, card & at.on_second != 0)
        if opens:
            self._meet(talon, table, bottoms | card, on_second, offset, covered)
        if first:
            self._meet(talon, table, bottoms, on_second, offset, covered | first)
        if second:
            self._meet(talon, table, bottoms, on_second | card, offset, covered | second)
        if card & homeward:
            self._meet(talon, table ^ card, bottoms, on_second, offset, covered)
        return False
