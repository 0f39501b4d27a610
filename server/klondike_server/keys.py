"""The names of everything in the store. They are part of the stored format."""

RUNNING = "running"
"""The index of listed races that are running."""
ENDED = "ended"
"""The index of listed races that have ended."""


def race_log(race: str) -> str:
    return f"race/{race}"


def seat_log(race: str, player: str) -> str:
    return f"seat/{race}/{player}"


def tournament_log(tournament: str) -> str:
    """Also the channel of its news, as a race's id is of the race's."""
    return f"tournament/{tournament}"


def deal(race: str) -> str:
    return f"deal/{race}"


def newest_race(series: str) -> str:
    return f"series/{series}"


def bot_line(race: str, bot: str) -> str:
    return f"line/{race}/{bot}"


def review(race: str, player: str) -> str:
    return f"review/{race}/{player}"


def profile(player: str) -> str:
    """The one place that holds a player's name."""
    return f"player/{player}"


def token(token_hash: str) -> str:
    return f"token/{token_hash}"


def last_race(player: str) -> str:
    return f"last/{player}"


def seats(player: str) -> str:
    """The index of a player's races in progress."""
    return f"seats/{player}"


def advance_job(race: str) -> str:
    return f"advance/{race}"


def host_job(race: str) -> str:
    return f"host/{race}"


def tournament_job(tournament: str) -> str:
    return f"tournament/{tournament}"


def game_job(tournament: str, race: str) -> str:
    return f"game/{tournament}/{race}"


def bot_job(race: str, bot: str) -> str:
    return f"bot/{race}/{bot}"
