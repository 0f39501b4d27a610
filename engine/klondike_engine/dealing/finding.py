"""Finding a deal of the kind a race asks for."""

from collections.abc import Callable, Iterator

from klondike_engine.bots import new_bot
from klondike_engine.game.deal import Deal
from klondike_engine.game.game import Game
from klondike_engine.game.rules import Rules

KINDS = ("winnable", "easy", "medium", "hard", "random")


def find_deal(
    kind: str, rules: Rules, seeds: Iterator[str], out_of_time: Callable[[], bool]
) -> Deal | None:
    for seed in seeds:
        deal = Deal.from_seed(seed)
        if kind == "random":
            return deal
        if out_of_time():
            break
        game, bot = Game(deal, rules), new_bot("medium", 0)
        while (move := bot(game.view)) is not None:
            game.play(move)
        if game.won:
            return deal
    return None
