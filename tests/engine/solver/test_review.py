import pytest

from klondike_engine import Game, IllegalMove, Rules
from klondike_engine.solver import solve
from klondike_engine.solver.review import Review, review
from tests.support.deals import QUICK_WIN, SAMPLE, SOLVED, deal_of, rules_of

ONE_PASS = next(reference for reference in SOLVED if reference["passes"] == 1)
DEAL, RULES = deal_of(ONE_PASS), Rules(passes=1)


def played(moves):
    game = Game(DEAL, RULES)
    for move in moves:
        game.play(move)
    return game


@pytest.fixture(scope="module")
def spoiled():
    """The first half of a win, and then the stock drawn to its end."""
    moves = ONE_PASS["solution"][:45]
    return moves + ["D"] * played(moves).board().stock


def test_a_win_needs_no_review():
    answer = review(deal_of(QUICK_WIN), Rules(), QUICK_WIN["solution"])
    assert answer == Review("won", None, None, [])


def test_the_losing_move_has_a_win_before_it_and_none_after(spoiled):
    answer = review(DEAL, RULES, spoiled)
    assert answer.verdict == "lost"
    assert answer.from_move == answer.losing_move - 1 >= 45
    assert played(spoiled[: answer.from_move] + answer.line).won
    assert solve(played(spoiled[: answer.losing_move])).verdict == "unwinnable"


def test_mistakes_that_were_undone_are_counted_but_not_blamed(spoiled):
    straight = review(DEAL, RULES, spoiled).losing_move
    before, mistake = spoiled[: straight - 1], spoiled[straight - 1]
    moves = [*spoiled, "R", *before, mistake, "U", mistake]
    answer = review(DEAL, RULES, moves)
    assert (answer.verdict, answer.losing_move) == ("lost", len(moves))
    assert played(moves[: answer.from_move] + answer.line).won


@pytest.mark.parametrize("ending", [[], ["D", "U"]])
def test_a_game_left_in_a_winnable_position_gets_a_line_from_there(ending):
    moves = ONE_PASS["solution"][:45] + ending
    answer = review(DEAL, RULES, moves)
    assert (answer.verdict, answer.losing_move) == ("still_winnable", None)
    assert answer.from_move == len(moves)
    assert played(moves + answer.line).won


def test_no_move_is_blamed_on_a_deal_that_could_not_be_won():
    lost = next(r for r in SAMPLE if (r["verdict"], r["passes"]) == ("unwinnable", None))
    answer = review(deal_of(lost), rules_of(lost), ["D", "D"])
    assert answer == Review("unwinnable_deal", None, None, [])


@pytest.mark.parametrize("budget", [{"max_nodes": 0}, {"out_of_time": lambda: True}])
def test_without_a_budget_nothing_is_determined(spoiled, budget):
    assert review(DEAL, RULES, spoiled, **budget) == Review("not_determined", None, None, [])


def test_a_review_cut_short_blames_no_move_but_offers_the_latest_win_it_found(spoiled):
    answers = (review(DEAL, RULES, spoiled, max_nodes=2**power) for power in range(4, 16))
    answer = next(answer for answer in answers if answer.line)
    assert (answer.verdict, answer.losing_move) == ("not_determined", None)
    assert played(spoiled[: answer.from_move] + answer.line).won


def test_moves_that_cannot_be_played_are_refused():
    with pytest.raises(IllegalMove):
        review(DEAL, RULES, ["U"])
