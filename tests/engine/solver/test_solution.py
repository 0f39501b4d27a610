import pickle

import pytest
from msgspec.structs import replace

from klondike_engine import PRESETS, Deal, Game, Move, Rules
from klondike_engine.solver import solution, solve
from klondike_engine.solver.plan import tidied, wins
from klondike_engine.solver.solution import Budget, decide
from tests.support.deals import QUICK_WIN, SAMPLE, deal_of, rules_of
from tests.support.endgames import position

HARD = next(reference for reference in SAMPLE if reference["id"] == "d1p1-0000")


def game_of(reference):
    return Game(deal_of(reference), rules_of(reference))


def played(game, moves):
    for move in moves:
        game.play(move)
    return game


@pytest.mark.parametrize("reference", SAMPLE, ids=lambda reference: reference["id"])
def test_verdicts_agree_with_other_solvers_and_no_trap_loses_a_win(reference):
    if reference["verdict"] == "winnable":
        verdict, moves = decide(game_of(reference), Budget(200_000, None))
        assert verdict == "winnable"
        assert played(game_of(reference), moves).won
    else:
        assert solve(game_of(reference), max_nodes=500).verdict != "winnable"


def test_most_lost_deals_are_proved_lost_in_a_few_nodes():
    lost = [reference for reference in SAMPLE if reference["verdict"] == "unwinnable"]
    verdicts = [solve(game_of(reference), max_nodes=1_000).verdict for reference in lost]
    assert verdicts.count("unwinnable") >= len(lost) // 2


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        Rules(draw=3, empty_column="any"),
        Rules(draw=3, reshuffle=True, open_waste=True),
        Rules(passes=3, reshuffle=True),
        Rules(group_limit=True, empty_column="any", aces_first=True),
        Rules(draw=3, passes=100),
    ],
    ids=[*PRESETS, "any", "endless reshuffles", "counted reshuffles", "strict any", "100 passes"],
)
def test_wins_are_found_under_every_kind_of_rules(rules):
    games = (Game(Deal.from_seed(seed), rules) for seed in range(18, 60))
    answers = ((game, solve(game, max_nodes=700).moves) for game in games)
    assert played(*next(answer for answer in answers if answer[1])).won


@pytest.mark.parametrize("rules", [Rules(), Rules(draw=3, reshuffle=True), Rules(passes=9)])
def test_a_game_is_solved_from_where_it_stands_and_left_as_it_was(rules):
    game = played(Game(deal_of(QUICK_WIN), rules), ["D"] * 30 + ["U"] * 6)
    before = pickle.dumps(game)
    moves = solve(game).moves
    assert pickle.dumps(game) == before
    assert played(game, moves).won


def test_a_won_game_needs_no_moves():
    assert solve(played(game_of(QUICK_WIN), QUICK_WIN["solution"]), max_nodes=0).moves == []


@pytest.mark.parametrize("nodes", [0, 1, 300])
def test_a_node_budget_that_runs_out_is_unknown(nodes):
    assert solve(game_of(HARD), max_nodes=nodes) == solution.Solution("unknown", None, nodes)


def test_time_that_runs_out_is_unknown():
    late = iter([False, False, True])
    answer = solve(game_of(HARD), out_of_time=lambda: next(late))
    assert (answer.verdict, answer.moves) == ("unknown", None)
    assert answer.nodes > 0


def test_memory_that_runs_out_is_unknown(monkeypatch):
    monkeypatch.setattr(solution, "MAX_POSITIONS", 200)
    assert solve(game_of(HARD)).verdict == "unknown"


def test_a_line_that_the_engine_does_not_confirm_is_never_reported(monkeypatch):
    monkeypatch.setattr(solution, "moves_for", lambda game, plan: ["D"])
    with pytest.raises(AssertionError, match="does not win"):
        solve(game_of(QUICK_WIN))


def test_the_group_limit_can_lose_a_game():
    columns = [(["JH"], ["QS", "JD"]), ([], ["KH"]), (["TD", "QD", "QH"], ["KS"]), ([], ["KD"])]
    rules = Rules(take_back=False)
    assert solve(position(columns, [], rules)).verdict == "winnable"
    assert solve(position(columns, [], replace(rules, group_limit=True))).verdict == "unwinnable"


def test_detours_are_cut_from_a_win():
    game = position([([], ["KH", "QS"]), ([], ["KD"]), ([], ["KS"])], [], Rules())
    detour = ["QS>T2", "QS>F", "KH>F", "KH>T1", "KH>F", "KD>F", "KS>F"]
    moves = tidied(game, [Move(move) for move in detour])
    assert moves == ["QS>F", "KH>F", "KD>F", "KS>F"]


def test_each_card_move_of_a_solution_turns_a_card_or_is_needed():
    game = game_of(QUICK_WIN)
    moves = solve(game).moves
    assert len(moves) < 180
    for at, move in enumerate(moves):
        needless = move != "D" and wins(game, moves[at + 1 :])
        turned = game.play(move)
        assert turned or not needless
