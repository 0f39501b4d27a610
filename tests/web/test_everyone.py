"""Accessibility, preferences and the weight of the page."""

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE, accessibility_faults
from tests.support.deals import race_on
from tests.web.layouts import NEARLY_SORTED, OPEN
from tests.web.player import READY


@pytest.mark.parametrize(("theme", "device"), [("light", DESKTOP), ("dark", PHONE)])
async def test_axe_finds_nothing_serious_on_any_screen(site, visit, theme, device):
    north = await site.guest()
    settings = race_on(NEARLY_SORTED, seats=3, bots=["easy"], caster={"delay": 0}, best_of=3)
    race = (await site.create(north, **settings))["id"]
    player = await visit("/", north, device=device, theme=theme)
    page = player.page

    async def audit(selector):
        await page.wait_for_selector(selector)
        assert await accessibility_faults(page) == [], selector
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    await audit(".ways")
    await page.get_by_role("button", name="Race a bot").click()
    await page.get_by_text("More settings").click()
    await audit("dialog")
    await page.goto(f"{site.url}/r/{race}")
    await audit(".bot-buttons button")
    await player.button(READY).click()
    await player.button("Start now").click()
    await audit(".playable")
    await player.button("Settings").click()
    await audit("dialog")
    await page.keyboard.press("Escape")
    await player.confirm("Stop")
    await audit(".result")
    await player.button("Review").click()
    await audit(".stepper")


async def test_preferences_apply_at_once_and_are_remembered(alone):
    player = await alone(OPEN)
    page, diamond = player.page, player.card("KD").locator("svg").first
    red = await diamond.evaluate("card => getComputedStyle(card).color")
    width = (await player.card("KD").bounding_box())["width"]
    await player.button("Settings").click()
    for label in ("Four-colour deck", "Large cards", "Left-handed layout"):
        await page.get_by_label(label).check()
    await page.get_by_role("radio", name="Dark").check()

    for _ in ("at once", "after a reload"):
        await expect(diamond).not_to_have_css("color", red)
        await expect(page.locator("html")).to_have_css("color-scheme", "dark")
        assert (await player.card("KD").bounding_box())["width"] > width
        assert (await player.point("stock"))[0] > (await player.point("FS"))[0]
        await page.reload()


async def test_a_move_shows_in_the_same_frame_and_slides_only_if_motion_is_wanted(alone):
    player = await alone(OPEN, opening=["D"], motion="full")
    press = """(key) => {
      dispatchEvent(new KeyboardEvent("keydown", { key, code: `Key${key}` }));
      const label = document.querySelector("[data-pile=FS]").ariaLabel;
      return [label.split(": ")[1], document.getAnimations().length > 0];
    }"""
    assert await player.page.evaluate(press, "F") == ["ace of spades", True]
    await player.button("Settings").click()
    await player.page.get_by_role("radio", name="None").check()
    await player.button("Close").click()
    await player.page.evaluate("Promise.allSettled(document.getAnimations().map(a => a.finished))")
    assert await player.page.evaluate(press, "Z") == ["empty", False]


async def test_the_first_load_is_under_200_kb_and_names_every_module_up_front(open_page, server):
    page = await open_page(server.url)
    await page.wait_for_selector(".ways")
    loaded = await page.evaluate(
        """["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
             .map((entry) => [entry.name, entry.transferSize])"""
    )
    assert all(url.startswith(server.url) and size for url, size in loaded if "icon" not in url)
    assert sum(size for _, size in loaded) < 200_000
    named = await page.evaluate(
        "[...document.querySelectorAll('[rel=modulepreload], script')].map((e) => e.href ?? e.src)"
    )
    assert sorted(named) == sorted(url for url, _ in loaded if url.endswith(".js"))
