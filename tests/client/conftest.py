from contextlib import AsyncExitStack

import pytest

from klondike_client import Client
from tests.client.relay import Relay
from tests.support.deals import QUICK_WIN, race_on


@pytest.fixture
async def connect(server):
    """Signs in a client of the shared server, or of ``via``."""
    async with AsyncExitStack() as clients:

        async def connect(name=None, via=server, **options):
            return await clients.enter_async_context(Client(via.url, name=name, **options))

        yield connect


@pytest.fixture
async def relay(server):
    async with Relay(server) as relay:
        yield relay


@pytest.fixture
def start():
    """Starts a race on QUICK_WIN between these clients, and gives their seats."""

    async def start(*clients, **settings):
        link = await clients[0].create_race(**race_on(QUICK_WIN, seats=len(clients), **settings))
        seats = [await client.join(link.id) for client in clients]
        for seat in seats:
            await seat.ready()
        for seat in seats:
            await seat.started()
        return seats

    return start
