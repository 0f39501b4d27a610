"""What the knockouts share: a fixed draw of ties, filled in from the seeds and the outcomes."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from klondike_engine.tournament.formats.points import places_by, walkover
from klondike_engine.tournament.stage import Bracket, Match, Outcome, Slot, Stage, Standing

Source: TypeAlias = tuple[Literal["winner", "loser"], str]


class Tie(NamedTuple):
    """A place for a match. A draw lists each after those that it is filled from."""

    key: str
    round: int
    title: str
    bracket: Bracket
    sides: tuple[Source | int, Source | int]
    """A number is an index into the seeds."""
    depth: int
    """How far a player has come who gets here and wins nothing more. Deeper places higher."""
    reset: bool = False
    """Played only if the tie that it is filled from was won by its second side."""


class _Side(NamedTuple):
    player: str | None
    known: bool = True
    missed: bool = False
    """They come from a match that they were absent from."""


_NOBODY = _Side(None)
_UNKNOWN = _Side(None, known=False)


class _Filled(NamedTuple):
    tie: Tie
    sides: tuple[_Side, _Side]
    match: Match | None
    winner: str | None


def rounds_for(players: int) -> int:
    return max(1, (players - 1).bit_length())


def seeding(rounds: int) -> list[int]:
    """The indexes of the seeds down the first round, so that the best meet as late as can be."""
    order = [0]
    for _ in range(rounds):
        last = 2 * len(order) - 1
        order = [index for seed in order for index in (seed, last - seed)]
    return order


def main_sides(rounds: int, number: int) -> list[tuple[Source | int, Source | int]]:
    """The sides of each tie in a round of the main bracket, whose keys are like ``2-1``."""
    if number == 1:
        order = seeding(rounds)
        return list(zip(order[::2], order[1::2], strict=True))
    return [
        (("winner", f"{number - 1}-{2 * row + 1}"), ("winner", f"{number - 1}-{2 * row + 2}"))
        for row in range(2 ** (rounds - number))
    ]


def pair(draw: Sequence[Tie], stage: Stage) -> list[Match]:
    paired = {match.key for match in stage.matches}
    filled = _fill(draw, stage, pairing=True)
    return [match for _, _, match, _ in filled if match and match.key not in paired]


def stale(draw: Sequence[Tie], stage: Stage) -> list[str]:
    sound = {tie.key for tie, _, match, _ in _fill(draw, stage) if match}
    return [match.key for match in stage.matches if match.key not in sound]


def standings(draw: Sequence[Tie], stage: Stage) -> list[Standing]:
    """Those who can still win come first, and then it is how far each has come."""
    reached: dict[str, tuple[bool, float]] = {}
    eliminated: dict[str, bool] = {}
    for tie, sides, match, winner in _fill(draw, stage):
        decided = bool(match and match.outcome)
        for player in (side.player for side in sides if side.player is not None):
            won = player == winner
            contending = tie.bracket != "third" and (won or not decided)
            reached[player] = (contending, tie.depth + won / 2)
            eliminated[player] = decided and not contending
    merits = {player: reached[player] for player in stage.seeds if player is not None}
    return [
        Standing(player, place, eliminated=eliminated[player])
        for player, place in places_by(merits)
    ]


def openings(draw: Sequence[Tie], stage: Stage) -> list[int]:
    """The first-round byes from which no result has followed, the lowest seed's first."""
    settled: set[str] = set()
    found = []
    for tie, sides, match, winner in reversed(_fill(draw, stage)):
        if match and match.outcome and len(match.players) == 2:
            settled.add(tie.key)
        if tie.key in settled:
            settled.update(source[1] for source in tie.sides if not isinstance(source, int))
        elif winner is not None or match is None:
            for source, side in zip(tie.sides, sides, strict=True):
                if isinstance(source, int) and side.player is None:
                    found.append(source)
    return sorted(found)


def outline(draw: Sequence[Tie], stage: Stage) -> list[Slot]:
    """Leaves out the ties that nobody can reach."""
    slots: dict[str, Slot] = {}
    for tie, (first, second), _, _ in _fill(draw, stage):
        if first == second == _NOBODY:
            continue
        sources = tuple(
            None if isinstance(source, int) or source[1] not in slots else source
            for source in tie.sides
        )
        players = (first.player, second.player)
        slots[tie.key] = Slot(tie.key, tie.round, tie.title, tie.bracket, players, sources)
    return list(slots.values())


def _fill(draw: Sequence[Tie], stage: Stage, *, pairing: bool = False) -> list[_Filled]:
    """Each tie with its players and its match. A stale match counts as not yet paired."""
    paired = {match.key: match for match in stage.matches}
    arrivals: dict[Source | int, _Side] = {
        index: _Side(player) for index, player in enumerate(stage.seeds)
    }
    won_by_second: set[str] = set()
    filled = []
    for tie in draw:
        first, second = (arrivals.get(source, _NOBODY) for source in tie.sides)
        if tie.reset and first.known and (second == _NOBODY or first.player not in won_by_second):
            first = second = _NOBODY
        match, winner, loser = None, _UNKNOWN, _UNKNOWN
        if first == second == _NOBODY:
            winner = loser = _NOBODY
        elif first.known and second.known:
            players = tuple(side.player for side in (first, second) if side.player is not None)
            missed = {side.player for side in (first, second) if side.missed}
            match = paired.get(tie.key)
            if match is None and pairing:
                outcome = _unplayed(players, missed, stage.out)
                match = Match(tie.key, tie.round, tie.title, players, outcome, tie.bracket)
            elif match and not _follows(match, players, missed):
                match = None
            if match and match.outcome:
                winner, loser = _winner_and_loser(players, match.outcome)
                if tie.bracket == "final" and second.player and winner.player == second.player:
                    won_by_second.add(second.player)
        arrivals["winner", tie.key], arrivals["loser", tie.key] = winner, loser
        filled.append(_Filled(tie, (first, second), match, winner.player))
    return filled


def _unplayed(
    players: tuple[str, ...], missed: set[str | None], out: frozenset[str]
) -> Outcome | None:
    """How a tie is decided without a game, if it is. Only turning up ends a run of absence."""
    if len(players) == 2 and out.isdisjoint(players):
        return None
    through = [player for player in players if player not in out and player not in missed]
    if through and len(players) == 1:
        return Outcome("bye", {players[0]: 1})
    return walkover(through)


def _follows(match: Match, players: tuple[str, ...], missed: set[str | None]) -> bool:
    unearned = match.outcome and match.outcome.kind == "bye" and match.players[0] in missed
    return match.players == players and not unearned


def _winner_and_loser(players: tuple[str, ...], outcome: Outcome) -> tuple[_Side, _Side]:
    places = outcome.places
    if not places:
        return _NOBODY, _NOBODY
    winner = min(places, key=places.__getitem__)
    losers = [_Side(player, missed=player not in places) for player in players if player != winner]
    return _Side(winner), losers[0] if losers else _NOBODY
