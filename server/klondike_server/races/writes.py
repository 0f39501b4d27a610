"""The writes that events call for: each append, with the gates, jobs and indexes it implies."""

from collections.abc import Callable, Sequence

from klondike_engine.protocol.codec import pack
from klondike_engine.race import events
from klondike_engine.race.events import RaceEvent
from klondike_engine.race.seat import SeatEvent, ending
from klondike_engine.race.series import Series
from klondike_engine.race.settings import milliseconds
from klondike_engine.race.state import Race
from klondike_engine.tournament import games
from klondike_engine.tournament.events import GameOver, TournamentEvent
from klondike_server import keys
from klondike_server.codes import new_code
from klondike_server.races.deals import StoredDeal
from klondike_server.store import FOREVER, Conflict, Store, Write


async def open_race(
    store: Store, opening: Callable[[Series, Write], Sequence[RaceEvent]], deal: StoredDeal
) -> str:
    """Store a race under a new code. ``opening`` begins its log, and may add to the write."""
    while True:
        write, series = Write(), Series(new_code())
        add_new_race(write, opening(series, write), deal)
        try:
            await store.commit(write)
            return series.race
        except Conflict as conflict:
            if conflict.reason != "version":
                raise


def add_new_race(write: Write, log: Sequence[RaceEvent], deal: StoredDeal) -> None:
    race = Race.fold((0, event) for event in log)
    write.records[keys.deal(race.id)] = pack(deal)
    write.records[keys.newest_race(race.series.id)] = race.id.encode()
    _add_events(write, race, 0, log)


def race_write(race: Race, log: Sequence[RaceEvent]) -> Write:
    write = Write(channels=[race.id])
    _add_events(write, race, race.version, log)
    return write


def seat_write(race: Race, player: str, version: int, log: Sequence[SeatEvent]) -> Write:
    """Moves, or a stop. They are stored only while the race is open."""
    seat_log = keys.seat_log(race.id, player)
    write = Write(
        gate=race.id,
        expect={seat_log: version},
        appends={seat_log: [pack(event) for event in log]},
        channels=[race.id],
    )
    if status := ending(log[-1]):
        # No version is expected of the race's log: finishes commute, and the gate orders them
        # before the close. So 500 seats can finish at once without a conflict.
        write.appends[keys.race_log(race.id)] = [pack(events.Finished(player, status))]
        write.jobs[keys.advance_job(race.id)] = 0
        if status == "won" and race.settings.finish_window is not None:
            write.gates[race.id] = milliseconds(race.settings.finish_window)
    return write


def add_reports(write: Write, tournament: str, reports: Sequence[TournamentEvent]) -> None:
    """News from a tournament's game. Like finishes, reports commute and expect no version."""
    write.appends[keys.tournament_log(tournament)] = [pack(report) for report in reports]
    write.channels.append(keys.tournament_log(tournament))
    if any(isinstance(report, GameOver) for report in reports):
        write.jobs[keys.tournament_job(tournament)] = 0


def _add_events(write: Write, race: Race, version: int, log: Sequence[RaceEvent]) -> None:
    write.expect[keys.race_log(race.id)] = version
    if log:
        write.appends[keys.race_log(race.id)] = [pack(event) for event in log]
    if race.tournament and (reports := games.reports(race, log)):
        add_reports(write, race.tournament, reports)
    settings, advance = race.settings, keys.advance_job(race.id)
    for event in log:
        match event:
            case events.Joined(player, level) if level is not None:
                write.jobs[keys.bot_job(race.id, player)] = 0
            case events.Left(player):
                write.unlisted.append((keys.seats(player), race.id))
            case events.CountdownBegun():
                write.jobs[advance] = milliseconds(settings.countdown)
                write.listed += [(keys.seats(player), race.id) for player in race.people]
            case events.Started():
                _add_start(write, race)
            case events.Closed():
                write.gates[race.id] = 0
                write.jobs[advance] = 0
            case events.Ended() | events.Cancelled():
                _add_end(write, race, ended=isinstance(event, events.Ended))
            case events.Voided():
                write.unlisted.append((keys.ENDED, race.id))
                write.jobs[keys.settle_job(race.id)] = 0


def _add_end(write: Write, race: Race, *, ended: bool) -> None:
    write.unlisted += [(keys.seats(player), race.id) for player in race.people]
    if race.day is not None:
        write.unlisted.append((keys.open_attempts(race.day), race.id))
    if ended and race.settings.listed:
        write.unlisted.append((keys.RUNNING, race.id))
        write.listed.append((keys.ENDED, race.id))
    if ended and race.people and not race.tournament:
        write.jobs[keys.settle_job(race.id)] = 0
        if race.settings.best_of > 1:
            write.jobs[keys.advance_job(race.id)] = 0


def _add_start(write: Write, race: Race) -> None:
    limit = race.settings.time_limit
    write.gates[race.id] = FOREVER if limit is None else milliseconds(limit)
    if limit is not None:
        write.jobs[keys.advance_job(race.id)] = milliseconds(limit)
    for player, entrant in race.players.items():
        if entrant.level is not None:
            write.jobs[keys.bot_job(race.id, player)] = 0
        elif race.settings.listed:
            write.records[keys.last_race(player)] = race.id.encode()
    if race.settings.listed:
        write.listed.append((keys.RUNNING, race.id))
