import fcntl
from pathlib import Path

import pytest
from msgspec.json import decode, encode

from scripts.build_web import deno
from tests.support.browser import browser, open_page  # noqa: F401 - fixtures
from tests.support.deals import QUICK_WIN, race_on
from tests.support.wire import sites
from tests.web.player import Player, remembering
from tests.web.relay import Relay

# Chromium draws in software here, so every pixel costs time.
SMALL_WINDOW = {"viewport": {"width": 800, "height": 610}}


@pytest.fixture
async def site(server):
    async with sites(server.url) as (opened,):
        yield opened


@pytest.fixture
def visit(open_page, server):  # noqa: F811
    """Open a path as a guest who has played before. Motion is off unless asked for."""

    async def visit(
        path, guest=None, *, url=server.url, device=SMALL_WINDOW, locale=None, **preferences
    ):
        known = {"token": guest["token"], "name": guest["name"]} if guest else {}
        preferences = {"motion": "none", "sound": "off", **preferences}
        state = remembering(url, preferences=preferences, locale=locale, **known)
        return Player(await open_page(url + path, storage_state=state, **device))

    return visit


@pytest.fixture
def alone(site, visit):
    """A player at the table of a game alone, after the moves in ``opening``."""

    async def alone(deal=QUICK_WIN, *, opening=(), rules=None, **options):
        guest = await site.guest()
        settings = race_on(deal, seats=1)
        settings["rules"] |= rules or {}
        race = (await site.create(guest, **settings))["id"]
        if opening:
            wire = await site.join(race, guest)
            await wire.send("ready", race=race)
            await wire.until("board")
            await wire.play(race, opening)
            await wire.socket.close()
        player = await visit(f"/r/{race}", guest, **options)
        player.race, player.guest = race, guest
        await player.dealt()
        return player

    return alone


@pytest.fixture
async def relay(server):
    async with Relay(server) as relay:
        yield relay


@pytest.fixture(scope="session")
def checks(tmp_path_factory):
    """The modules of checks/, bundled with the source that they import."""
    folder, config = tmp_path_factory.mktemp("checks"), Path(__file__).parent / "checks/_vite.js"
    arguments = ["task", "build", "--config", str(config), "--outDir", str(folder)]
    with config.open() as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)  # Vite refuses to build while another worker does.
        deno(arguments, "Could not bundle the checks.")
    return folder


@pytest.fixture
async def check(open_page, server, checks):  # noqa: F811
    """``check("rules.follow", ...)`` calls that function of checks/rules.ts in a page."""
    page = await open_page()
    await page.route(
        "**/checks/*", lambda route: route.fulfill(path=checks / Path(route.request.url).name)
    )
    await page.goto(f"{server.url}/leaders")
    await page.evaluate("import('/checks/words.js').then((words) => words.loadLocale())")
    call = """async ([module, name, given]) =>
      JSON.stringify(await (await import(`/checks/${module}.js`))[name](JSON.parse(given)))"""

    async def check(name, **given):
        return decode(await page.evaluate(call, [*name.split("."), encode(given).decode()]))

    return check
