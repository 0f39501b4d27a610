import asyncio
import re

import pytest

from tests.support.browser import accessibility_faults
from tests.support.wire import PATIENCE


@pytest.fixture
def admin_key(server):
    return re.search(r"/admin#(\w+)", server.output)[1]


@pytest.fixture
def operate(site, admin_key):
    async def operate(act, **fields):
        body = {"act": act, **fields}
        answer = await site.call("POST", "/api/admin/acts", {"token": admin_key}, json=body)
        answer.raise_for_status()

    return operate


@pytest.fixture
def audit():
    """Once the selector shows, axe finds nothing serious and nothing is wider than the screen."""

    async def audit(page, selector):
        await page.wait_for_selector(selector)
        assert await accessibility_faults(page) == [], selector
        widths = await page.evaluate(
            "[document.documentElement.scrollWidth, document.documentElement.clientWidth]"
        )
        assert widths[0] <= widths[1], selector

    return audit


@pytest.fixture
def settled(site):
    """Wait until a guest's first result is in the records, which is a moment after it is shown."""

    async def settled(guest):
        async with asyncio.timeout(PATIENCE):
            path = f"/api/players/{guest['id']}/history"
            while not (await site.call("GET", path, guest)).json()["items"]:
                pass

    return settled
