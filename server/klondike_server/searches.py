"""The work that worker processes do: the engine's searches, given entropy and a clock."""

import secrets
import time
from collections.abc import Callable, Sequence

from klondike_engine import Deal, Game, Rules
from klondike_engine.bots import timed_line
from klondike_engine.dealing import find_deal
from klondike_engine.race.seat import Moved, play
from klondike_engine.solver.review import Review, review


def fresh_seed() -> str:
    return secrets.token_hex(32)


def find_seeds(kind: str, rules: Rules, count: int, seconds: float) -> list[str]:
    """The seeds of up to ``count`` deals of that kind: as many as the time allows."""
    out_of_time = _budget(seconds)
    seeds: list[str] = []
    while len(seeds) < count:
        deal = find_deal(kind, rules, iter(fresh_seed, None), out_of_time)
        if deal is None:
            break
        seeds.append(deal.seed_or_zero)
    return seeds


def bot_line(deal: Deal, rules: Rules, level: str) -> list[tuple[int, Moved]]:
    """A house bot's whole game, each move with its time from the start."""
    game = Game(deal, rules)
    line = timed_line(deal, rules, level, secrets.randbits(60))
    return [(at, play(game, move)) for at, move in line]


def review_game(deal: Deal, rules: Rules, moves: Sequence[str], seconds: float) -> Review:
    return review(deal, rules, moves, out_of_time=_budget(seconds))


def _budget(seconds: float) -> Callable[[], bool]:
    # Processor time, so that a busy machine gives the same answers, only later.
    deadline = time.process_time() + seconds
    return lambda: time.process_time() >= deadline
