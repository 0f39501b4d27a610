"""Single elimination, with a match for third place if wanted."""

from functools import cache

from klondike_engine.tournament.formats import knockout
from klondike_engine.tournament.formats.knockout import Tie
from klondike_engine.tournament.stage import Bracket, Length, Match, Options, Slot, Stage, Standing

KNOCKOUT = True
BY_ROUNDS = False

_TITLES = {0: "Final", 1: "Semi-final", 2: "Quarter-final"}


def pair(stage: Stage) -> list[Match]:
    return knockout.pair(_draw_of(stage), stage)


def standings(stage: Stage) -> list[Standing]:
    return knockout.standings(_draw_of(stage), stage)


def stale(stage: Stage) -> list[str]:
    return knockout.stale(_draw_of(stage), stage)


def openings(stage: Stage) -> list[int]:
    return knockout.openings(_draw_of(stage), stage)


def outline(stage: Stage) -> list[Slot]:
    return knockout.outline(_draw_of(stage), stage)


def length(players: int, options: Options) -> Length:
    sure = 2 if players == 4 and options.third_place else 1
    return Length(knockout.rounds_for(players), 1, sure)


def _draw_of(stage: Stage) -> tuple[Tie, ...]:
    return _draw(knockout.rounds_for(len(stage.seeds)), stage.options.third_place)


@cache
def _draw(rounds: int, third_place: bool) -> tuple[Tie, ...]:
    ties = []
    for number in range(1, rounds + 1):
        title = _TITLES.get(rounds - number, f"Round {number}")
        bracket: Bracket = "final" if number == rounds else "main"
        for row, sides in enumerate(knockout.main_sides(rounds, number), 1):
            ties.append(Tie(f"{number}-{row}", number, title, bracket, sides, number))
    if third_place and rounds > 1:
        semi = rounds - 1
        sides = (("loser", f"{semi}-1"), ("loser", f"{semi}-2"))
        ties.append(Tie("third", rounds, "Third place", "third", sides, semi))
    return tuple(ties)
