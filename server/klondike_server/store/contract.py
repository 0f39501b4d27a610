"""What both stores share: group commit, retrying through outages, the clock, jobs and news."""

import asyncio
import logging
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from itertools import count
from typing import Protocol, TypeAlias, TypeVar

from klondike_server.runtime.counters import counted
from klondike_server.runtime.tasks import Tasks
from klondike_server.store.clock import (
    LONGEST_PAUSE_MS,
    OUTAGE_MS,
    OUTAGE_RECORD,
    RESTART_MS,
    Clock,
)
from klondike_server.store.write import (
    FOREVER,
    Append,
    Batch,
    Claim,
    Conflict,
    Entry,
    Reason,
    Receipt,
    Write,
)

FORMAT = 4
"""The version of what Redis and a backup hold. A SQLite file has a number of its own.

Raise both with any new kind of event, so that a release that cannot read it refuses the store.
"""
UNFINISHED = -1
"""In place of the format, in either store, while a restore fills it."""
TICK_MS = 500
AWAY_SECONDS = 3.0
"""A store that has not answered for this long is reported as away."""
RETRY_SECONDS = 0.2
"""The longest wait between tries, which a failover adds to its pause."""
LEASE_MS = 3000
"""How long a claim outlives its process. A living claimant renews it at every tick."""
MAX_WRITES = 1000
GATHER_SECONDS_PER_CHANNEL = 0.000012
MAX_GATHER_SECONDS = 0.01
"""A commit costs as much as ten moves, so a process with many races lets moves gather for a moment
between commits. A quiet one has nothing to wait for."""
JOBS_AT_ONCE = 8
"""Past this, a commit claims one more job and no more, so that a rush of them holds up no moves."""

T = TypeVar("T")
RunJob: TypeAlias = Callable[[Claim], Coroutine[None, None, None]]
Appended: TypeAlias = Callable[[int, Reason | None], Callable[[], None] | None]
"""Given the clock, and why nothing was stored if it was not. What it returns is called once every
writer in the commit has been told."""
logger = logging.getLogger(__name__)


class StoreError(Exception):
    """The store cannot be opened. The message is for the operator."""


class Listener(Protocol):
    """Hears a channel's news. The news is the fast path, and the logs are the truth."""

    def appended(self, log: str, version: int, entries: Sequence[Entry]) -> None:
        """``version`` is how many entries the log had before these."""

    def noticed(self, notice: bytes) -> None: ...

    def missed(self) -> None:
        """News from before this instant may have been lost: catch up from the logs."""


class Store(ABC):
    """While the store is away, reads and writes wait for it."""

    outage_errors: tuple[type[Exception], ...]

    def __init__(self) -> None:
        self.process = secrets.token_hex(8)
        self.full = False
        """It takes the writes of what is under way, but nothing new should be begun."""
        self.lost = asyncio.Event()
        """The store may no longer hold what this process has seen. Nothing is read or written from
        then on: drop every cache, and open another."""
        self._listeners: dict[str, Listener] = {}
        self._waiting: list[tuple[Write, asyncio.Future[int] | None]] = []
        self._appends: list[Append] = []
        self._appended: list[Appended] = []
        self._held: list[Callable[[], None]] = []
        self._pausing: asyncio.Future[None] | None = None
        self._idle = False
        """It is pausing because there is nothing to commit."""
        self._batches = 0
        self.clock = Clock()
        self._answered_at = time.monotonic()
        self._down_for_all_until = 0.0
        self._failing: set[str] = set()
        self._run_job: RunJob | None = None
        self._claims: set[Claim] = set()
        self._renewed_at = 0
        self._tasks = Tasks()

    async def open(self) -> None:
        try:
            await self._connect()
            self._tasks.start(self._commit_forever())
            self._tasks.start(self.clock.watch_for_stalls())
            await asyncio.wait_for(self.commit(Write()), 10)
        except TimeoutError:
            await self.close()
            raise StoreError("The store accepts no writes; the warning above says why.") from None
        except StoreError:
            await self.close()
            raise

    async def close(self) -> None:
        await self._tasks.cancel()
        await self._disconnect()

    @property
    def now(self) -> int:
        """An estimate of the clock, for display and delays."""
        return self.clock.now

    @property
    def confirmed_now(self) -> int:
        """The clock at this process's last commit. It is never ahead, so a job may act on it."""
        return self.clock.confirmed

    @property
    def date(self) -> int:
        """Unix seconds by the store's calendar, so that a server with a wrong one does no harm."""
        return self.clock.date

    @property
    def silence(self) -> float:
        """Seconds since a commit was last answered."""
        return time.monotonic() - self._answered_at

    @property
    def available(self) -> bool:
        return not (self._failing or self.lost.is_set()) and self.silence < AWAY_SECONDS

    @property
    def failing_over(self) -> bool:
        """A moment ago, no other process had the store either."""
        return time.monotonic() < self._down_for_all_until

    def commit(self, write: Write) -> Awaitable[int]:
        """Store a write and give the clock it was stamped with, or raise Conflict.

        Writes made while a commit is under way share the next one, and fail separately.
        """
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((write, stored))
        self._wake()
        return stored

    async def try_commit(self, write: Write, *, unless: Reason) -> bool:
        """False after that kind of conflict, which deciding again can mend. Any other is raised."""
        try:
            await self.commit(write)
        except Conflict as conflict:
            if conflict.reason != unless:
                raise
            return False
        return True

    async def update_record(self, key: str, decide: Callable[[bytes, Write], Awaitable[T]]) -> T:
        """Compare and swap: read a record, decide, and write; all again if it changed meanwhile.

        ``decide`` is given the record, empty if there is none, and a write to fill in or leave be.
        """
        while True:
            record = await self.record(key) or b""
            write = Write(holds={key: record})
            decision = await decide(record, write)
            if write == Write(holds={key: record}) or await self.try_commit(write, unless="record"):
                return decision

    def append(self, append: Append, then: Appended) -> None:
        """Like ``commit``, without the cost of a task to wait in."""
        self._appends.append(append)
        self._appended.append(then)
        if self._idle:
            self._wake()

    def _after_next_commit(self, then: Callable[[], None]) -> None:
        self._held.append(then)
        if self._idle:
            self._wake()

    def announce(self, channel: str, notice: bytes) -> None:
        """Send a notice, unless the store is away: it would be stale by its return."""
        if self.available:
            self._waiting.append((Write(channels=[channel], notice=notice), None))
            self._wake()

    def claim_jobs(self, run_job: RunJob) -> None:
        """Claim due jobs from now on. One that ends without a write under its claim comes back."""
        self._run_job = run_job
        self._wake()

    async def release_jobs(self) -> None:
        """Claim no more jobs, and hand back those in hand, so that none waits out its lease."""
        self._run_job = None
        await self.commit(Write())  # The batch in flight may still bring claims.
        handed = [self.commit(Write(claim=claim, jobs={claim.job: 0})) for claim in self._claims]
        await asyncio.gather(*handed, return_exceptions=True)

    def listen(self, channel: str, listener: Listener) -> None:
        self._listeners[channel] = listener

    def unlisten(self, channel: str) -> None:
        del self._listeners[channel]

    async def read(self, logs: Mapping[str, int], most: int = FOREVER) -> list[list[Entry]]:
        """Each log's entries after the version given, up to ``most``, all as of one instant."""
        return await self._retrying(lambda: self._read(logs, most)) if logs else []

    async def records(self, keys: Sequence[str]) -> list[bytes | None]:
        return await self._retrying(lambda: self._records(keys)) if keys else []

    async def record(self, key: str) -> bytes | None:
        return (await self.records([key]))[0]

    async def last_outage(self) -> int | None:
        """The clock as it ended."""
        record = await self.record(OUTAGE_RECORD)
        return int(record) if record else None

    async def page(self, index: str, limit: int, before: int = 2**53) -> list[tuple[str, int]]:
        """An index's members, newest first, each with the position to continue from."""
        return await self._retrying(lambda: self._page(index, limit, before))

    async def members(self, index: str) -> list[str]:
        """All of an index that belongs to one player or process, newest first."""
        return [member for member, _ in await self.page(index, 10**6)]

    async def _retrying(self, attempt: Callable[[], Awaitable[T]], *, writing: bool = False) -> T:
        pause = 0.02
        while True:
            try:
                return await attempt()
            except self.outage_errors as error:
                if writing:
                    self._report_away(str(error))
            await asyncio.sleep(pause)
            pause = min(pause * 2, RETRY_SECONDS)

    def _report_away(self, why: str) -> None:
        """Each cause is logged once in an outage."""
        if why not in self._failing:
            self._failing.add(why)
            logger.warning(
                "The store is away (%s); waiting for it.", why, extra={"event": "store_away"}
            )

    async def _commit_forever(self) -> None:
        while True:
            began = time.monotonic()
            receipt = await self._commit_waiting()
            gather = min(len(self._listeners) * GATHER_SECONDS_PER_CHANNEL, MAX_GATHER_SECONDS)
            if not self._waiting and (gather := began + gather - time.monotonic()) >= 0.001:
                await self._pause(gather, idle=False)
            if not (self._waiting or self._appends or self._held):
                pause = min(receipt.next_due - receipt.now, TICK_MS) if self._run_job else TICK_MS
                await self._pause(pause / 1000, idle=True)

    async def _pause(self, seconds: float, *, idle: bool) -> None:
        """A write cuts a pause short, and so does an append if the store is ``idle``."""
        loop = asyncio.get_running_loop()
        self._pausing, self._idle = loop.create_future(), idle
        alarm = loop.call_later(seconds, self._wake)
        try:
            await self._pausing
        finally:
            self._pausing = None
            alarm.cancel()

    def _wake(self) -> None:
        self._idle = False
        if self._pausing is not None and not self._pausing.done():
            self._pausing.set_result(None)

    async def _commit_waiting(self) -> Receipt:
        waiting, self._waiting = self._waiting[:MAX_WRITES], self._waiting[MAX_WRITES:]
        appends, self._appends = self._appends[:MAX_WRITES], self._appends[MAX_WRITES:]
        appended, self._appended = self._appended[:MAX_WRITES], self._appended[MAX_WRITES:]
        held, self._held = self._held, []
        renew: list[Claim] = []
        if (now := self.now) - self._renewed_at >= TICK_MS:
            renew, self._renewed_at = list(self._claims), now
        self._batches += 1
        writes = [write for write, _ in waiting]
        room = max(JOBS_AT_ONCE - len(self._claims), 1)
        earliest = now if self._batches > 1 else 0
        batch = Batch(self._batches, writes, renew, room if self._run_job else 0, appends, earliest)
        began = time.monotonic()
        # A batch of unknown outcome is repeated until it is known, and never reported as refused.
        receipt = await self._retrying(lambda: self._apply(batch), writing=True)
        self.clock.confirm(receipt, began)
        self._answered_at = time.monotonic()
        counted.commit_seconds.observe(self._answered_at - began)
        counted.commit_writes.observe(len(writes) + len(appends))
        if self._failing:
            self._failing.clear()
            logger.warning("The store is back.", extra={"event": "store_back"})

        for then in held:
            then()
        if appended:
            _tell_writers(appended, receipt)
        for (write, stored), outcome in zip(waiting, receipt.outcomes, strict=True):
            if isinstance(outcome, list):
                news = list(zip(write.appends, outcome, write.appends.values(), strict=True))
                for channel in write.channels:
                    self._tell(channel, receipt.now, news, write.notice)
            if stored is None or stored.done():
                continue
            if isinstance(outcome, list):
                stored.set_result(receipt.now)
            else:
                stored.set_exception(Conflict(outcome))
        self._claims.update(receipt.claims)
        if self._run_job is not None:
            for claim in receipt.claims:
                self._tasks.start(self._run_claimed(claim, self._run_job))
        return receipt

    async def _run_claimed(self, claim: Claim, run_job: RunJob) -> None:
        counted.jobs += 1
        counted.jobs_running += 1
        try:
            await run_job(claim)
        except Conflict as conflict:
            if conflict.reason != "claim":
                raise
        finally:
            self._claims.discard(claim)
            counted.jobs_running -= 1

    def _tell(
        self, channel: str, at: int, appends: list[tuple[str, int, list[bytes]]], notice: bytes
    ) -> None:
        if (listener := self._listeners.get(channel)) is None:
            return
        try:
            for log, version, contents in appends:
                listener.appended(log, version, [(at, content) for content in contents])
            if notice:
                listener.noticed(notice)
        except Exception:
            logger.exception("A listener of %s failed.", channel)

    @abstractmethod
    async def _connect(self) -> None:
        """Raise StoreError if the store is unreachable or of another format."""

    @abstractmethod
    async def _disconnect(self) -> None: ...

    @abstractmethod
    async def _apply(self, batch: Batch) -> Receipt:
        """Atomically: tick the clock, apply each append and write, renew claims, claim jobs."""

    @abstractmethod
    async def _read(self, logs: Mapping[str, int], most: int) -> list[list[Entry]]: ...

    @abstractmethod
    async def _records(self, keys: Sequence[str]) -> list[bytes | None]: ...

    @abstractmethod
    async def _page(self, index: str, limit: int, before: int) -> list[tuple[str, int]]: ...


def gap_limits(batch: Batch) -> tuple[int, int]:
    """The longest gap before this batch that is no outage, and the most that counts of one."""
    return (RESTART_MS, 0) if batch.number == 1 else (OUTAGE_MS, LONGEST_PAUSE_MS)


def _tell_writers(writers: list[Appended], receipt: Receipt) -> None:
    """One writer's fault must not stop everyone's commits."""
    at, refusals, afterwards = receipt.now, map(receipt.refused.get, count()), []
    for then, refused in zip(writers, refusals, strict=False):
        try:
            if finish := then(at, refused):
                afterwards.append(finish)
        except Exception:
            logger.exception("A writer failed.")
    for finish in afterwards:
        try:
            finish()
        except Exception:
            logger.exception("A writer failed.")


def check_format(found: int, place: str, newest: int = FORMAT) -> None:
    if found < 0:
        raise StoreError(f"{place} holds an unfinished restore; run klondike-server restore again.")
    if not 1 <= found <= newest:
        raise StoreError(
            f"{place} holds data of format {found}, and this version reads format {newest};"
            " upgrade klondike-race. Nothing was changed."
        )


def no_data(place: object) -> StoreError:
    return StoreError(f"There is no data in {place}; pass the server's --data or --redis.")
