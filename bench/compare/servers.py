"""A server's processes on loopback, and what the operating system says they use."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from redis import Redis as Client

from compare.colyseus import Rooms
from klondike_client.connection.endpoint import Endpoint
from klondike_client.loadtest.races import Races

_PARENT, _ENDED_CHILDREN, _RESIDENT = 1, slice(13, 15), 21
_START_SECONDS = 60
_RACE_SECONDS = 24 * 3600
_QUIET = 0.05
"""The share of a core below which a server has finished its background work."""


class Use(NamedTuple):
    cpu: float = 0
    """Seconds, user and system."""
    resident: int = 0
    """Bytes."""


class Redis(NamedTuple):
    process: int
    port: int

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}"


class Server(NamedTuple):
    name: str
    url: str
    process: int
    redis: int | None
    replica: int | None

    def crowd(self) -> closing[Races | Rooms]:
        if self.name == "colyseus":
            return closing(Rooms(self.url))
        return closing(Races(Endpoint(self.url, "msgpack", 1, patience=0), _RACE_SECONDS))

    def use(self) -> list[Use]:
        """The server's own, Redis's and its replica's."""
        return [use_of(pid) if pid else Use() for pid in (self.process, self.redis, self.replica)]

    async def quiet(self) -> None:
        """Wait, for five seconds at most, so that no work left over is charged to what follows."""
        for _ in range(25):
            before = sum(use.cpu for use in self.use())
            await asyncio.sleep(0.2)
            if sum(use.cpu for use in self.use()) - before < 0.2 * _QUIET:
                return

    def races_in_memory(self) -> int:
        with closing(HTTPConnection(self.url.removeprefix("http://"), timeout=10)) as connection:
            connection.request("GET", "/metrics")
            metrics = connection.getresponse().read().decode()
        [count] = re.findall(r"^klondike_rooms\S* (\S+)$", metrics, re.MULTILINE)
        return round(float(count))


@contextmanager
def serving(name: str, options: Namespace, *, replicated: bool = False) -> Iterator[Server]:
    """A fresh server on an empty store."""
    with ExitStack() as stack:
        folder = stack.enter_context(_folder(options))
        redis = replica = None
        command = [options.command, "--port", 0, "--deal-stock", 0, "--limit", "all=off"]
        if name == "colyseus":
            command = options.room
        elif name == "sqlite":
            command += ["--data", folder / "data"]
        else:
            primary = stack.enter_context(running_redis(options))
            redis = primary.process
            if replicated:
                replica = stack.enter_context(running_redis(options, primary)).process
            command += ["--redis", primary.url]
        ready = r"http://127\.0\.0\.1:\d+(?=\s)"
        process, url = stack.enter_context(_running(command, ready, folder, options.server_cores))
        yield Server(name, url, process, redis, replica)


@contextmanager
def running_redis(
    options: Namespace, primary: Redis | None = None, settings: Sequence[object] = ()
) -> Iterator[Redis]:
    """An empty one; or a replica, once the primary counts it."""
    port = _free_port()
    with _folder(options) as folder:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder]
        command += ["--save", "", "--appendonly", "yes", "--appendfsync", options.appendfsync]
        command += ["--repl-diskless-sync-delay", 0, *settings]
        command += ["--replicaof", "127.0.0.1", primary.port] if primary else []
        with _running(command, "Ready to accept", folder, options.server_cores) as (process, _):
            if primary:
                _wait_for_replica(primary)
            yield Redis(process, port)


@contextmanager
def running_sentinel(options: Namespace, primary: Redis) -> Iterator[Redis]:
    """Set up as in deploy/replica.yml."""
    port = _free_port()
    with _folder(options) as folder:
        (folder / "sentinel.conf").write_text(
            f"sentinel monitor klondike 127.0.0.1 {primary.port} 2\n"
            f"sentinel down-after-milliseconds klondike {options.down_after}\n"
            "sentinel failover-timeout klondike 10000\n"
        )
        command = ["redis-server", folder / "sentinel.conf", "--sentinel"]
        command += ["--bind", "127.0.0.1", "--port", port]
        with _running(command, r"\+slave", folder, options.server_cores) as (process, _):
            yield Redis(process, port)


@contextmanager
def running_cluster(options: Namespace) -> Iterator[list[Redis]]:
    """Three primaries with a replica each, as redis-cli makes them."""
    with ExitStack() as stack:
        settings = ["--cluster-enabled", "yes", "--cluster-node-timeout", options.down_after]
        nodes = [
            stack.enter_context(
                running_redis(options, None, [*settings, "--cluster-port", _free_port()])
            )
            for _ in range(6)
        ]
        command = ["redis-cli", "--cluster", "create", *(f"127.0.0.1:{n.port}" for n in nodes)]
        command += ["--cluster-replicas", "1", "--cluster-yes"]
        subprocess.run(command, check=True, capture_output=True, timeout=_START_SECONDS)
        for primary in nodes[:3]:
            _wait_for_replica(primary)
        yield nodes


def _wait_for_replica(primary: Redis) -> None:
    with Client.from_url(primary.url) as client:
        if not client.wait(1, _START_SECONDS * 1000):
            raise ChildProcessError("the replica of Redis did not catch up")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


@contextmanager
def _folder(options: Namespace) -> Iterator[Path]:
    # Not the system's temporary folder, which may be in memory, where fsync is free.
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        yield Path(folder)


@contextmanager
def _running(
    command: Sequence[object], ready: str, folder: Path, cores: list[int]
) -> Iterator[tuple[int, str]]:
    words = [str(word) for word in command]
    log = folder / f"{Path(words[0]).name}.log"
    # A setting meant for the user's own server could point this one at their data.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("KLONDIKE_")}
    inherited.pop("PYTHONPATH", None)
    with log.open("wb") as output:
        child = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=inherited | {"NODE_ENV": "production"},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
    try:
        give_up = time.monotonic() + _START_SECONDS
        while not (found := re.search(ready, log.read_text())):
            if child.poll() is not None or time.monotonic() > give_up:
                raise ChildProcessError(f"{words[0]} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)
        yield child.pid, found[0]
    finally:
        for pid in _tree(child.pid) if child.returncode is None else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        child.wait()


def _tree(root: int) -> dict[int, list[str]]:
    """A process and its descendants, each with the fields of /proc/PID/stat after its name."""
    everyone = {}
    for file in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            everyone[int(file.name)] = (
                (file / "stat").read_text("latin-1").rpartition(")")[2].split()
            )
    family = [root] if root in everyone else []
    for parent in family:
        family += [pid for pid, fields in everyone.items() if int(fields[_PARENT]) == parent]
    return {pid: everyone[pid] for pid in family}


def use_of(root: int) -> Use:
    cpu, pages = 0.0, 0
    for pid, fields in _tree(root).items():
        with suppress(OSError):
            cpu += time.clock_gettime(_cpu_clock(pid))
            cpu += sum(map(int, fields[_ENDED_CHILDREN])) / os.sysconf("SC_CLK_TCK")
            pages += int(fields[_RESIDENT])
    return Use(cpu, pages * os.sysconf("SC_PAGE_SIZE"))


def _cpu_clock(pid: int) -> int:
    """As clock_getcpuclockid(3) gives. It counts in nanoseconds, where /proc has hundredths."""
    return ~pid << 3 | 2
