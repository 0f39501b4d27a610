"""The networks of a rig: the proxy that clients come through, and each server's link to Redis."""

import asyncio
from contextlib import suppress

import httpx

from tests.support.relays import Listener, pump

HEALTH_SECONDS = 1
HEALTH_PATIENCE = 2
TRIES, TRY_SECONDS = 50, 0.1
"""These four are as in deploy/Caddyfile."""
BUS_SENDER = slice(40, 80)
"""Where a message of the cluster bus has its sender's id."""


class LoadBalancer(Listener):
    """Deals connections out in turn to the servers whose last health check passed.

    Like a real proxy, it leaves open connections alone whatever becomes of their server.
    """

    def __init__(self, ports):
        self._healthy = dict.fromkeys(ports, True)
        self._turn = 0

    async def __aenter__(self):
        self._http = httpx.AsyncClient(trust_env=False, verify=False, timeout=HEALTH_PATIENCE)
        self._checks = [asyncio.create_task(self._check(port)) for port in self._healthy]
        return await super().__aenter__()

    async def __aexit__(self, *_):
        await super().__aexit__()
        for check in self._checks:
            check.cancel()
        await asyncio.wait(self._checks)
        await self._http.aclose()

    async def _check(self, port):
        while True:
            try:
                answer = await self._http.get(f"http://127.0.0.1:{port}/healthz")
                self._healthy[port] = answer.is_success
            except httpx.TransportError:
                self._healthy[port] = False
            await asyncio.sleep(HEALTH_SECONDS)

    async def _carry(self, from_client, to_client):
        self._turn += 1
        for turn in range(self._turn, self._turn + TRIES):
            if ports := [port for port, healthy in self._healthy.items() if healthy]:
                with suppress(ConnectionRefusedError):
                    async with self._onward(ports[turn % len(ports)]) as (from_server, to_server):
                        await asyncio.gather(
                            pump(from_client, to_server), pump(from_server, to_client)
                        )
                    return
            await asyncio.sleep(TRY_SECONDS)


class RedisLink(Listener):
    """One server's way to Redis. Each switch is a fault for as long as it is set."""

    def __init__(self, redis_port):
        self.down = False
        """New connections are dropped at once."""
        self.flowing = asyncio.Event()
        """While it is clear, bytes are held up: even those of a sender who has since given up."""
        self.losing_replies = False
        """Redis carries out each commit, and the connection drops in place of the reply."""
        self.replies_lost = 0
        self.deaf = False
        """Subscribers are sent nothing, on connections that stay open."""
        self.flowing.set()
        self._redis_port = redis_port

    async def _carry(self, from_server, to_server):
        if self.down:
            return
        subscriber = committing = spoilt = False

        async def request_passes(chunk):
            nonlocal subscriber, committing
            subscriber |= b"SUBSCRIBE" in chunk
            committing |= b"EVALSHA" in chunk
            await self.flowing.wait()
            return True

        async def reply_passes(_):
            nonlocal committing, spoilt
            await self.flowing.wait()
            if committing and self.losing_replies:
                self.replies_lost += 1
                to_server.transport.abort()
            committing = False
            # TCP never resumes with bytes missing, so a connection that lost some stays silent.
            spoilt |= subscriber and self.deaf
            return not spoilt

        async with self._onward(self._redis_port) as (from_redis, to_redis):
            await asyncio.gather(
                pump(from_server, to_redis, request_passes),
                pump(from_redis, to_server, reply_passes),
            )


class RedisFront(Listener):
    """The network around one Redis, which tells servers, Sentinels and replicas apart."""

    def __init__(self, redis_port):
        self._redis_port = redis_port
        self.flowing = {peers: asyncio.Event() for peers in ("servers", "voters", "replicas")}
        self.heal()

    def hold(self, *peers):
        """Their bytes wait, both ways. Those that wait when it is ``cut`` are lost."""
        for each in peers:
            self.flowing[each].clear()

    def heal(self):
        for flowing in self.flowing.values():
            flowing.set()

    async def _carry(self, from_peer, to_peer):
        async with self._onward(self._redis_port) as (from_redis, to_redis):
            greeting = await from_peer.read(65536)
            peers = "replicas" if greeting == b"*1\r\n$4\r\nPING\r\n" else "servers"
            flowing = self.flowing["voters" if b"sentinel-" in greeting else peers]
            await flowing.wait()
            to_redis.write(greeting)
            await asyncio.gather(
                pump(from_peer, to_redis, lambda _: flowing.wait()),
                pump(from_redis, to_peer, lambda _: flowing.wait()),
            )


class BusFront(Listener):
    """The way to one node's cluster bus. It is held while the front of either end holds voters."""

    def __init__(self, bus_port, fronts):
        self.node_id = None
        self._bus_port = bus_port
        self._fronts = fronts
        """Every node's, by its id."""

    async def _carry(self, from_peer, to_peer):
        async with self._onward(self._bus_port) as (from_node, to_node):
            greeting = await from_peer.read(65536)
            ends = self._fronts.keys() & {self.node_id, greeting[BUS_SENDER].decode()}

            async def passes(_):
                for end in ends:
                    await self._fronts[end].flowing["voters"].wait()
                return True

            await passes(greeting)
            to_node.write(greeting)
            await asyncio.gather(pump(from_peer, to_node, passes), pump(from_node, to_peer, passes))
