"""A page whose server is alive, and held up by its store."""

import asyncio

import pytest
from playwright.async_api import expect

from klondike_server.store import contract
from klondike_server.websocket import drain
from tests.server.conftest import serve, workers  # noqa: F401 - fixtures
from tests.support.stores import SqlitePlace
from tests.web.layouts import OPEN


@pytest.fixture
async def site(serve, tmp_path):  # noqa: F811
    async with serve(SqlitePlace(tmp_path / "data")) as running:
        yield running


async def test_it_keeps_its_link_for_as_long_as_it_is_told_to_wait(alone, site, monkeypatch):
    player, sockets = await alone(OPEN, url=site.url), []
    page, store, released = player.page, site.app.store, asyncio.Event()
    page.on("websocket", lambda socket: sockets.append(socket))
    await page.clock.install()
    await page.reload()
    await player.dealt()

    async def held_up(batch, apply=store._apply):
        await released.wait()
        return await apply(batch)

    monkeypatch.setattr(contract, "AWAY_SECONDS", 600)
    monkeypatch.setattr(drain, "HELD_UP_SECONDS", 0)
    store._apply = held_up
    await player.key("AS>F")
    for _ in range(5):
        await sockets[0].wait_for_event("framereceived", lambda frame: "held_up" in frame)
        await page.clock.run_for(2000)
    await expect(page.locator(".clock.estimated")).to_be_visible()
    released.set()
    await player.saved()
    assert len(sockets) == 1
