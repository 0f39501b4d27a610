from collections import Counter

from klondike_client.loadtest.lines import endless_line
from klondike_engine import PRESETS, Deal, Game, View


def test_lines_are_legal_varied_and_never_win():
    kinds, best = Counter(), 0
    for seed in range(40):
        game = Game(Deal.from_seed(seed), PRESETS["classic"])
        line = endless_line(View(game.board(), PRESETS["classic"]))
        move, restarts = next(line), 0
        while restarts < 3:
            kinds[move[2:4] or move] += 1
            restarts += move == "R"
            move = line.send(game.play(move))
            best = max(best, sum(game.board().foundations.values()))
    assert best == 51
    assert kinds.keys() == {"D", "U", "R", ">T", ">F"}
    assert kinds[">T"] + kinds[">F"] > kinds.total() / 4
