"""A player's log of results, and the records that follow from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from klondike_engine.community.ratings import Rating
from klondike_engine.race.events import Kind
from klondike_engine.race.ranking import Placing
from klondike_engine.race.seat import Status


class Raced(Struct, frozen=True, array_like=True, tag=1):
    """Stored as an array, so a field is only ever added at the end, with a default."""

    race: str
    date: int
    kind: Kind
    preset: str | None
    """None if its rules were changed."""
    listed: bool
    players: int
    placing: Placing
    won: bool
    """First alone among several; or, alone, a finished game."""
    rival: str | None
    """In a race of two people."""
    fair_time: bool
    """Whether the time may stand as a best."""
    flagged: bool
    rating: tuple[Rating, Rating] | None
    day: int | None
    """Of a counted daily attempt: days since 1970."""


class Struck(Struct, frozen=True, array_like=True, tag=2):
    """That race was voided."""

    race: str


CareerEvent: TypeAlias = Raced | Struck


class Career:
    def __init__(self, log: Iterable[CareerEvent] = ()) -> None:
        self.version = 0
        self.history: dict[str, Raced] = {}
        self.voided: set[str] = set()
        self.ratings: dict[str, Rating] = {}
        for event in log:
            self.apply(event)

    def apply(self, event: CareerEvent) -> None:
        self.version += 1
        if isinstance(event, Raced):
            self.history[event.race] = event
            if event.rating and event.preset:
                self.ratings[event.preset] = event.rating[1]
            return
        self.voided.add(event.race)
        raced = self.history[event.race]
        if raced.rating and raced.preset:
            # Later races are not rated again: the points that this one moved are given back.
            (before, after), now = raced.rating, self.ratings[raced.preset]
            self.ratings[raced.preset] = Rating(
                now.mu - (after.mu - before.mu), now.sigma, now.races - 1
            )

    @property
    def counted(self) -> list[Raced]:
        return [raced for race, raced in self.history.items() if race not in self.voided]

    def rating(self, preset: str) -> Rating:
        return self.ratings.get(preset, Rating())

    def best_time(self, preset: str, *, solo: bool = False) -> int | None:
        fair = (r for r in self.counted if r.fair_time and r.preset == preset)
        times = (r.placing.time for r in fair if (r.players == 1) == solo)
        return min((time for time in times if time is not None), default=None)

    def head_to_head(self, *, unlisted: bool) -> dict[str, Counter[str]]:
        records: dict[str, Counter[str]] = defaultdict(Counter)
        for raced in self.counted:
            if raced.rival is not None and (raced.listed or unlisted):
                level = raced.placing.place == 1
                records[raced.rival]["wins" if raced.won else "draws" if level else "losses"] += 1
        return records

    def calendar(self) -> dict[int, Status]:
        return {r.day: r.placing.status for r in self.counted if r.day is not None}

    def streaks(self, today: int) -> tuple[int, int]:
        """Daily deals won on days running: now, and at best. Today's can still be played."""
        runs: dict[int, int] = {}
        calendar = self.calendar()
        for day in sorted(day for day, status in calendar.items() if status == "won"):
            runs[day] = runs.get(day - 1, 0) + 1
        return runs.get(today if today in calendar else today - 1, 0), max(runs.values(), default=0)
