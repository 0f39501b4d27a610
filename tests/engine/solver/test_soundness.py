"""The solver against a search that prunes nothing. Its wins are replayed, so losses matter most."""

from collections import Counter
from random import Random

import pytest

from klondike_engine import Game, Rules
from klondike_engine.solver import solve
from klondike_engine.solver.solution import Budget, decide
from tests.support.deals import SOLVED, deal_of, rules_of
from tests.support.endgames import EVERY_RULES, plainly_winnable, position, random_endgame


def judge(random, rules):
    """Stray from an endgame until the solver calls it lost, and ask the plain search about that."""
    game = random_endgame(random, rules)
    for _ in range(4):
        verdict, _ = decide(game, Budget(1_000, None))
        if verdict == "unwinnable":
            plain = plainly_winnable(game, most_positions=300)
            assert not plain, (rules, game.true_piles(), game.view.face_down, game.view.drawn)
            return "proved lost" if plain is False else "too large"
        for _ in range(3):
            if moves := game.legal_moves():
                game.play(random.choice(moves))
    return verdict


@pytest.mark.parametrize("empty_column", ["king", "any"])
@pytest.mark.parametrize("take_back", [False, True])
@pytest.mark.parametrize("group_limit", [False, True])
def test_no_endgame_called_lost_can_be_won(empty_column, take_back, group_limit):
    chosen = (empty_column, take_back, group_limit)
    random = Random(str(chosen))
    family = [r for r in EVERY_RULES if (r.empty_column, r.take_back, r.group_limit) == chosen]
    outcomes = Counter(judge(random, rules) for rules in family * 3)
    assert outcomes["proved lost"] >= 8
    assert outcomes["winnable"] >= 4


@pytest.mark.parametrize("reference", SOLVED, ids=lambda reference: reference["id"])
def test_no_position_on_a_known_win_is_called_lost(reference):
    game = Game(deal_of(reference), rules_of(reference))
    for number, move in enumerate(reference["solution"]):
        if number % 5 == 0:
            assert solve(game, max_nodes=10).verdict != "unwinnable", number
        game.play(move)


@pytest.mark.parametrize(
    ("columns", "talon", "drawn", "rules"),
    [
        pytest.param(
            ["/ KC QH JC", "/", "/ KH", "9C KS / KD QS JD TC"],
            "TD QC QD JH",
            4,
            Rules(take_back=False),
            id="a move that waits is followed by its twin going up",
        ),
        pytest.param(
            ["KC KS 9S / KH", "TC KD QH / TS"],
            "QD JH 9C QS JS JD JC QC",
            4,
            Rules(draw=3, empty_column="any"),
            id="a position is met again with other cards in reach",
        ),
        pytest.param(
            ["QS 8S / KS", "KC JC / JD"],
            "JH 9S 9D KH KD QC QD TS QH TD JS",
            6,
            Rules(draw=3, passes=3),
            id="the same under a pass limit",
        ),
    ],
)
def test_narrow_wins_survive_the_pruning(columns, talon, drawn, rules):
    piles = [[part.split() for part in column.split("/")] for column in columns]
    assert solve(position(piles, talon.split(), rules, drawn)).verdict == "winnable"
