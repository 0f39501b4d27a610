"""Refunds, provisional finishes and headway on the pages, on a server that refunds."""

import pytest
from playwright.async_api import expect

from klondike_engine.race.headway import headway
from klondike_server.websocket.round_trips import RoundTrips
from tests.server.conftest import serve, workers  # noqa: F401 - fixtures
from tests.support.browser import PHONE
from tests.support.replays import duel
from tests.support.stores import SqlitePlace
from tests.web.audit import audit, pseudo
from tests.web.spectating.stands import SOLUTION, game_after, lane, lobby

DRAWS = 20


@pytest.fixture
async def site(serve, tmp_path, monkeypatch):  # noqa: F811
    """Whoever answers its pings is found to be 300 ms away."""
    far = property(lambda _: 300, lambda *_: None)
    monkeypatch.setattr(RoundTrips, "milliseconds", far, raising=False)
    async with serve(SqlitePlace(tmp_path / "data"), refunds=True) as running:
        yield running


async def test_a_racer_sees_their_refund_and_a_finish_that_they_could_still_beat(site, visit):
    link, (north, left) = await lobby(site, finish_window=600)
    race = link["id"]
    await left.socket.close()
    await north.row(left.player, online=False)
    await north.send("ready", race=race)
    far = await visit(f"/r/{race}", left.guest, url=site.url, device=PHONE, locale="pseudo")
    watch = (await visit(f"/watch/{race}", url=site.url)).page
    await expect(far.page.locator(".seats li").first).to_contain_text("300")
    await far.page.get_by_role("button", name=pseudo("ready")).press("Enter")
    await far.dealt()
    await expect(far.page.locator(".clock .link")).to_contain_text("300")
    for _ in range(DRAWS):
        await site.pass_time(0.4)
        await far.key("D")
        await far.saved()
    await expect(far.page.locator(".clock .link")).to_contain_text("\N{MINUS SIGN}6")
    await expect(lane(watch, left)).to_contain_text("\N{MINUS SIGN}6.0 s")

    with pytest.MonkeyPatch.context() as patch:
        # However long the pages take to draw, the finish stays provisional until it is looked at.
        patch.setattr("klondike_server.races.live.feed.IN_FLIGHT_MS", 10**6)
        await north.play(race, SOLUTION)
        await expect(far.page.locator(".lane:not(.own) .lane-count")).to_contain_text("?")
        await expect(watch.locator(".headline")).to_contain_text("provisional")
        await audit(far.page)
    await expect(watch.locator(".headline")).not_to_contain_text("provisional")
    await expect(far.page.locator(".lane:not(.own) .lane-count")).not_to_contain_text("?")

    await site.place.suffer_outage(site.app.store, 60)
    await site.pass_time(620)
    result = far.page.locator(".result")
    await expect(result.locator(".own")).to_contain_text(pseudo("refunded"))
    await expect(result).to_contain_text(pseudo("outage"))
    await audit(far.page)
    await expect(watch.locator(".replay-notes")).to_contain_text("had an outage")
    await expect(watch.locator(".replay-notes")).to_contain_text("6.0 s refunded")


async def test_a_replays_headway_is_the_engines(check):
    positions = [game_after(SOLUTION[:made]).view.position for made in range(len(SOLUTION) + 1)]
    assert await check("spectate.headways", replay=duel()) == [
        headway(position.foundation, position.face_down, made)
        for made, position in enumerate(positions)
    ]
