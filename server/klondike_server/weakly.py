"""Callbacks from a part to its owner that do not keep the owner alive.

Without a cycle, an ended race is freed as soon as it is dropped. In one, it would wait for a full
collection, and thousands can pile up between those.
"""

from collections.abc import Callable
from typing import Concatenate, Generic, ParamSpec, TypeVar
from weakref import ref

Owner = TypeVar("Owner")
P = ParamSpec("P")


class Weakly(Generic[Owner, P]):
    """Calls a method of the owner, or does nothing once the owner has gone."""

    __slots__ = ("_method", "_owner")

    def __init__(self, owner: Owner, method: Callable[Concatenate[Owner, P], None]) -> None:
        self._owner = ref(owner)
        self._method = method

    def __call__(self, *args: P.args, **named: P.kwargs) -> None:
        if (owner := self._owner()) is not None:
            self._method(owner, *args, **named)
