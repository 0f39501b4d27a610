"""Real Redis processes on loopback that replicate, with Sentinels or as a cluster."""

import asyncio
import os
import signal
from contextlib import ExitStack, contextmanager

from redis import Redis

from tests.support.processes import START_SECONDS, RedisProcess

SERVICE = "klondike"
PEER = ("peer", "secret")
"""The user of replicas and Sentinels, so that a node can be cut off from them alone."""


async def until(holds):
    """For a state of another process, which sends no event."""
    async with asyncio.timeout(START_SECONDS):
        while not holds():
            await asyncio.sleep(0.01)


class Node(RedisProcess):
    def __init__(self, directory, *settings):
        directory.mkdir()
        super().__init__(directory)
        self.command += ["--repl-diskless-sync", "no", "--repl-diskless-sync-delay", "0"]
        self.command += ["--user", PEER[0], "on", f">{PEER[1]}", "~*", "&*", "+@all"]
        self.command += ["--masteruser", PEER[0], "--masterauth", PEER[1], *map(str, settings)]
        self.client = Redis(port=self.port, host="127.0.0.1", protocol=2)
        self.ask = self.client.execute_command

    def __exit__(self, *_):
        self.client.close()
        self.kill()

    async def replicated(self, count):
        """Until so many replicas have had a write."""

        def have_it():
            with self.client.pipeline(transaction=False) as pipe:
                return pipe.publish("ping", "").wait(count, 20).execute()[1] >= count

        await until(lambda: self.client.info("replication")["connected_slaves"] >= count)
        await until(have_it)

    def cut_off(self):
        """From its replicas and Sentinels, and not from its clients."""
        self.ask("ACL SETUSER", PEER[0], "-@all")
        self.client.client_kill_filter(user=PEER[0])

    @contextmanager
    def paused(self):
        self.child.send_signal(signal.SIGSTOP)
        os.waitpid(self.child.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.child.send_signal(signal.SIGCONT)

    def calls(self, command):
        return self.client.info("commandstats").get(f"cmdstat_{command}", {}).get("calls", 0)

    async def keeps_waiting(self):
        """Until WAIT has been called twice more, which shows a commit held up."""
        calls = self.calls("wait")
        await until(lambda: self.calls("wait") >= calls + 2)


class Sentinel(RedisProcess):
    ready = r"\+slave"

    def __init__(self, file, primary):
        super().__init__(file.parent)
        file.write_text(
            f"bind 127.0.0.1\nport {self.port}\nrequirepass watchword\n"
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary.port} 1\n"
            f"sentinel auth-user {SERVICE} {PEER[0]}\nsentinel auth-pass {SERVICE} {PEER[1]}\n"
        )
        self.command[1:] = [str(file), "--sentinel"]
        self.url = f"redis+sentinel://127.0.0.1:{self.port}/{SERVICE}?sentinel_password=watchword"

    def ask(self, *command):
        with Redis("127.0.0.1", self.port, password="watchword") as client:
            return client.execute_command(*command)

    def lose_patience(self):
        """Not from the start, when a busy machine could pass for a failure."""
        self.ask("SENTINEL SET", SERVICE, "down-after-milliseconds", 200)


class Nodes(ExitStack):
    """Starts processes, and ends them all."""

    def __init__(self, directory):
        super().__init__()
        self._directory, self._count = directory, 0

    def _path(self):
        self._count += 1
        return self._directory / f"node-{self._count}"

    def node(self, *settings):
        return self.enter_context(Node(self._path(), *settings))

    async def primary_and_replicas(self, count=1):
        primary = self.node()
        replicas = [self.node("--replicaof", "127.0.0.1", primary.port) for _ in range(count)]
        await primary.replicated(count)
        return primary, *replicas

    def sentinel(self, primary):
        return self.enter_context(Sentinel(self._path(), primary))
