"""Counted time: the time on the race clock, less what a player spent waiting for the network.

A player waits one round trip for each card that they have not seen, since none may be sent early.
Each move carries its refund of that wait. docs/reference/fairness.md explains the bounds.
"""

from collections.abc import Iterable, Mapping
from typing import Final, NamedTuple

from msgspec.structs import replace

from klondike_engine.race.seat import Tally
from klondike_engine.race.seat_events import Moved, Retired, SeatEvent, ending
from klondike_engine.race.state import Race

MOST_FOR_A_MOVE: Final = 300
MOST_FOR_A_GAME: Final = 15_000
"""Enough for the start and every card of a deal. Only reshuffles make more cards new."""


class Timing(NamedTuple):
    """Times are milliseconds from the start."""

    counted: int
    raw: int
    """When it reached the server."""
    event: Moved | Retired


def differs(round_trip: int, known: int) -> bool:
    """By more than a steady line wavers."""
    return abs(round_trip - known) > 10 + known // 10


def refund(round_trip: int, gap: int, refunded: int) -> int:
    """For a move that arrived ``gap`` after an answer with a new card in it had left."""
    if 4 * gap < 3 * round_trip:
        return 0  # It was sent before the answer can have come, allowing for a quick trip.
    return min(min(round_trip, gap), min(MOST_FOR_A_MOVE, MOST_FOR_A_GAME - refunded))


def grace(race: Race, tallies: Mapping[str, Tally]) -> int:
    """How far behind the race clock the next move of anyone still playing could be counted."""
    playing = [tallies[player] for player in race.people if player not in race.finished]
    behind = [tally.refunded + MOST_FOR_A_MOVE * tally.was_shown_cards for tally in playing]
    return min(max(behind, default=0), MOST_FOR_A_GAME)


def timeline(race: Race, player: str, log: Iterable[tuple[int, SeatEvent]]) -> list[Timing]:
    """A seat's game as it counts.

    A win that is refunded more than the finish window puts the deadline in the past, so moves
    that were accepted meanwhile may be left out.
    """
    timings, refunded = [], 0
    last = race.deadline[0] - (race.starts_at or 0) if race.deadline else None
    for at, event in log:
        if isinstance(event, Moved | Retired):
            refunded += event.refund if isinstance(event, Moved) else 0
            if player in race.unordered and ending(event):
                at = race.win_of(player) + refunded
            raw = race.elapsed(at)
            if last is not None and raw - refunded > last:
                break
            timings.append(Timing(raw - refunded, raw, event))
    return timings


def recount(race: Race, player: str, log: Iterable[tuple[int, SeatEvent]]) -> Tally:
    """The tally of a seat's ``timeline``."""
    tally = Tally(race.settings.rules)
    for _, raw, event in timeline(race, player, log):
        tally.apply(event, (race.starts_at or 0) + raw)
    return tally


def needs_recount(race: Race, player: str, tally: Tally) -> bool:
    """Whether what others did has changed how the fold of this seat's log counts."""
    late = race.deadline is not None and tally.played_at - tally.refunded > race.deadline[0]
    return late or player in race.unordered


def ghost_line(
    race: Race, player: str, log: Iterable[tuple[int, SeatEvent]]
) -> list[tuple[int, Moved | Retired]]:
    """An ended game, to be played back at its counted times with nothing more to refund."""
    line: list[tuple[int, Moved | Retired]] = [
        (counted, replace(event, refund=0) if isinstance(event, Moved) else event)
        for counted, _, event in timeline(race, player, log)
    ]
    if not line or not ending(line[-1][1]):
        last = line[-1][0] if line else 0
        line.append((max(race.elapsed(race.closed_at or 0), last), Retired("stopped")))
    return line
