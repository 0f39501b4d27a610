"""Measuring a racer's round trip with WebSocket pings, which a page's script never sees."""

from typing import Final

from klondike_engine.race.counted_time import differs

SAMPLES: Final = 9
"""This many are taken one after another at first, and then the latest are kept."""
PERIOD_SECONDS: Final = 3.0
STEADY_PERIOD_SECONDS: Final = 9.0
"""After a sample that agreed with those before it. Each pong is one more read of a socket."""


class RoundTrips:
    """Times are seconds on any one clock."""

    def __init__(self) -> None:
        self.milliseconds = 0
        """The third lowest of nine: slow spells do not raise it, nor does one quick trip lower it
        to what a jittery line seldom gives."""
        self.due_at = 0.0
        """Of the next ping."""
        self._samples: list[int] = []
        self._number = 0
        self._pinged_at = 0.0
        self._answered = True

    def ping(self, now: float) -> bytes:
        """The payload of a ping that is leaving now."""
        self._number = (self._number + 1) % 256
        self._pinged_at, self.due_at, self._answered = now, now + PERIOD_SECONDS, False
        return bytes((self._number,))

    def pong(self, payload: bytes, now: float) -> bool:
        """Whether it answers the last ping, and for the first time."""
        if self._answered or payload != bytes((self._number,)):
            return False
        self._answered, sample = True, int((now - self._pinged_at) * 1000)
        self._samples = [*self._samples[1 - SAMPLES :], sample]
        self.milliseconds = sorted(self._samples)[(len(self._samples) - 1) // 3]
        if len(self._samples) < SAMPLES:
            self.due_at = now
        elif not differs(sample, self.milliseconds):
            self.due_at = self._pinged_at + STEADY_PERIOD_SECONDS
        return True
