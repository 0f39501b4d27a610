"""Who placed where, and why."""

from collections.abc import Mapping

from klondike_engine.race.results import Criterion, Placing
from klondike_engine.race.seat import Tally
from klondike_engine.race.settings import Ranking

_BY_POSITION: tuple[Criterion, ...] = ("foundation", "face_down", "reached")
CRITERIA: dict[Ranking, tuple[Criterion, ...]] = {
    "time": ("finished", "time", *_BY_POSITION),
    "moves": ("finished", "moves", "time", *_BY_POSITION),
    "score": ("score", "finished", "time", *_BY_POSITION),
}


def elapsed(at: int, started_at: int) -> int:
    # The position dealt, and the opening of a practice game, predate the start.
    return max(at - started_at, 0)


def order(tally: Tally, ranking: Ranking, started_at: int) -> list[int]:
    """A sort key with an entry for each of the ranking's criteria: lower is better."""
    won, best = tally.status == "won", tally.best
    reached = elapsed(best.at, started_at)
    key = [0 if won else 1, reached if won else 0, -best.foundation, best.face_down, reached]
    if ranking == "moves":
        key.insert(1, tally.moves if won else 0)
    elif ranking == "score":
        key.insert(0, -tally.score)
    return key


def rank(tallies: Mapping[str, Tally], ranking: Ranking, started_at: int) -> list[Placing]:
    """The final standings, best first. Whoever was still playing has been cut off."""
    keys = {player: order(tally, ranking, started_at) for player, tally in tallies.items()}
    players = sorted(keys, key=keys.__getitem__)
    placings: list[Placing] = []
    for index, player in enumerate(players):
        tally = tallies[player]
        decided_by: Criterion = "alone"
        if len(players) > 1:
            neighbour = players[index - 1 if index else 1]
            pairs = zip(CRITERIA[ranking], keys[player], keys[neighbour], strict=True)
            decided_by = next((name for name, ours, theirs in pairs if ours != theirs), "tie")
        reached = elapsed(tally.best.at, started_at)
        placings.append(
            Placing(
                id=player,
                place=placings[-1].place if index and decided_by == "tie" else index + 1,
                status="cut_off" if tally.status == "playing" else tally.status,
                time=reached if tally.status == "won" else None,
                foundation=tally.best.foundation,
                face_down=tally.best.face_down,
                reached=reached,
                moves=tally.moves,
                score=tally.score,
                decided_by=decided_by,
            )
        )
    return placings
