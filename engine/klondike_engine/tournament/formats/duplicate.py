"""The whole field races each deal together, and scores matchpoints against each other."""

from collections import Counter
from collections.abc import Mapping

from klondike_engine.tournament.formats import points
from klondike_engine.tournament.stage import Length, Match, Options, Slot, Stage, Standing

KNOCKOUT = False
BY_ROUNDS = True

_USUAL_DEALS = 6


def pair(stage: Stage) -> list[Match]:
    number = points.next_round(stage, _deals(stage.options))
    players = tuple(points.available(stage))
    return [] if number is None or len(players) < 2 else [_deal(number, players)]


def standings(stage: Stage) -> list[Standing]:
    field = points.field(stage)
    deals = [_matchpoints(m.outcome.places, len(field)) for m in stage.matches if m.outcome]
    counted = max(1, len(deals) - stage.options.drop_worst)
    scores = {p: sorted((deal.get(p, 0.0) for deal in deals), reverse=True) for p in field}
    tiebreaks = {}
    if stage.options.drop_worst:
        tiebreaks["All deals"] = {p: sum(own, 0.0) for p, own in scores.items()}
    tiebreaks["Deals won"] = {p: float(own.count(len(field) - 1)) for p, own in scores.items()}
    return points.table({p: sum(own[:counted], 0.0) for p, own in scores.items()}, tiebreaks)


def stale(stage: Stage) -> list[str]:
    return []


def openings(stage: Stage) -> list[int]:
    return [len(stage.seeds)] if points.rounds_paired(stage) < _deals(stage.options) else []


def outline(stage: Stage) -> list[Slot]:
    players = tuple(points.available(stage))
    later = range(points.rounds_paired(stage) + 1, _deals(stage.options) + 1)
    return [points.slot(m) for m in (*stage.matches, *(_deal(number, players) for number in later))]


def length(players: int, options: Options) -> Length:
    return Length(_deals(options), 0, _deals(options))


def _deals(options: Options) -> int:
    return options.rounds or max(_USUAL_DEALS, 2 * options.drop_worst)


def _deal(number: int, players: tuple[str, ...]) -> Match:
    return Match(f"deal-{number}", number, f"Deal {number}", players)


def _matchpoints(places: Mapping[str, int], field: int) -> dict[str, float]:
    """One for each player beaten and a half for each tied.

    Whoever did not race counts as beaten, so that every deal is worth the same.
    """
    worth = {}
    behind = field
    for place, sharing in sorted(Counter(places.values()).items()):
        behind -= sharing
        worth[place] = behind + (sharing - 1) / 2
    return {player: worth[place] for player, place in places.items()}
