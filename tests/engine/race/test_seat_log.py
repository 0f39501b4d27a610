import random
from itertools import product

import pytest

from klondike_engine.game.cards import DECK
from klondike_engine.game.moves import NOTATION
from klondike_engine.race.seat_events import Dropped, Moved, Retired, Taken
from klondike_engine.race.seat_log import Events, SeatLog

WIDEST_SCORE = 2**21


def kept(events):
    keeper = Events()
    for event in events:
        keeper.append(event)
    return keeper


def test_every_move_that_a_game_can_have_is_packed_and_comes_back_equal():
    chance = random.Random(1)
    moves = [
        Moved(
            move,
            tuple(chance.sample(DECK, shown)),
            chance.randint(0, 52),
            chance.randint(0, 21),
            chance.randint(-2000, 800),
        )
        for move, shown in product(NOTATION, range(4))
    ]
    corners = product(
        [(), DECK[:3], DECK[-3:]], [0, 52], [0, 21], [-WIDEST_SCORE, WIDEST_SCORE - 1]
    )
    moves += [Moved(move, *rest) for rest in corners for move in ("D", "KS>T7")]
    events = kept(moves)
    assert list(events) == moves
    assert not events._whole


@pytest.mark.parametrize(
    "odd",
    [
        Moved("D", (), 0, 0, WIDEST_SCORE),
        Moved("D", (), 0, 0, -WIDEST_SCORE - 1),
        Moved("D", (), 0, 0, -(10**30)),
        Moved("D", (), 64, 0, 0),
        Moved("D", (), -1, 0, 0),
        Moved("D", (), 0, 64, 0),
        Moved("D", (), 0, -1, 0),
        Moved("D", DECK[:4], 0, 0, 0),
        Moved("D", ("AS", "??"), 0, 0, 0),
        Moved("7H>T8", (), 0, 0, 0),
    ],
)
def test_a_move_that_fits_no_number_is_kept_whole(odd):
    usual = Moved("D", ("AS",), 0, 21, 0)
    assert list(kept([usual, odd, usual, odd])) == [usual, odd, usual, odd]


def test_the_packing_knows_every_field_of_a_move():
    assert Moved.__struct_fields__ == ("move", "shown", "foundation", "face_down", "score")


def test_a_log_reads_as_the_list_of_its_entries():
    moved, now = Moved("AS>F", ("7H",), 1, 20, 15), 1_800_000_000_000
    events = [Taken("a"), moved, Dropped(), Taken("b"), moved, Retired("stopped")]
    entries = list(enumerate(events, now))
    log = SeatLog()
    assert (list(log), bool(log)) == ([], False)
    log.append(*entries[0])
    log.extend(entries[1:])
    assert (list(log), len(log), list(log.events)) == (entries, 6, events)
    assert (log[1], log[-1], log.between(2, 5)) == (entries[1], entries[-1], entries[2:5])
    with pytest.raises(IndexError):
        log[6]


def test_the_climb_has_each_change_in_the_cards_home_and_nothing_else():
    def home(count, score=0):
        return Moved("D", ("KS",), count, 21, score)

    events = [Taken("a"), home(0), home(1), home(1), Dropped(), home(2, 10**9), home(0), home(52)]
    log = SeatLog()
    log.extend(enumerate(events))
    assert log.climb(8) == [(2, 1), (5, 2), (6, 0), (7, 52)]
    assert (log.climb(5), log.climb(0)) == ([(2, 1)], [])
