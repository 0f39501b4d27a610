"""The Python client: play and watch races from asyncio. docs/python.md is its manual.

It imports the engine and never the server. The names exported here are public, and the modules
are the project's own and may change.
"""

from klondike_client.client import Client
from klondike_client.errors import ClientError, MoveRejected, Refused, SeatTaken, Unreachable
from klondike_client.seat import Seat
from klondike_client.watch import Watch

__all__ = [
    "Client",
    "ClientError",
    "MoveRejected",
    "Refused",
    "Seat",
    "SeatTaken",
    "Unreachable",
    "Watch",
]
