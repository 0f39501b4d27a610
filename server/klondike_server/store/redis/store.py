"""The store for many processes: Redis 7 or later, or Valkey, with any number of replicas.

Redis answers before it replicates, so a commit is followed by WAIT. What is read or heard may be
another process's write that no replica has yet, so it is held until this process's next commit,
which the replicas get after it.
"""

import asyncio
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha1
from importlib.resources import files
from typing import Any, NoReturn, cast

import msgpack
from msgspec.structs import astuple
from redis.exceptions import NoPermissionError, RedisError, ResponseError

from klondike_server.runtime.counters import counted
from klondike_server.store.clock import OUTAGE_RECORD
from klondike_server.store.contract import (
    AWAY_SECONDS,
    FORMAT,
    LEASE_MS,
    Listener,
    Store,
    StoreError,
    check_format,
    gap_limits,
)
from klondike_server.store.redis.address import Address, Endpoint
from klondike_server.store.redis.discovery import CLUSTER_KEYS, KEYS, Discovery, Info, Node
from klondike_server.store.redis.durability import check_fit, check_sentinels
from klondike_server.store.redis.primary import Primary
from klondike_server.store.redis.reads import Read, Reads
from klondike_server.store.redis.replicas import PATIENCE_SECONDS, Replicas
from klondike_server.store.write import FOREVER, Batch, Claim, Entry, Receipt, Write

STAMP_BYTES = 6
WAIT_MS = 100
WATCH_SECONDS = 0.2
SURVEY_SECONDS = 0.5
"""Between looks for a new replica, and at the memory in use."""
UNHURRIED_SECONDS = 1.0
"""How often a primary that is short of replicas is checked for having been replaced."""
FAILOVER_SECONDS = 60.0
"""The longest that clients are kept waiting for one. A Sentinel's default is to wait for 30."""
BELIEVED_SECONDS = 2.0
"""How long it is taken to be down for all, unless that is found again."""
_CUT_OFF = "the primary may be cut off from those who would replace it"
_OPEN, _COMMIT = ((files(__package__) / f"{name}.lua").read_bytes() for name in ("open", "commit"))
_COMMIT_HASH = sha1(_COMMIT, usedforsecurity=False).hexdigest()
# A full Redis refuses MULTI, even for reads.
_READ = """#!lua flags=no-writes
local logs, most = {}, ARGV[#ARGV]
for i, log in ipairs(KEYS) do logs[i] = redis.call('LRANGE', log, ARGV[i], ARGV[i] + most - 1) end
return logs"""

logger = logging.getLogger(__name__)


class RedisStore(Store):
    outage_errors = (RedisError, OSError)

    def __init__(self, url: str, *, replicas: int | None = None, disposable: bool = False) -> None:
        super().__init__()
        self._address = Address(url)
        self._disposable = disposable
        self._discovery = Discovery(self._address)
        self._replicas = Replicas(replicas)
        self._primary: Primary
        self._reads = Reads(self._tasks, self._fetch)
        self._syncs_always = False
        self._doubted = False
        """The node changed, and nothing made sure that what was read would outlast it. A receipt
        would show only that this process's own writes did."""
        self._committing_since: float | None = None
        """While a batch is unconfirmed, through all its attempts."""
        # Lua's MessagePack predates the binary type, so bytes travel as strings.
        self._packer = msgpack.Packer(use_bin_type=False)

    def listen(self, channel: str, listener: Listener) -> None:
        super().listen(channel, listener)
        self._primary.news.subscribe(channel)

    def unlisten(self, channel: str) -> None:
        super().unlisten(channel)
        self._primary.news.unsubscribe(channel)

    def _subscribed(self, channel: str) -> None:
        if channel in self._listeners:
            self._listeners[channel].missed()

    def _heard(self, primary: Primary, channel: str, message: bytes) -> None:
        def tell() -> None:
            if primary is self._primary:
                at, appends, notice = msgpack.unpackb(news, raw=True)
                self._tell(channel, at, [(log.decode(), *rest) for log, *rest in appends], notice)

        sender, news = message[: len(self.process)], message[len(self.process) :]
        if sender.decode() == self.process:
            return
        if self._replicas.most or not primary.proven:
            self._after_next_commit(tell)
        else:
            tell()

    async def _connect(self) -> None:
        try:
            node = await self._discovery.find_patiently()
            check_fit(self._address, node, self._replicas.least, disposable=self._disposable)
            if self._address.service and not self._disposable:
                check_sentinels(self._address, await self._discovery.down_after())
            # A Sentinel that lags may name a former primary, so it must be vouched for to go alone.
            replicas = max(await self._adopt(node), int(bool(self._address.service)))
            self._replicas.expect(replicas, node.info)
        except NoPermissionError as error:
            raise StoreError(self._rights_wanted(str(error))) from None
        except (RedisError, OSError) as error:
            raise StoreError(
                f"Cannot reach {self._address.name} ({str(error).rstrip('.')}). Check that it is"
                " running and the --redis address, or leave --redis out to use SQLite."
            ) from None
        self._note_memory(node.info)
        self._tasks.start(self._watch_forever())

    async def _disconnect(self) -> None:
        if hasattr(self, "_primary"):
            await self._primary.close()
        await self._discovery.close()

    async def _adopt(self, node: Node) -> int:
        """Make it the primary. Gives how many replicas its last commit waited for."""
        primary, keys = Primary(self._address, node, self._heard, self._subscribed), node.keys
        named = (f"{keys}format", f"{keys}clock", FORMAT, f"{keys}any", f"{primary.channels}any")
        try:
            # Each node has its own users, so a promoted one is checked too.
            ((lacking, found, replicas),) = await primary.call(("EVAL", _OPEN, 2, *named))
            if lacking:
                raise NoPermissionError(f"it is refused {b', '.join(lacking).decode()}")
            check_format(int(found), self._address.name)
            self._syncs_always = False
            with suppress(ResponseError):
                self._syncs_always = "always" in str(await primary.client.config_get("appendfsync"))
        except BaseException:
            await primary.close()
            raise
        self._primary = primary
        for channel in self._listeners:
            primary.news.subscribe(channel)
        primary.tasks.start(primary.news.listen_forever())
        return int(replicas)

    def _rights_wanted(self, cause: str) -> str:
        user = self._address.options.get("username", "default")
        return (
            f"The user {user} lacks rights on {self._address.name} ({cause.rstrip('.')}). Grant"
            f" them on every node: redis-cli acl setuser {user} '~{KEYS}*' '~{CLUSTER_KEYS}*'"
            f" '&{KEYS}*' +@all -@dangerous +info"
        )

    async def _follow_primary(self) -> None:
        """After any failure. A different node gets new connections, and must prove its history."""
        old, replicas = self._primary, self._replicas
        find = partial(self._discovery.find, old.node)
        node = await (find() if old.dropped else old.attempt(find))
        same_run, promoted = node.run == old.node.run, node.took_over_from(old.node.info)
        same_history = node.info.get("master_replid") == old.node.info.get("master_replid")
        if same_run and same_history and not old.dropped:
            return
        if not (same_run or replicas.needed or (self._syncs_always and not promoted)):
            self._doubted = True
        await old.close()
        try:
            await self._adopt(node)
        except NoPermissionError as error:
            raise RedisError(self._rights_wanted(str(error))) from None
        except StoreError:
            await self._lose("holds other data now")
        if not same_run:
            place = self._address.url(node.endpoint)
            logger.warning(f"The primary is now {place}.", extra={"event": "primary_changed"})
            # The replica that was promoted is not waited for.
            replicas.expect(replicas.needed - promoted, node.info)

    async def _lose(self, how: str) -> NoReturn:
        """Nothing that was decided on the old history may be written to the new one."""
        self._primary.drop()
        counted.store_resets += 1
        logger.warning(
            f"{self._address.name} {how}. Starting afresh from what it holds.",
            extra={"event": "store_reset"},
        )
        self.lost.set()
        while True:
            await asyncio.Future()

    async def _watch_forever(self) -> None:
        """A primary that has been replaced may never say so."""
        looked_at = surveyed_at = 0.0
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            primary, replicas, now = self._primary, self._replicas, time.monotonic()
            held_up = now - (self._committing_since or now) > WATCH_SECONDS
            short = replicas.missing and now - looked_at > UNHURRIED_SECONDS
            if primary.dropped:
                continue
            # Each is a task, since a node that is paused would hold up the next look.
            if short or (held_up and (replicas.needed or self._address.service)):
                looked_at = now
                primary.tasks.start(self._drop_if_replaced(primary))
            if not held_up and now - surveyed_at > SURVEY_SECONDS:
                surveyed_at = now
                primary.tasks.start(self._survey(primary))
            if held_up and self.silence < FAILOVER_SECONDS:
                for replica in primary.node.replicas:
                    primary.tasks.start(self._ask_if_down(replica, now))

    async def _ask_if_down(self, replica: Endpoint, asked_at: float) -> None:
        """This process and the replica may both be cut off, while races go on without them. So
        past a short pause, only those who vote on a failover can say that it is down for all."""
        node, silence = self._primary.node, self.silence
        with suppress(*self.outage_errors):
            if not await self._discovery.hears_primary(replica) and (
                silence < AWAY_SECONDS or await self._discovery.with_voters(node, replica, silence)
            ):
                self._down_for_all_until = asked_at + BELIEVED_SECONDS

    async def _drop_if_replaced(self, primary: Primary) -> None:
        with suppress(*self.outage_errors):
            if (await self._discovery.find(primary.node)).run != primary.node.run:
                primary.drop()

    async def _survey(self, primary: Primary) -> None:
        with suppress(*self.outage_errors):
            info = await primary.client.info("replication", "memory")
            if info.get("role") != "slave":
                primary.node.info.update(info)
                self._replicas.notice(info)
                self._note_memory(info)

    def _note_memory(self, info: Info) -> None:
        used = info.get("used_memory", 0) - info.get("mem_not_counted_for_evict", 0)
        # With a margin on the way down, or it would change at every write.
        full = 0 < info.get("maxmemory", 0) * (0.98 if self.full else 1) < used
        if full and not self.full:
            logger.warning(
                "Redis is full: races under way go on, and nothing new is accepted. Raise its"
                " maxmemory, or keep less with --keep.",
                extra={"event": "store_full"},
            )
        elif self.full and not full:
            logger.warning("Redis has room again.", extra={"event": "store_has_room"})
        self.full = counted.store_full = full

    async def _apply(self, batch: Batch) -> Receipt:
        if again := self._committing_since is not None:
            await self._follow_primary()
        else:
            self._committing_since = time.monotonic()
        primary, needed = self._primary, self._replicas.needed
        script = ("EVALSHA", _COMMIT_HASH) if primary.proven and not again else ("EVAL", _COMMIT)
        # While a cluster moves our slot, it refuses a script that names a key that does not exist.
        keys = (f"{primary.node.keys}clock", f"{primary.node.keys}none")
        commit = (*script, 2, *keys, self._pack(batch, primary))
        waits = [("WAIT", needed, WAIT_MS)] if needed else []
        reply, *answered = await primary.call(commit, *waits)
        if reply is None:
            await self._lose("may have lost writes" if self._doubted else "has lost writes")
        if self._replicas.missing:
            # One that has just come back could be promoted before the next survey.
            (text,) = await primary.call(("INFO", "replication"))
            self._replicas.notice(cast(Info, primary.client.response_callbacks["INFO"](text)))
        await self._await_replicas(primary, sum(answered))
        self._committing_since, primary.proven = None, True
        primary.news.apply_unsubscribes()
        now, wall, outcomes, claimed, due, refused = msgpack.unpackb(reply)
        claims = [Claim(job, f"{self.process}:{batch.number}") for job in claimed]
        return Receipt(now, wall, outcomes, claims, FOREVER if due < 0 else due, dict(refused))

    def _pack(self, batch: Batch, primary: Primary) -> bytes:
        appends = list(zip(*map(astuple, batch.appends), strict=True))
        channels: set[str] = set(appends[0] if appends else ())
        channels.update(*(write.channels for write in batch.writes))
        marker, unsubscribed = primary.news.status(channels)
        writes = [_for_lua(write) for write in batch.writes]
        names = (primary.node.keys, primary.channels, self.process, OUTAGE_RECORD)
        settings = (*names, *gap_limits(batch), LEASE_MS, self._replicas.needed, self._doubted)
        work = (batch.number, writes, batch.renew, batch.claim_up_to, appends, batch.earliest)
        listening = (marker, dict.fromkeys(unsubscribed, True))
        return bytes(self._packer.pack((*settings, *work, *listening)))

    async def _await_replicas(self, primary: Primary, answered: int) -> None:
        """A silent replica has failed, or else it is the primary that is cut off and about to be
        replaced. So play goes on without one only on a primary that is known to stand."""
        replicas, due = self._replicas, time.monotonic() + PATIENCE_SECONDS
        while answered < replicas.needed:
            overdue, standing = time.monotonic() - due, False
            if overdue > 0 and answered >= replicas.least:
                with suppress(*self.outage_errors):
                    stands = partial(self._discovery.stands, primary.node, overdue)
                    standing = await primary.attempt(stands)
            if standing:
                replicas.give_up(answered, await primary.client.info("replication"))
                return
            if overdue > PATIENCE_SECONDS:
                why = "--redis-replicas forbids fewer" if answered < replicas.least else _CUT_OFF
                self._report_away(f"{answered} of {replicas.needed} replicas answer, and {why}")
            began = time.monotonic()
            (answered,) = await primary.call(("WAIT", replicas.needed, WAIT_MS))
            # A pause of this process or of the primary is not the replica's doing.
            due += max(time.monotonic() - began - 3 * WAIT_MS / 1000, 0)

    async def _fetch(self, reads: list[Read]) -> list[Any]:
        primary = self._primary
        pipeline = primary.client.pipeline(transaction=False)
        for read in reads:
            read(pipeline, primary.node.keys)
        found = await primary.attempt(partial(pipeline.execute, raise_on_error=False))
        if self._replicas.most or not primary.proven:
            await self.commit(Write())
        if primary.dropped:
            raise RedisError("it was read from a former primary")
        return found

    async def _read(self, logs: Mapping[str, int], most: int) -> list[list[Entry]]:
        found = await self._reads.ask(
            lambda client, keys: client.eval(
                _READ, len(logs), *(f"{keys}log:{log}" for log in logs), *logs.values(), most
            )
        )
        return [
            [(int.from_bytes(entry[:STAMP_BYTES]), entry[STAMP_BYTES:]) for entry in entries]
            for entries in found
        ]

    async def _records(self, keys: Sequence[str]) -> list[bytes | None]:
        found = self._reads.ask(lambda client, ours: client.mget(f"{ours}record:{k}" for k in keys))
        return list(await found)

    async def _page(self, index: str, limit: int, before: int) -> list[tuple[str, int]]:
        members = await self._reads.ask(
            lambda client, keys: client.zrevrangebyscore(
                f"{keys}index:{index}", f"({before}", "-inf", 0, limit, withscores=True
            )
        )
        return [(member.decode(), int(position)) for member, position in members]


def _for_lua(write: Write) -> tuple[object, ...]:
    # A Lua table keeps no order, and the receipt lists versions in the order of the appends.
    fields = astuple(write)
    return (*fields[:4], list(write.appends.items()), *fields[5:])
