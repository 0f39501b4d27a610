"""The names of everything in the store. They are part of the stored format."""

import re
from collections.abc import Callable
from typing import TypeAlias

Key: TypeAlias = Callable[[str], str]
PairKey: TypeAlias = Callable[[str, str], str]


def _key(pattern: str) -> Callable[..., str]:
    """Makes a name from its parts, given in the order of the pattern."""
    return re.sub(r"\{\w+\}", "{}", pattern).format


EVERYONE = "everyone/"
"""The channel that every process hears."""
REVOCATIONS = "revocations/"
"""The channel that names a club, or an event or race of none, which may have shut someone out."""

# Logs.
race_log: Key = _key("race/{race}")
seat_log: PairKey = _key("seat/{race}/{player}")
packed_log: Key = _key("packed/{race}")
"""Takes the place of a compacted race's logs and deal, and holds any later events."""
tournament_log: Key = _key("tournament/{tournament}")
"""Also the channel of its news, as a race's id is of the race's."""
career_log: Key = _key("career/{player}")
desertions: Key = _key("desertions/{player}")
"""An entry for each quick match that they lately aborted or left, which names both its players."""

# Records of the server.
ADMIN_KEY = "admin"
NOTICE = "notice"

# Records of races.
deal: Key = _key("deal/{race}")
newest_race: Key = _key("series/{series}")
bot_line: PairKey = _key("line/{race}/{bot}")
review: PairKey = _key("review/{race}/{player}")
analysis: PairKey = _key("analysis/{race}/{player}")
pacer: PairKey = _key("pacer/{race}/{level}")
"""A house bot's game on the deal, played afterwards for the splits."""
daily_deal: Key = _key("daily/{day}")
"""Also the gate that counted attempts pass."""
attempt: PairKey = _key("attempt/{window}/{player}")
"""Their one counted attempt at a day's deal, or at a window race's."""
day_over: Key = _key("day-over/{day}")
ghost: Key = _key("ghost/{ghost}")
challenge: Key = _key("challenge/{challenge}")
ghost_tried: PairKey = _key("ghost-tried/{ghost}/{player}")

# Records of tournaments.
listing: Key = _key("listing/{tournament}")
"""What the list shows of a public one."""

# Records of clubs.
club: Key = _key("club/{club}")
"""Its name, organisers and roster. It is not a log, so that nothing of a person lingers."""
seasons: Key = _key("seasons/{club}")
calendar_keys: Key = _key("calendar-keys/{club}")
webhooks: PairKey = _key("webhooks/{kind}/{code}")
"""Those of a club or a tournament, with what each has yet to send."""

# Records of players.
profile: Key = _key("player/{player}")
"""The one place that holds a player's name."""
account: Key = _key("account/{player}")
token: Key = _key("token/{token_hash}")
recovery_key: Key = _key("recovery/{key_hash}")
device_link: Key = _key("device/{key_hash}")
last_race: Key = _key("last/{player}")
ticket: Key = _key("ticket/{player}")
checkpoint: PairKey = _key("{summary}/{player}")
"""A fold of the start of a career. It can be made again from the log."""

# Records of moderation.
report: Key = _key("report/{report}")
"""A player's report, or the server's flag."""
operator_act: Key = _key("act/{act}")
blocks: Key = _key("blocks/{player}")

# Indexes of moderation.
CASES = "cases"
"""The players whose reports and flags the operator has yet to look at."""
BANNED = "banned"
ACTS = "acts"
acts_on: Key = _key("acts-on/{player}")
reports_on: Key = _key("reports-on/{player}")
reports_by: Key = _key("reports-by/{player}")
event_flags: Key = _key("flags/{tournament}")
sharing: Key = _key("sharing/{tournament}")
"""Pairs of entrants, as WHAT/ENTRANT/ENTRANT, where WHAT is the word browser or address."""

# Indexes of races.
RUNNING = "running"
"""Listed races that are running."""
ENDED = "ended"
"""Listed races that have ended."""
VOIDED = "voided"
"""Races that the operator has voided."""
open_attempts: Key = _key("attempting/{day}")
daily_board: Key = _key("daily-board/{day}")
ghost_races: Key = _key("ghost-races/{ghost}")

# Indexes of what a player has.
tokens: Key = _key("tokens/{player}")
"""Their tokens' hashes."""
seats: Key = _key("seats/{player}")
"""Their races in progress."""
entries: Key = _key("entries/{player}")
"""The tournaments they entered, as TOURNAMENT/ENTRANT."""
organised: Key = _key("organised/{player}")
"""The tournaments that they can get a new desk link for."""
clubs: Key = _key("clubs/{player}")
"""The clubs that they organise or have a place in."""
memberships: Key = _key("memberships/{player}")
"""The members whose places they have claimed."""
challenges: Key = _key("challenges/{player}")
"""Those to a person that they sent, or have yet to answer."""
own_ghosts: Key = _key("ghosts/{player}")
analysed: Key = _key("analysed/{player}")
"""The races in which their game has an analysis."""

# Other indexes.
PUBLIC_TOURNAMENTS = "public-tournaments"
club_events: Key = _key("club-events/{club}")
leaderboard: PairKey = _key("leaders/{board}/{preset}")
queue: Key = _key("queue/{pool}")
public_ghosts: Key = _key("public-ghosts/{preset}")
held_seats: Key = _key("held/{process}")
"""The seats that a process's connections hold, as RACE/PLAYER."""
ages: Key = _key("ages/{kind}")
"""One kind of thing that expires, oldest first."""

# Jobs.
advance_job: Key = _key("advance/{race}")
abort_job: Key = _key("abort/{race}")
host_job: Key = _key("host/{race}")
lapse_job: PairKey = _key("lapse/{race}/{player}")
bot_job: PairKey = _key("bot/{race}/{bot}")
publish_job: Key = _key("publish/{race}")
settle_job: Key = _key("settle/{race}")
tournament_job: Key = _key("tournament/{tournament}")
game_job: PairKey = _key("game/{tournament}/{race}")
seasons_job: Key = _key("seasons/{club}")
announce_job: Key = _key("announce/{tournament}")
webhook_job = _key("webhook/{kind}/{code}/{webhook}")
window_job: Key = _key("window/{race}")
challenge_job: Key = _key("challenge/{challenge}")
queue_job: Key = _key("queue/{pool}")
day_job: Key = _key("day/{day}")
heartbeat_job: Key = _key("roll-call/{process}")
sweep_job: Key = _key("sweep/{kind}")
