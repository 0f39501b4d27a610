"""Durations and dates as people type and read them. Dates are in this computer's time zone."""

import re
from datetime import date, datetime, time

import typer

_AMOUNT = r"(\d{1,9}(?:\.\d*)?|\.\d+)"
_DURATION = re.compile(rf"(?:{_AMOUNT} ?h ?)?(?:{_AMOUNT} ?m(?:in)? ?)?(?:{_AMOUNT} ?s?)?")


def parse_seconds(text: str | float) -> float:
    typed = str(text).strip().lower()
    parts = _DURATION.fullmatch(typed)
    # In 1h30, the 30 is not seconds.
    if not typed or parts is None or re.search(r"h ?[\d.]+$", typed):
        raise typer.BadParameter(f"{typed!r:.40} is not a time like 90, 90s, 6m or 1h30m.")
    hours, minutes, seconds = (float(amount or 0) for amount in parts.groups())
    return 3600 * hours + 60 * minutes + seconds


def parse_date(text: str) -> int:
    """Unix seconds. A time of day alone is today's."""
    try:
        if re.fullmatch(r"\d\d?:\d\d", text := text.strip()):
            return int(
                datetime.combine(date.today(), time.fromisoformat(text.zfill(5))).timestamp()
            )
        if ":" in text:
            return int(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError, OSError):
        pass
    raise typer.BadParameter(
        f"{text!r:.40} is not a date like 19:30, '2030-05-17 19:30' or 2030-05-17T19:30+02:00."
    )


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(round(seconds), 0), 60)
    parts = zip((*divmod(minutes, 60), rest), "hms", strict=True)
    return "".join(f"{amount}{unit}" for amount, unit in parts if amount) or "0s"


def local_date(unix_seconds: int) -> str:
    return datetime.fromtimestamp(unix_seconds).astimezone().strftime("%Y-%m-%d %H:%M %Z")
