"""How hard a deal is for players who cannot see the hidden cards."""

from klondike_engine.bots import new_bot
from klondike_engine.game.deal import Deal
from klondike_engine.game.game import Game
from klondike_engine.game.rules import Rules

# Bots of one level mostly all win a deal or all lose it; it takes several levels to spread deals.
PANEL = tuple((level, seed) for seed in range(3) for level in ("hard", "easy", "medium"))

WINS_FOR_GRADE = {"easy": range(8, 10), "medium": range(4, 7), "hard": range(1, 4)}
"""How many of the panel's games are won."""


def bot_wins(deal: Deal, rules: Rules, level: str, seed: int) -> bool:
    """Every move is made on the engine, so a win proves the deal winnable."""
    game, bot = Game(deal, rules), new_bot(level, seed)
    while (move := bot(game.view)) is not None:
        game.play(move)
    return game.won


def earns_grade(deal: Deal, rules: Rules, grade: str) -> bool:
    """Whether the panel's first player wins the deal, and the whole panel's wins fit the grade."""
    band, wins = WINS_FOR_GRADE[grade], 0
    for played, player in enumerate(PANEL, 1):
        wins += bot_wins(deal, rules, *player)
        # Most deals are lost by everyone, and leaving at the first loss makes those cheap.
        if not wins or wins > band[-1] or wins + len(PANEL) - played < band[0]:
            return False
    return True
