import pytest

from klondike_engine import Rules
from klondike_engine.bots import hint
from tests.engine.bots.games import wins
from tests.engine.game.tables import table


def followed(view):
    """The hints up to the first that turns a card, or until there are none."""
    moves, face_down = [], sum(view.face_down)
    while sum(view.face_down) == face_down and (move := hint(view)) is not None:
        view.play(move)
        moves.append(move)
        assert len(moves) < 50
    return moves


@pytest.mark.parametrize(
    ("view", "moves"),
    [
        (table("? 9C", "AS"), "AS>F"),
        (table("? 5H", "? ? ? ? 5D", "6S"), "5D>T3"),
        (table("? 5H", "7D", waste="6S 9C"), "D D 6S>T2 5H>T2"),
        (table("? 5H", "7D", up="6S"), "6S>T2 5H>T2"),
        (table("? 7S", "6S 5H", "6C", up="5S"), "5H>T3 6S>F 7S>F"),
        (table("? KS", "4D", "5C", "? 9C", "? 9S", "? JD", "? JH"), "4D>T3 KS>T2"),
    ],
    ids=["ace", "deepest column", "from the talon", "take back", "split a run", "clear a column"],
)
def test_hints_find_the_way_forward(view, moves):
    assert followed(view) == moves.split()


def test_the_hint_is_to_draw_while_the_stock_may_hold_something():
    assert hint(table("? 9C", stock=5)) == "D"


def test_with_one_pass_a_waste_card_is_played_before_it_is_buried():
    assert hint(table("? 9C", waste="8H", stock=5, passes=1)) == "8H>T1"


@pytest.mark.parametrize(
    "view",
    [
        table("? 9C 8H", "? 9S", waste="4D 2C"),
        table("? 5H", "7D", up="6S", take_back=False),
        table("? 5H 4S", "6S", "? 9C", "? 9S", "? JD", "? JH", "? 2D", group_limit=True),
        table("? 5H", "7D", waste="6S 9C 9S", draw=3),
    ],
    ids=["only a shift to and fro", "no take back", "run too long", "card never comes up"],
)
def test_there_is_no_hint_when_no_move_gets_anywhere(view):
    assert hint(view) is None


def test_following_hints_wins_most_draw_1_deals():
    assert wins("hints", Rules(), range(12)) > 6
