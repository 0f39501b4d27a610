"""The server's race clock, as a client can know it."""

import time


class RaceClock:
    """It stands still while there is no connection, as the server's own does in an outage."""

    def __init__(self) -> None:
        self._reading = 0.0
        self._read_at: float | None = None

    @property
    def now(self) -> int:
        since = 0 if self._read_at is None else time.monotonic() - self._read_at
        return round(self._reading + since * 1000)

    def set(self, now: float) -> None:
        self._reading, self._read_at = now, time.monotonic()

    def hold(self) -> None:
        self._reading, self._read_at = self.now, None
