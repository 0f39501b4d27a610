"""A bot's game at a person's pace."""

from random import Random

from klondike_engine.bots.levels import LEVELS, new_bot
from klondike_engine.game.deal import Deal
from klondike_engine.game.game import Game
from klondike_engine.game.rules import Rules


def timed_line(deal: Deal, rules: Rules, level: str, seed: int) -> list[tuple[int, str]]:
    game, bot, random = Game(deal, rules), new_bot(level, seed), Random(seed)
    line, now = [], 0
    while (move := bot(game.view)) is not None:
        now += int(LEVELS[level].move_ms * random.uniform(0.5, 1.5))
        line.append((now, str(move)))
        game.play(move)
    return line
