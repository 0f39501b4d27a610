"""Holding the service to the promise: what it has on record, against what clients were told."""

import time
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from msgspec import to_builtins
from msgspec.json import decode, encode

from klondike_engine import Deal, Game, IllegalMove, Rules
from klondike_engine.race.verify import BadReplay, verify
from klondike_server.store.clock import LONGEST_PAUSE_MS
from tests.support.wire import Site

CLOCK_SLACK_MS = 500
"""A server's reading of the clock is an estimate, good to a tick."""


@dataclass
class Records:
    """As the HTTP API gives them."""

    races: dict[str, dict]
    replays: dict[str, dict]
    listed_results: list[str]
    events: dict[str, dict]
    histories: dict[str, list[dict]]
    profiles: dict[str, dict]
    read_at: float


async def read_records(url, ledger):
    site = Site(url)
    try:
        races = await _found(site, {race: (f"/api/races/{race}", None) for race in ledger.races})
        ended = [race for race, state in races.items() if state["race"]["phase"] == "ended"]
        mine = await _found(
            site, {p: ("/api/players/me/data", {"token": t}) for p, t in ledger.regulars.items()}
        )
        return Records(
            races,
            await _found(site, {race: (f"/api/races/{race}/replay", None) for race in ended}),
            [item["result"]["race"] for item in await site.every("/api/results")],
            await _found(
                site, {code: (f"/api/tournaments/{code}", None) for code in ledger.events}
            ),
            {player: data["history"] for player, data in mine.items()},
            {player: data["profile"] for player, data in mine.items()},
            time.time(),
        )
    finally:
        await site.close()


async def _found(site, requests):
    """Each is a path and who asks. Whatever the server does not know is left out."""
    answers = {name: await site.call("GET", *request) for name, request in requests.items()}
    known = {name: a for name, a in answers.items() if a.status_code not in (401, 404)}
    return {name: answer.raise_for_status().json() for name, answer in known.items()}


def breaches(ledger, records):
    """Every way in which the promise was broken, in words."""
    found = list(ledger.complaints)
    known = {*records.races, *records.events, *records.histories}
    remade = {race for race, notes in ledger.races.items() if notes.remade and not notes.lines}
    # A cancelled race is soon erased, so this is also how a no-show may come to light.
    told = [*ledger.races.keys() - remade, *ledger.events, *ledger.regulars]
    found += (f"{name}: it has vanished" for name in told if name not in known)
    listed = Counter(records.listed_results)
    for race, state in records.races.items():
        notes, replay = ledger.races[race], records.replays.get(race)
        if replay is None:
            found += (f"{race}: {words}" for words in _unplayed(notes, state["race"]))
            continue
        if listed[race] != 1:
            found.append(f"{race}: its result is listed {listed[race]} times")
        if not ledger.began - 2 <= replay["date"] <= records.read_at + 2:
            found.append(f"{race}: it is dated by a wrong clock")
        for check in (_moves, _result, _time_given):
            found += (f"{race}: {words}" for words in check(notes, state, replay))
    for code, event in records.events.items():
        found += (f"{code}: {words}" for words in _event(ledger.events[code], event, records))
    for player in records.histories:
        found += (f"{player}: {words}" for words in _career(player, records))
    for outage in ledger.outages:
        uncounted = max(outage.surely_down * 1000 - LONGEST_PAUSE_MS, 0)
        maybe_up = outage.between_readings * 1000 - uncounted
        if not -CLOCK_SLACK_MS <= outage.after - outage.before <= maybe_up + CLOCK_SLACK_MS:
            found.append(f"the clock ran during an outage: {outage}")
    return found


def _unplayed(notes, race):
    if race["phase"] != "cancelled" or notes.results or notes.lines:
        yield f"it is {race['phase']}, and has no replay"
    elif not notes.remade:
        yield "a player was counted as a no-show"


def _moves(notes, state, replay):
    try:
        verify(replay)
    except BadReplay as error:
        yield f"its replay does not verify: {error}"
    deal = Deal(replay["deal"]["tableau"], replay["deal"]["stock"], replay["seed"])
    for player in replay["players"]:
        game, kept = Game(deal, Rules(**replay["rules"])), []
        try:
            for seq, (_, move) in enumerate(player["moves"], 1):
                kept.append((seq, move, tuple(game.play(move))))
        except IllegalMove:
            continue
        for boards, rows in notes.watched:
            row, board = rows[player["id"]], boards.get(player["id"])
            sealed = state["race"]["settings"]["spectators"] == "sealed"
            if row.moves != len(kept) or not (board == game.board() or (sealed and not board)):
                yield f"a spectator was left with another game of {player['name']}'s"
        if player["bot"]:
            continue
        line = notes.lines[player["id"]]
        for seq, move, _ in sorted(set(line.acknowledged) - set(kept)):
            yield f"{player['name']}'s acknowledged move {seq}, {move}, is lost"
        for seq, move, _ in sorted(set(kept) - set(line.acknowledged)):
            if (seq, move) not in line.in_doubt:
                yield f"{player['name']}'s move {seq}, {move}, was never acknowledged"


def _result(notes, state, replay):
    if notes.called_off or any(_plain(heard) != state["result"] for heard in notes.results):
        yield "someone heard another result"
    standings = [(row["id"], row["place"], row["status"]) for row in state["result"]["standings"]]
    if standings != [(row["id"], row["place"], row["status"]) for row in replay["players"]]:
        yield "its result and its replay disagree"


def _time_given(notes, state, replay):
    if not notes.played_to_the_limit:
        for player in replay["players"]:
            if player["status"] == "cut_off":
                # The logs have no race in them, so this is all there is to find its faults by.
                began = time.strftime("%T", time.gmtime(state["race"]["date"]))
                times = [at for at, _ in player["moves"]]
                yield (
                    f"{player['name']} was cut off by the {replay['ending']} after"
                    f" {replay['duration']} ms; race made at {began} UTC, moves at {times}"
                )
    elif replay["ending"] == "time_limit" and replay["duration"] < replay["time_limit"] * 1000:
        yield "it was closed before its time"


def _event(notes, event, records):
    matches = event["matches"]
    if event["phase"] != "ended":
        yield f"it is {event['phase']}"
    if not matches or len(matches) != (notes.games or len(matches)):
        yield f"it had {len(matches)} matches"
    if any(_plain(heard) != {match["id"]: match for match in matches} for heard in notes.followed):
        yield "an entrant was left with other matches"
    games = [race for match in matches for race in match["races"]]
    if sorted(games) != sorted(
        race
        for race, state in records.races.items()
        if state["race"]["tournament"] == event["tournament"]
    ):
        yield "the games on its record are not the games played"
    for match in matches:
        if match["outcome"] != "played" or len(match["places"]) != len(match["players"]):
            yield f"match {match['id']} was not played by all: {match['outcome']}"
        elif last := records.replays.get(match["races"][-1]):
            if match["places"] != {player["id"]: player["place"] for player in last["players"]}:
                yield f"match {match['id']} disagrees with its replay"
            if last["date"] < notes.starts_at - 1:
                yield f"match {match['id']} was played before the start"


def _career(player, records):
    history = records.histories[player][::-1]
    played = [
        (race, row["place"])
        for race, replay in records.replays.items()
        for row in replay["players"]
        if row["id"] == player
    ]
    if sorted((row["race"], row["place"]) for row in history) != sorted(played):
        yield "their history is not their races, once each"
    quick = [race for race, _ in played if records.races[race]["race"]["kind"] == "quick"]
    changes = [row["rating"] for row in history if row["rating"]]
    counted = sum(preset["rated_races"] for preset in records.profiles[player]["presets"])
    if not len(quick) == len(changes) == counted:
        yield f"{len(quick)} rated races were counted as {len(changes)} and {counted}"
    if any(earlier[1] != later[0] for earlier, later in pairwise(changes)):
        yield "their rating does not follow from one race to the next"


def _plain(message):
    return decode(encode(to_builtins(message)))
