from collections import Counter

from klondike_engine.game.stuck import is_stuck
from tests.engine.game.tables import seeded_games, table, wander

BLOCKED = ("? 5C", "? 5S", "? 7C", "? 7S", "? 9C", "? 9S", "? JC")


def exhaustive_verdict(view, limit=300):
    """The definition, tried one move at a time with no shortcut; None if that takes too long."""
    hidden, frontier, known = sum(view.face_down), [view], set()
    while frontier:
        current = frontier.pop()
        for move in current.legal_moves():
            after = current.copy()
            after.play(move)
            if None in after.waste or sum(after.face_down) < hidden:
                return False
            if after.foundation_count > view.best_foundation:
                return False
            passes_used = after.recycles if view.rules.passes else None
            key = repr((after.board(), after.talon, passes_used))
            if key not in known:
                known.add(key)
                frontier.append(after)
        if len(known) > limit:
            return None
    return True


def test_a_player_with_only_idle_draws_is_stuck():
    assert is_stuck(table(*BLOCKED, waste="2D QD"))


def test_nobody_is_stuck_while_the_stock_holds_an_unseen_card():
    assert not is_stuck(table(*BLOCKED, waste="2D QD", stock=1))


def test_nobody_is_stuck_while_a_reshuffle_is_to_come():
    assert not is_stuck(table(*BLOCKED, waste="2D QD", reshuffle=True))
    assert is_stuck(table(*BLOCKED, waste="2D QD", reshuffle=True, passes=1))


def test_a_useful_card_counts_only_if_the_draws_can_reach_it():
    assert not is_stuck(table(*BLOCKED, waste="AD QD"))
    assert is_stuck(table(*BLOCKED, waste="AD QD", passes=1))
    assert is_stuck(table(*BLOCKED, waste="AD QD", draw=3))


def test_moving_a_card_to_and_fro_is_no_progress():
    view = table("? 5C 4D", *BLOCKED[1:])
    assert view.legal_moves() == ["4D>T2"]
    assert is_stuck(view)


def test_returning_to_the_best_foundation_count_is_no_progress():
    view = table(*BLOCKED, up="4D")
    view.play("4D>T1")
    assert "4D>F" in view.legal_moves()
    assert is_stuck(view)


def test_a_card_taken_back_can_be_the_way_on():
    columns = ("? 3C", *BLOCKED[1:])
    assert not is_stuck(table(*columns, up="4D"))
    assert is_stuck(table(*columns, up="4D", take_back=False))


def test_a_run_that_is_too_long_to_move_is_no_way_on():
    columns = ("? 5C 4D", "? 6D", "? 9H", "? 9D", "? 2C", "? 2S", "? JC")
    assert not is_stuck(table(*columns))
    assert is_stuck(table(*columns, group_limit=True))


def test_a_search_that_outgrows_its_budget_says_not_stuck():
    assert not is_stuck(table("? 5C 4D", *BLOCKED[1:]), budget=1)


def test_a_winner_is_not_stuck():
    assert not is_stuck(table(up="KC KD KH KS"))


def test_the_verdict_agrees_with_a_plain_exhaustive_search():
    verdicts = Counter()
    for game, random in seeded_games(150, seed=6):
        for number, move in enumerate(wander(game, random, 160, undo=0.02)):
            game.play(move)
            if number % 40 == 39 and (expected := exhaustive_verdict(game.view)) is not None:
                assert game.stuck == expected, (game.deal, game.rules, number)
                verdicts[expected] += 1
    assert min(verdicts[True], verdicts[False]) > 40
