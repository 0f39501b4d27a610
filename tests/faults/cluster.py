"""Members that hold our slot in a real cluster, whose two other primaries only vote."""

import asyncio
from contextlib import suppress

from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from tests.faults.members import Group, ask, start_member, until
from tests.faults.relays import BusFront
from tests.support.processes import free_port

VOTERS = 2


class Cluster(Group):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.members[0].front.port}"

    async def _views(self):
        return await asyncio.gather(*(ask(voter, "CLUSTER NODES") for voter in self.voters))

    async def named(self):
        owners = {
            address for view in await self._views() for address in view if view[address]["slots"]
        }
        return [member for member in self.members if f"127.0.0.1:{member.front.port}" in owners]

    async def settled(self):
        roles = ["master"] * (1 + VOTERS) + ["slave"] * (len(self.members) - 1)
        return all(
            sorted(node["flags"].removeprefix("myself,") for node in view.values()) == roles
            for view in await self._views()
        )

    async def enlist(self, member, primary):
        """A former primary does so by itself."""

    async def order_failover(self):
        """Redis accepts an order that never reaches the primary, and lets it lapse after 5 s."""
        old = await self.whole()
        (replica, *_) = set(self.members) - {old}

        async def obeyed():
            await replica.ask("CLUSTER FAILOVER")
            with suppress(TimeoutError):
                return await asyncio.wait_for(self.successor(old), 6)

        await until(obeyed)


async def start_cluster(stack, directory, replicas, down_after):
    nodes, fronts = [], {}
    for number in range(VOTERS + 1 + replicas):
        bus = await stack.enter_async_context(BusFront(port := free_port(), fronts))
        settings = ["--cluster-enabled", "yes", "--cluster-node-timeout", down_after]
        settings += ["--cluster-port", port, "--cluster-announce-bus-port", bus.port]
        settings += ["--cluster-allow-replica-migration", "no"]
        home = directory / f"redis-{number}"
        node = await start_member(stack, home, "--cluster-announce-port", *settings)
        bus.node_id = await node.ask("CLUSTER MYID")
        fronts[bus.node_id] = node.front
        for other in nodes:
            await other.ask("CLUSTER MEET", "127.0.0.1", node.front.port, bus.port)
        nodes.append(node)
    voters, (primary, *others) = nodes[:VOTERS], nodes[VOTERS:]
    for slot, voter in enumerate(voters):
        await voter.ask("CLUSTER ADDSLOTS", slot)
    await primary.ask("CLUSTER ADDSLOTSRANGE", VOTERS, REDIS_CLUSTER_HASH_SLOTS - 1)
    primary_id = await primary.ask("CLUSTER MYID")
    for member in others:
        await until(lambda member=member: member.ask("CLUSTER REPLICATE", primary_id))
    group = Cluster([primary, *others], [voter.process for voter in voters])
    await group.whole()
    return group
