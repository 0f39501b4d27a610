"""Settings of a Redis under which it may forget what it has acknowledged."""

from contextlib import suppress
from typing import Any, cast

from redis.exceptions import ResponseError

from klondike_server.store.contract import StoreError
from klondike_server.store.redis.address import Address
from klondike_server.store.redis.blocking import blocking_client
from klondike_server.store.redis.discovery import Node

LEAST_DOWN_AFTER_MS = 2000
"""A Sentinel can take just over a second to connect to a primary that it has promoted. If it gives
up sooner, it promotes the former one again, which has none of what was played in between."""


def check_fit(address: Address, node: Node, replicas: int, *, disposable: bool) -> None:
    """Refuse a Redis that is too old, short of ``replicas``, or that loses data as a matter of
    course."""
    version, attached = node.info.get("redis_version", 7), node.info.get("connected_slaves", 0)
    if int(str(version).partition(".")[0]) < 7:
        raise StoreError(f"{address.name} is version {version}; 7 or later is needed.")
    if attached < replicas:
        raise StoreError(
            f"--redis-replicas asks for {replicas}, and {address.name} has {attached};"
            " start another replica, or ask for fewer."
        )
    faults = {}
    if node.info.get("aof_enabled") == 0 and not attached:
        fault = "has neither an append-only file nor a replica, so a restart would lose races"
        faults[fault] = "appendonly yes appendfsync always"
    if (policy := node.info.get("maxmemory_policy", "noeviction")) != "noeviction":
        faults[f"may evict races when it is full ({policy})"] = "maxmemory-policy noeviction"
    if faults and not disposable:
        host, port = node.endpoint
        where = f"-h {host} -p {port}{' --tls' * address.tls}" if port else f"-s {host}"
        raise StoreError(
            f"{address.name} {', and '.join(faults)}. Put that right with `redis-cli {where}"
            f" config set {' '.join(faults.values())}`, and the same in its own settings; or pass"
            " --redis-disposable if its data may be lost."
        )


def check_sentinels(address: Address, down_after: int) -> None:
    if down_after < LEAST_DOWN_AFTER_MS:
        raise StoreError(
            f"A Sentinel replaces the primary after only {down_after} ms of silence, so one crash"
            " can cause two failovers and lose moves. Put that right with `sentinel set"
            f" {address.service} down-after-milliseconds {LEAST_DOWN_AFTER_MS}` on every Sentinel;"
            " or pass --redis-disposable if the data may be lost."
        )


def cautions(url: str) -> list[str]:
    with blocking_client(url, "read the settings of") as (client, _):
        facts: dict[str, Any] = {}
        # Managed services forbid CONFIG, and some leave parts out of INFO.
        with suppress(ResponseError):
            facts |= client.info()
        for setting in ("appendfsync", "no-appendfsync-on-rewrite"):
            with suppress(ResponseError):
                facts |= cast("dict[str, Any]", client.config_get(setting))
    return [caution for caution in (_of_the_disk(facts), _of_eviction(facts)) if caution]


def _of_the_disk(facts: dict[str, Any]) -> str | None:
    if facts.get("aof_enabled") == 0 and facts.get("connected_slaves"):
        return (
            "Redis has persistence off: a primary that restarts before it is replaced comes back"
            " empty, and its replicas copy that. Set appendonly yes."
        )
    if facts.get("aof_enabled") == 0:
        return (
            "Redis has persistence off: with no append-only file, a restart loses every move and"
            " result since its last snapshot, if it takes any. Set appendonly yes."
        )
    match facts.get("appendfsync"):
        case None:
            return (
                "Redis will not say how often it syncs to disk. Unless that is at every write"
                " (appendfsync always), a power cut can lose acknowledged moves."
            )
        case "always" if facts.get("no-appendfsync-on-rewrite") == "yes":
            return (
                "Redis stops syncing while it rewrites its file, when a power cut can lose"
                " acknowledged moves. Set no-appendfsync-on-rewrite no."
            )
        case "always":
            return None
        case setting:
            loss = "a second or two" if setting == "everysec" else "half a minute"
            return (
                f"Redis has appendfsync {setting}, so a power cut can lose {loss} of acknowledged"
                " moves. Set appendfsync always."
            )


def _of_eviction(facts: dict[str, Any]) -> str | None:
    policy = facts.get("maxmemory_policy", "noeviction")
    if policy == "noeviction":
        return None
    # A volatile-* policy takes only what expires: the receipts that keep a repeat from doubling.
    return (
        f"Redis has eviction on ({policy}): at its memory limit it will drop data, which can lose"
        " or double moves and results. Set maxmemory-policy noeviction."
    )
