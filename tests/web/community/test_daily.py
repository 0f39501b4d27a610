import re

from playwright.async_api import expect

from tests.support.browser import PHONE


async def test_the_daily_deal_counts_one_attempt_and_gives_nothing_away(
    site, visit, audit, settled
):
    guest = await site.guest("Early Bird")
    player = await visit("/daily", guest, device=PHONE, theme="dark")
    page = player.page
    await expect(page.get_by_role("heading", level=1)).to_have_text("Daily deal casual")
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\d+(:\d\d)+$"))
    await page.get_by_role("button", name="Play today").click()
    await player.dealt()
    await expect(page.locator(".tools button:visible")).to_have_text(["Undo", "Restart", "Stop"])
    await player.confirm("Stop")
    await expect(player.result.locator("footer :is(a, button)")).to_have_text(
        ["See the leaderboard", "Home"]
    )

    await settled(guest)
    await page.get_by_role("link", name="See the leaderboard").click()
    await expect(page.locator(".rows .own")).to_contain_text("Early Bird")
    await expect(page.locator(".days [aria-current]")).to_have_class("played")
    await expect(page.locator("[href^='/replay']")).to_have_count(0)
    await audit(page, ".calendar")
    await player.button("Retry, unranked").click()
    await expect(page.locator(".countdown p")).to_have_text("Daily deal · unranked retry")
