"""Real languages. What has missed the catalogue altogether is found with the pseudo-locale."""

import json
import re
from pathlib import Path

from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.deals import race_on
from tests.web.layouts import NEARLY_SORTED


async def test_a_race_is_in_the_browsers_language_until_its_player_picks_another(site, visit):
    north = await site.guest()
    race = (await site.create(north, **race_on(NEARLY_SORTED, seats=2, bots=["easy"])))["id"]
    player = await visit("/", north, device=PHONE | {"locale": "de-AT"})
    page, html = player.page, player.page.locator("html")
    await expect(html).to_have_attribute("lang", "de")

    await player.button("Namen ändern: North").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill("N" * 99)
    await player.button("Speichern").click()
    await expect(page.get_by_role("dialog")).to_contain_text("höchstens 40 Zeichen")
    await player.button("Schließen").click()

    # The home page has loaded only its own words, and this leaves it without a reload.
    await page.get_by_label("Renn- oder Turniercode").fill(race)
    await player.button("Beitreten").click()
    await expect(page.get_by_text("Das Rennen endet nach 10 Minuten")).to_be_visible()
    await player.button("Ich bin bereit").click()
    await player.dealt()
    await page.keyboard.press("f")
    await expect(player.pile("FS")).to_have_attribute("aria-label", "Zielstapel Pik: Pik Ass")
    await player.saved()

    await player.button("Einstellungen").click()
    await expect(page.get_by_text("von einem KI-Modell übersetzt")).to_be_visible()
    await page.get_by_label("Sprache").select_option(label="日本語")
    for _ in ("at once", "after a reload"):
        await expect(html).to_have_attribute("lang", "ja")
        await expect(player.pile("FS")).to_have_attribute("aria-label", re.compile("のエース$"))
        await expect(page.get_by_text("初級ボット").first).to_be_visible()
        await page.reload()

    await player.dealt()
    await player.confirm("やめる")
    await page.get_by_role("link", name="リプレイ").click()
    await expect(page.get_by_role("heading", level=1)).to_contain_text("初級ボット")
    async with page.expect_download() as saving:
        await player.button("ダウンロード").click()
    saved = json.loads(Path(await (await saving.value).path()).read_bytes())
    assert saved == await site.get(f"/api/races/{race}/replay")

    await page.goto(f"{site.url}/coach/{race}")
    await expect(page.get_by_text(re.compile("初級ボット.はクリアしています"))).to_be_visible()

    await page.goto(f"{site.url}/g/nothing?lang=de")
    await expect(page.get_by_text("Diesen Geist gibt es nicht. Prüfe den Link.")).to_be_visible()
    await page.goto(f"{site.url}/leaders")
    await expect(html).to_have_attribute("lang", "ja")


WORDS_BROKEN = """(tools) => [...tools.querySelectorAll("button")].flatMap((button) => {
  const text = button.lastChild;
  return [...text.data.matchAll(/\\p{sc=Latin}+/gu)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String);
})"""


async def test_no_word_on_the_tables_tools_is_broken_in_two(alone):
    player = await alone()
    page = player.page
    for language in ("en", "de", "es", "fr"):
        await page.goto(f"{page.url.partition('?')[0]}?lang={language}")
        await player.dealt()
        for width, height in [(800, 700), (1280, 800), (667, 375), (360, 640)]:
            await page.set_viewport_size({"width": width, "height": height})
            assert await page.locator(".tools").evaluate(WORDS_BROKEN) == [], (language, width)
