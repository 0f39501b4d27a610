"""Both stores behind one face, with a handle on their clocks, and a faulty link to Redis."""

import asyncio
import sqlite3
from contextlib import closing

from redis import Redis

from klondike_server.store import Write
from klondike_server.store.redis import KEYS, RedisStore
from klondike_server.store.sqlite import DATABASE, SqliteStore


class Place:
    """Somewhere that data is kept. Each ``store()`` stands for another process's use of it."""

    async def pass_time(self, store, seconds):
        self.shift_clock("now", round(seconds * 1000))
        await store.commit(Write())

    async def suffer_outage(self, store, seconds):
        """As if nobody had ticked the clock for this long."""
        self.shift_clock("wall", -round(seconds * 1000))
        await store.commit(Write())


class SqlitePlace(Place):
    def __init__(self, directory):
        self.directory = directory

    def store(self):
        return SqliteStore(self.directory)

    def execute(self, statement):
        with closing(sqlite3.connect(self.directory / DATABASE)) as db, db:
            return db.execute(statement).fetchall()

    def shift_clock(self, field, milliseconds):
        self.execute(f"UPDATE clock SET {field} = {field} + {milliseconds}")

    def set_format(self, version):
        self.execute(f"PRAGMA user_version = {version}")

    def everything(self):
        with closing(sqlite3.connect(self.directory / DATABASE)) as db:
            # A server's own chores move by themselves.
            jobs = "jobs WHERE job NOT LIKE 'roll-call/%' AND job NOT LIKE 'sweep/%'"
            tables = ("entries", "records", "members", "gates", jobs)
            return repr([db.execute(f"SELECT * FROM {table}").fetchall() for table in tables])


class RedisPlace(Place):
    """A database of its own, emptied first."""

    def __init__(self, url):
        self.url = url
        self.client = Redis.from_url(url)
        self.client.flushdb()

    def store(self):
        return RedisStore(self.url)

    def shift_clock(self, field, milliseconds):
        self.client.hincrby(f"{KEYS}clock", field, milliseconds)

    def set_format(self, version):
        self.client.set(f"{KEYS}format", version)

    def everything(self):
        read = {b"string": self.client.get, b"list": lambda key: self.client.lrange(key, 0, -1)}
        keys = sorted(self.client.keys())
        return repr([(k, read[kind](k)) for k in keys if (kind := self.client.type(k)) in read])


class FaultyLink:
    """A loopback relay to Redis. It can lose the reply to a request that holds certain bytes, stall
    for good at such a request (before or after Redis has it), or go deaf to subscribers."""

    def __init__(self, port):
        self.port = port
        self.lose_reply_to = None
        self.replies_lost = 0
        self.stall_at, self.let_through, self.stalled = None, False, asyncio.Event()
        self._subscribers, self._deaf, self._writers = set(), set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.close()

    def silence_subscribers(self):
        """Their connections stay open, and carry nothing more."""
        self._deaf |= self._subscribers

    async def _relay(self, from_client, to_client):
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", self.port)
        self._writers |= {to_client, to_redis}
        doomed = False

        async def requests():
            nonlocal doomed
            while chunk := await from_client.read(65536):
                if b"SUBSCRIBE" in chunk:
                    self._subscribers.add(to_client)
                if self.lose_reply_to and self.lose_reply_to in chunk:
                    doomed, self.lose_reply_to = True, None
                if self.stall_at and all(part in chunk for part in self.stall_at):
                    self._deaf.add(to_client)
                    to_redis.write(chunk if self.let_through else b"")
                    self.stalled.set()
                else:
                    to_redis.write(chunk)
            to_redis.close()

        async def replies():
            while chunk := await from_redis.read(65536):
                if doomed:
                    self.replies_lost += 1
                    break
                if to_client not in self._deaf:
                    to_client.write(chunk)
            to_client.close()

        await asyncio.gather(requests(), replies(), return_exceptions=True)
