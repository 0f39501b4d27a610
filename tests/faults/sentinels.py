"""Members whose primary is chosen by three real Sentinels."""

import asyncio

from tests.faults.members import Group, ask, run, start_member, until
from tests.support.processes import RedisProcess

SERVICE = "klondike"
SENTINELS = 3


class Watched(Group):
    @property
    def url(self):
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.voters)
        return f"redis+sentinel://{hosts}/{SERVICE}"

    async def named(self):
        asked = (ask(s, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE) for s in self.voters)
        ports = {int(port) for _, port in await asyncio.gather(*asked)}
        return [member for member in self.members if member.front.port in ports]

    async def settled(self):
        for sentinel in self.voters:
            master = _fields(await ask(sentinel, "SENTINEL", "MASTER", SERVICE))
            replicas = map(_fields, await ask(sentinel, "SENTINEL", "REPLICAS", SERVICE))
            flags = [master["flags"], *(replica["flags"] for replica in replicas)]
            if flags != ["master"] + ["slave"] * (len(self.members) - 1):
                return False
            if int(master["num-other-sentinels"]) < SENTINELS - 1:
                return False
        return True

    async def enlist(self, member, primary):
        await member.ask("REPLICAOF", "127.0.0.1", primary.front.port)

    async def order_failover(self):
        await until(lambda: ask(self.voters[0], "SENTINEL", "FAILOVER", SERVICE))


def _fields(pairs):
    return dict(zip(pairs[::2], pairs[1::2], strict=True))


async def start_watched(stack, directory, replicas, down_after):
    homes = [directory / f"redis-{number}" for number in range(1 + replicas)]
    group = Watched([await start_member(stack, h, "--replica-announce-port") for h in homes], [])
    primary, *others = group.members
    for member in others:
        await group.enlist(member, primary)

    async def replicating():
        return (await primary.ask("INFO", "replication"))["connected_slaves"] == replicas

    await until(replicating)  # A Sentinel looks for new replicas only every ten seconds.
    for number in range(SENTINELS):
        (file := directory / f"sentinel-{number}.conf").write_text(
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary.front.port} 2\n"
            f"sentinel down-after-milliseconds {SERVICE} {down_after}\n"
            f"sentinel failover-timeout {SERVICE} 3000\n"
        )
        sentinel = RedisProcess(directory)
        sentinel.command = [sentinel.command[0], str(file), "--sentinel", *sentinel.command[1:5]]
        sentinel.ready = r"\+monitor"
        await run(stack, sentinel)
        group.voters.append(sentinel)
    return group
