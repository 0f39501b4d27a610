from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.deals import race_on
from tests.web.layouts import OPEN


async def test_the_operator_sees_a_race_that_is_running(site, visit, admin_key):
    host = await site.guest("Runner")
    race = (await site.create(host, **race_on(OPEN, bots=["easy"], listed=True)))["id"]
    wire = await site.join(race, host)
    await wire.send("ready", race=race)
    await wire.until("board")
    desk = await visit(f"/admin#{admin_key}")
    running = desk.page.get_by_role("region", name="Running now")
    await expect(running.locator("li", has_text=race)).to_contain_text("Runner")
    await wire.send("stop", race=race)


async def test_each_of_the_operators_acts_reaches_a_player_at_the_table(
    alone, visit, admin_key, operate, audit
):
    player = await alone(OPEN, device=PHONE)
    desk = await visit("/admin#wrong")
    page = desk.page
    await expect(page.locator(".warning")).to_contain_text("not the admin key")
    await page.get_by_label("Admin key").fill(admin_key)
    await desk.button("Unlock").click()

    async def submit(label, text):
        await page.get_by_label(label).fill(text)
        await page.get_by_label(label).press("Enter")

    async def confirm(region, words):
        await desk.button(words, page.get_by_role("region", name=region, exact=True)).click()
        await desk.button(words, page.get_by_role("dialog")).click()

    notice = player.page.locator(".operator-notice")
    try:
        await submit("Text of the notice", "<b>Restart</b> at six")
        await expect(notice).to_have_text("<b>Restart</b> at six")
        bar = await notice.bounding_box()
        board = await player.page.locator("klondike-board").bounding_box()
        assert bar["y"] + bar["height"] <= board["y"]
        await desk.button("Take it down").click()
        await expect(notice).to_be_empty()
    finally:
        await operate("notice", text=None)

    await submit("Race link or code", player.page.url)
    await confirm("A race", "End")
    await expect(player.result).to_be_visible()
    await confirm("A race", "Void")
    await expect(player.result).to_contain_text("voided")
    await desk.button("North", page.get_by_role("region", name="A race", exact=True)).click()
    await submit("New name", "Player 2")
    await expect(page.get_by_role("heading", name="Player 2")).to_be_visible()
    await audit(page, ".chosen h3")
    await confirm("A player", "Ban")
    await expect(player.page.get_by_role("heading", name="This player is banned")).to_be_visible()

    await player.page.get_by_role("link", name="Your data").click()
    async with player.page.expect_download():
        await player.button("Download my data").click()
    await player.button("Delete me").click()
    await player.button("Delete for good").click()
    await expect(player.page.get_by_role("heading", name="Your player is deleted")).to_be_visible()
