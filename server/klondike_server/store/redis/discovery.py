"""Which node is the primary now, and whether those who could replace it still stand by it."""

import asyncio
import time
from contextlib import suppress
from typing import Any, NamedTuple

from redis.asyncio import Redis
from redis.asyncio.sentinel import MasterNotFoundError, Sentinel
from redis.exceptions import MovedError, RedisError
from redis.exceptions import TimeoutError as RedisTimeoutError

from klondike_server.store.contract import RETRY_SECONDS
from klondike_server.store.redis.address import REPLY_SECONDS, Address, Endpoint

KEYS = "klondike:"
CLUSTER_KEYS = "{klondike}:"
"""The braces keep every key in one slot."""
NODE_SECONDS = 2.0
SENTINEL_SECONDS = 0.5
HOPS = 4

Info = dict[str, Any]
"""What INFO answers. Managed services leave parts out."""


class Node(NamedTuple):
    endpoint: Endpoint
    info: Info

    @property
    def run(self) -> str:
        """It differs between nodes, and after a restart."""
        return str(self.info.get("run_id", ""))

    @property
    def clustered(self) -> bool:
        return bool(self.info.get("cluster_enabled"))

    @property
    def keys(self) -> str:
        return CLUSTER_KEYS if self.clustered else KEYS

    @property
    def replicas(self) -> list[Endpoint]:
        listed = replicas_in(self.info)
        return [(str(each["ip"]), each["port"]) for each in listed if each.get("port")]

    def took_over_from(self, former: Info) -> bool:
        """Whether it was that node's replica. A restart from a snapshot keeps the history's id
        too, but has received nothing."""
        follows = self.info.get("master_replid2") == former.get("master_replid")
        return follows and bool(self.info.get("total_net_repl_input_bytes"))


def replicas_in(info: Info) -> list[Info]:
    listed = (info.get(f"slave{number}") for number in range(info.get("connected_slaves", 0)))
    return [replica for replica in listed if isinstance(replica, dict)]


class Discovery:
    def __init__(self, address: Address) -> None:
        self._address = address
        tls = {name: value for name, value in address.options.items() if name.startswith("ssl_")}
        waits = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), SENTINEL_SECONDS)
        options = {"protocol": 2, "ssl": address.tls} | tls | waits | address.sentinel_login
        self._sentinels = Sentinel(address.endpoints if address.service else [], 0, options)

    async def close(self) -> None:
        await self._sentinels.aclose()

    async def find_patiently(self) -> Node:
        """For a start, which a slow moment or a failover should not fail."""
        deadline = time.monotonic() + REPLY_SECONDS
        while time.monotonic() < deadline:
            with suppress(RedisTimeoutError, MasterNotFoundError):
                return await self.find()
            await asyncio.sleep(RETRY_SECONDS)
        return await self.find()

    async def find(self, last: Node | None = None) -> Node:
        """On a new connection, since the address may have moved. ``last`` gives more to ask."""
        if self._address.service:
            return await self._follow((await self._views())[0]["endpoint"])
        leads = self._address.endpoints + ([last.endpoint] if last else [])
        if last and last.clustered:
            # The address may be of a former primary that is cut off, and has not yet noticed.
            leads = [*last.replicas, last.endpoint, *leads]
        *others, final = dict.fromkeys(leads)
        for endpoint in others:
            with suppress(RedisError, OSError):
                return await self._follow(endpoint)
        return await self._follow(final)

    async def _follow(self, endpoint: Endpoint) -> Node:
        for _ in range(HOPS):
            async with self._client(endpoint) as client:
                node = Node(endpoint, await client.info())
                try:
                    if node.clustered:
                        await client.get(f"{node.keys}format")
                    if node.info.get("role") != "slave":
                        return node
                    endpoint = node.info["master_host"], node.info["master_port"]
                except MovedError as moved:
                    endpoint = moved.host or endpoint[0], moved.port
        raise MasterNotFoundError("it is a replica, and leads to no primary")

    async def stands(self, node: Node, within: float) -> bool:
        """Whether no failover can be under way: the node is still the primary, and most of those
        who would vote on it have been in touch with it ``within`` the last so many seconds."""
        if self._address.service:
            views = await self._views()
            heard = sum(view["last-ok-ping-reply"] < within * 1000 for view in views)
            named = any(view["endpoint"] == node.endpoint for view in views)
            settled = not any("failover-state" in view for view in views)
            return named and settled and 2 * heard > len(self._address.endpoints)
        if not node.clustered:
            # Whoever moves the address cannot be asked.
            return (await self.find(node)).run == node.run
        return await self._hears_cluster(node.endpoint, within)

    async def with_voters(self, node: Node, replica: Endpoint, within: float) -> bool:
        """Whether this side of any partition has most of those who could promote the replica."""
        if self._address.service:
            return 2 * len(await self._views()) > len(self._address.endpoints)
        return node.clustered and await self._hears_cluster(replica, within)

    async def _hears_cluster(self, endpoint: Endpoint, within: float) -> bool:
        async with self._client(endpoint) as client:
            since = (await client.info("server"))["server_time_usec"] / 1000 - within * 1000
            peers: Any = await client.cluster("NODES")
        voters = [peer for peer in peers.values() if peer["slots"]]
        heard = sum("myself" in v["flags"] or int(v["last_pong_rcvd"]) > since for v in voters)
        return 2 * heard > len(voters)

    async def hears_primary(self, replica: Endpoint) -> bool:
        """It does while any process reaches the primary, since each writes twice a second."""
        async with self._client(replica) as client:
            info = await client.info("replication")
        # In whole seconds. It is -1 if the link is down, and absent once it has been promoted.
        return info.get("master_last_io_seconds_ago") in (0, 1)

    async def down_after(self) -> int:
        """The fewest milliseconds of silence for which a Sentinel replaces the primary."""
        return int(min(view["down-after-milliseconds"] for view in await self._views()))

    def _client(self, endpoint: Endpoint) -> Redis:
        waits: Any = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), NODE_SECONDS)
        return Redis.from_pool(self._address.pool(endpoint, **waits))

    async def _views(self) -> list[Info]:
        """What each Sentinel that answers says of the primary, unless it has missed a failover."""
        asked = map(self._view, self._sentinels.sentinels)
        answers = await asyncio.gather(*asked, return_exceptions=True)
        if views := [answer for answer in answers if isinstance(answer, dict)]:
            epoch = max(view["config-epoch"] for view in views)
            return [view for view in views if view["config-epoch"] == epoch]
        raise MasterNotFoundError(f"no Sentinel names {self._address.service}: {answers[0]}")

    async def _view(self, sentinel: Any) -> Info:
        view: Info = await sentinel.sentinel_master(self._address.service, return_responses=True)
        # The view names the new primary only once every replica follows it; this does at once.
        endpoint = await sentinel.sentinel_get_master_addr_by_name(
            self._address.service, return_responses=True
        )
        return view | {"endpoint": (endpoint[0].decode(), endpoint[1])}
