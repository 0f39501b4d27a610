import pytest

from tests.support.wire import sites


@pytest.fixture
async def twins(twin_servers):
    """Two processes of one site: racers use the first, and spectators the second."""
    async with sites(*(server.url for server in twin_servers)) as opened:
        yield opened


@pytest.fixture
def track(twins):
    return twins[0]


@pytest.fixture
def spectate(open_page, twins):
    """Open a path on the process that no racer is connected to."""

    async def spectate(path=None, **options):
        return await open_page(path, base_url=twins[1].url, reduced_motion="reduce", **options)

    return spectate
