"""Double elimination, with a reset of the final if wanted."""

from collections.abc import Iterator
from functools import cache

from klondike_engine.tournament.formats import knockout
from klondike_engine.tournament.formats.knockout import Source, Tie
from klondike_engine.tournament.stage import Length, Match, Options, Slot, Stage, Standing

KNOCKOUT = True
BY_ROUNDS = False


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
    return Length(2 * knockout.rounds_for(players) + options.reset, 1 + options.reset, 2)


def _draw_of(stage: Stage) -> tuple[Tie, ...]:
    return _draw(knockout.rounds_for(len(stage.seeds)), stage.options.reset)


@cache
def _draw(rounds: int, reset: bool) -> tuple[Tie, ...]:
    ties = [*_winners(rounds), *_losers(rounds)]
    last = 2 * rounds
    challenger: Source = ("winner", ties[-1].key) if rounds > 1 else ("loser", "1-1")
    ties.append(Tie("final", last, "Final", "final", (("winner", f"{rounds}-1"), challenger), last))
    if reset:
        again: tuple[Source, Source] = (("winner", "final"), ("loser", "final"))
        ties.append(Tie("reset", last + 1, "Final, reset", "final", again, last, reset=True))
    return tuple(sorted(ties, key=lambda tie: tie.round))


def _winners(rounds: int) -> Iterator[Tie]:
    for number in range(1, rounds + 1):
        title = "Winners' final" if number == rounds else f"Winners' round {number}"
        drops_to_round = max(2, 2 * number - 1)
        for row, sides in enumerate(knockout.main_sides(rounds, number), 1):
            yield Tie(f"{number}-{row}", number, title, "main", sides, drops_to_round)


def _losers(rounds: int) -> Iterator[Tie]:
    """Its rounds take turns: the survivors play each other, then those who have just dropped."""
    last = 2 * rounds - 2
    survivors: list[Source] = [("loser", f"1-{row + 1}") for row in range(2 ** (rounds - 1))]
    for number in range(1, last + 1):
        if number % 2:
            pairs = zip(survivors[::2], survivors[1::2], strict=True)
        else:
            pairs = zip(_dropping(number // 2 + 1, len(survivors)), survivors, strict=True)
        title = "Losers' final" if number == last else f"Losers' round {number}"
        ties = [
            Tie(f"L{number}-{row}", number + 1, title, "losers", sides, number + 1)
            for row, sides in enumerate(pairs, 1)
        ]
        yield from ties
        survivors = [("winner", tie.key) for tie in ties]


def _dropping(number: int, rows: int) -> list[Source]:
    """The losers of a winners' round, in the order that they enter the losers' bracket.

    Two players can have met only if they come from the same part of the winners' bracket, so each
    round's losers cross to a part that no earlier round's went to: the other half, then the other
    quarters, then the other eighths. Counting with the bits reversed gives that order.
    """
    bits = rows.bit_length() - 1
    crossing = sum(((number - 1) >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
    return [("loser", f"{number}-{(row ^ crossing) + 1}") for row in range(rows)]
