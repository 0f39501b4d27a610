"""Replays written by hand, as parsed JSON."""

from msgspec import to_builtins

from klondike_engine import Game
from tests.support.deals import QUICK_WIN, deal_of, rules_of

SEED = "0123456789abcdef" * 4
MOVE_MS = 100
WON_AT = MOVE_MS * len(QUICK_WIN["solution"])


def replay_of(deal, rules, origin, *lines):
    """Of players who made these moves at a steady pace, and placed in this order."""
    players = []
    for place, line in enumerate(lines or [["D"]], 1):
        game = Game(deal, rules)
        for move in line:
            game.play(move)
        players.append(
            {
                "name": ("North", "South")[place - 1],
                "bot": False,
                "place": place,
                "status": "won" if game.won else "cut_off",
                "foundation": game.view.best_foundation,
                "moves": [[MOVE_MS * seq, move] for seq, move in enumerate(line, 1)],
            }
        )
    return {
        "format": 1,
        "race": "abcd2345",
        "rules": to_builtins(rules),
        "seed": deal.seed,
        "commitment": deal.commitment(rules),
        "origin": origin,
        "deal": {"tableau": [list(column) for column in deal.tableau], "stock": list(deal.stock)},
        "players": players,
    }


def duel():
    """North wins, and South is cut off by the finish window."""
    lines = QUICK_WIN["solution"], ["D", "D"]
    return replay_of(deal_of(QUICK_WIN, SEED), rules_of(QUICK_WIN), "layout", *lines) | {
        "time_limit": 600,
        "finish_window": 60,
        "ending": "finish_window",
        "duration": WON_AT + 60_000,
    }
