"""The service under test: three servers on Redis, or one on SQLite, behind a proxy."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

import httpx

from tests.faults.cluster import start_cluster
from tests.faults.disk import SmallDisk
from tests.faults.members import Group
from tests.faults.node import Node
from tests.faults.relays import LoadBalancer, RedisLink
from tests.faults.sentinels import start_watched
from tests.support.processes import RedisProcess
from tests.support.wire import sites

SERVERS = 3
DOWN_AFTER_MS = 2000
"""As in deploy/replica.yml."""
GROUPS = {"sentinel": start_watched, "cluster": start_cluster}


@dataclass
class Rig:
    url: str
    nodes: list[Node]
    http: httpx.AsyncClient
    redis: RedisProcess | None = None
    disk: SmallDisk | None = None
    group: Group | None = None

    @property
    def processes(self):
        return [*self.nodes, self.redis.child] if self.redis else self.nodes

    async def healthy(self, node):
        try:
            return (await self.http.get(f"{node.url}/healthz")).is_success
        except httpx.TransportError:
            return False

    async def until_healthy(self, node):
        async with asyncio.timeout(60):
            while not await self.healthy(node):
                await asyncio.sleep(0.05)

    async def race_clock(self, node):
        """A health check is a commit, so the server's reading is fresh after it."""
        await self.until_healthy(node)
        async with sites(node.url) as (site,):
            return (await site.connect()).welcome["now"]


@asynccontextmanager
async def rig_on(store, directory, *, forgetful=False, replicas=1, down_after=DOWN_AFTER_MS):
    """A ``forgetful`` Redis keeps nothing over a restart, and its replicas are not waited for."""
    async with AsyncExitStack() as stack:
        redis = disk = group = None
        if store == "redis":
            redis = RedisProcess(directory)
            redis.command += [
                "--appendfsync",
                "always",
                "--appendonly",
                "no" if forgetful else "yes",
            ]
            stack.enter_context(redis)
            links = [await stack.enter_async_context(RedisLink(redis.port)) for _ in range(SERVERS)]
            places = [(link, "--redis", f"redis://127.0.0.1:{link.port}") for link in links]
            places = [place + ("--redis-disposable",) * forgetful for place in places]
        elif store in GROUPS:
            group = await GROUPS[store](stack, directory, replicas, down_after)
            places = [(None, "--redis", group.url, *["--redis-replicas=0"] * forgetful)] * SERVERS
        else:
            disk = stack.enter_context(SmallDisk(directory / "disk"))
            places = [(None, "--data", disk.directory)]
        # Races are compacted while the faults go on, and audited as that left them.
        nodes = [
            await stack.enter_async_context(
                Node(directory / f"clock-{n}", *place, "--keep=logs=2s")
            )
            for n, place in enumerate(places)
        ]
        async with asyncio.TaskGroup() as starts:
            for node in nodes:
                starts.create_task(node.start())
        balancer = await stack.enter_async_context(LoadBalancer([node.port for node in nodes]))
        http = httpx.AsyncClient(trust_env=False, verify=False, timeout=30)
        await stack.enter_async_context(http)
        yield Rig(f"http://127.0.0.1:{balancer.port}", nodes, http, redis, disk, group)
