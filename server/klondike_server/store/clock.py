"""The store's clock as one process knows it: told at each commit, and estimated in between."""

import asyncio
import time
from typing import Final

from klondike_server.store.write import Receipt

LONGEST_PAUSE_MS: Final = 5000
"""The most that the clock counts of a gap between two commits. For this long people play on; after
it, clients give up on a silent server, and a server on a silent store unless it is failing over."""
OUTAGE_MS = 3000
"""A longer gap is recorded as an outage."""
RESTART_MS = 1000
"""A longer gap that ends with a process's first commit is an outage too, and none of it counts:
there was no server to play on."""
OUTAGE_RECORD = "outage"
"""The clock at the end of the last outage, in decimal. The store itself writes it."""

UNKNOWN: Final = -1
"""In place of a time of arrival, when the store has been silent for too long to tell."""
STALL_SECONDS = 1.0
"""A process that has not run for this long cannot tell when, or in what order, messages came."""
WAKING_MS = 50
"""How long it takes to read what came during a stall."""
DRIFT = 1.001
"""The store's calendar and this machine's clock run at the same rate, to within this."""


class Clock:
    def __init__(self) -> None:
        self.confirmed = 0
        """The clock at this process's last commit."""
        self._reached = 0
        """The estimate as that commit was answered. It never goes back, since moves carry it."""
        self._wall = 0
        self._stamped_at = self._awake_at = time.monotonic()
        """When that was, and when this process last ran, by this machine's clock."""
        self._stall = (0, 0)
        """The clock as the last one ended, and its length."""

    def confirm(self, receipt: Receipt, asked_at: float) -> None:
        self._reached = self.now if self._wall else 0
        # The receipt may have been held up, by a slow disk or by a stall of this process.
        expected = self._stamped_at + (receipt.wall - self._wall) / 1000 * DRIFT
        self._stamped_at = min(max(expected, asked_at), time.monotonic())
        self.confirmed, self._wall = receipt.now, receipt.wall

    @property
    def now(self) -> int:
        since = int((time.monotonic() - self._stamped_at) * 1000)
        return max(self.confirmed + min(since, LONGEST_PAUSE_MS), self._reached)

    @property
    def date(self) -> int:
        return int(self._wall / 1000 + time.monotonic() - self._stamped_at)

    def arrival(self) -> int:
        """The time of a message that has just been read, or UNKNOWN."""
        moment = time.monotonic()
        if moment - self._awake_at > STALL_SECONDS:
            self._stall = self.now, int((moment - self._awake_at) * 1000)
        self._awake_at = moment
        since = int((moment - self._stamped_at) * 1000)
        return max(self.confirmed + since, self._reached) if since < LONGEST_PAUSE_MS else UNKNOWN

    def doubt(self, arrival: int) -> int:
        """How long that message may have waited to be read."""
        ended, length = self._stall
        if arrival == UNKNOWN:
            return max(length, LONGEST_PAUSE_MS)
        return length if abs(arrival - ended) <= WAKING_MS else 0

    async def watch_for_stalls(self) -> None:
        """So that a quiet moment is not taken for one."""
        self._awake_at = time.monotonic()
        while True:
            await asyncio.sleep(STALL_SECONDS / 4)
            self.arrival()
