"""The server's parts in the test's own process, on real sockets and real stores."""

import asyncio
import logging
import socket
from contextlib import asynccontextmanager, closing, nullcontext

import pytest

from klondike_server.app import App
from klondike_server.cli.web_server import Server
from klondike_server.runtime.address import Address
from klondike_server.runtime.limits import Limits
from klondike_server.runtime.workers import Workers
from klondike_server.websocket import drain
from tests.support.stores import RedisPlace, SqlitePlace
from tests.support.wire import Site


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    if request.param == "sqlite":
        return SqlitePlace(tmp_path / "data")
    return RedisPlace(f"{request.getfixturevalue('redis').url}/2")


@pytest.fixture(scope="session")
def workers():
    with closing(Workers(2)) as pool:
        yield pool


@pytest.fixture(autouse=True)
def nothing_fails_unseen(caplog):
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture
def serve(workers, monkeypatch):
    # Or a busy machine would add to what clients hear.
    monkeypatch.setattr(drain, "HELD_UP_SECONDS", 600)

    @asynccontextmanager
    async def serving(place, deal_stock=0, refunds=False, **options):
        """Without refunds, so that a busy machine's round trips cannot change who won."""
        listener = socket.create_server(("127.0.0.1", 0))
        address, ready = Address.listening_on(*listener.getsockname()), asyncio.Event()
        async with App(place.store(), address, workers, deal_stock, **options) as app:
            server = Server(app, ready.set, refunds=refunds)
            server.capture_signals = nullcontext
            running = asyncio.create_task(server.serve([listener]))
            await ready.wait()
            site = Site(address.url)
            site.app, site.server, site.place = app, server, place
            site.pass_time = lambda seconds: place.pass_time(app.store, seconds)
            try:
                yield site
            finally:
                await site.close()
                server.should_exit = True
                await running

    return serving


@pytest.fixture
async def site(serve, tmp_path):
    """A server on SQLite, for what does not depend on the store."""
    async with serve(SqlitePlace(tmp_path / "data")) as running:
        yield running


@pytest.fixture
def limited(serve, tmp_path):
    """Opens a server on SQLite with these limits, written as an operator writes them."""

    def serving(*settings, **options):
        return serve(SqlitePlace(tmp_path / "data"), limits=Limits.parse(settings, **options))

    return serving


@pytest.fixture
async def each_site(serve, place):
    """A server on each store in turn."""
    async with serve(place) as running:
        yield running


@pytest.fixture
async def far_apart(serve, redis):
    """Two servers that have only a Redis in common."""
    place = RedisPlace(f"{redis.url}/2")
    async with serve(place) as first, serve(place) as second:
        yield first, second
