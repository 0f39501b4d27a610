"""Changing a record that another process may be changing too."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from klondike_server.store import Conflict, Store, Write

T = TypeVar("T")


async def revise(store: Store, key: str, decide: Callable[[bytes, Write], Awaitable[T]]) -> T:
    """Read a record, decide, and write; and all again if it has changed meanwhile.

    ``decide`` is given the record, empty if there is none, and a write to fill in or leave alone.
    """
    while True:
        record = await store.record(key) or b""
        write = Write(holds={key: record})
        decision = await decide(record, write)
        if write == Write(holds={key: record}):
            return decision
        try:
            await store.commit(write)
            return decision
        except Conflict as conflict:
            if conflict.reason != "record":
                raise
