"""A whole event, through nothing but the pages' own controls."""

import csv
import re

from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.web.tournaments.visitor import ACE_UP, MARKUP, isolated


async def race(winner, loser):
    for player in (winner, loser):
        await expect(player.page).to_have_title(re.compile("Your game is ready"))
        await player.answer()
    await winner.dealt()
    await winner.keys(ACE_UP)
    await winner.saved()
    await loser.dealt()
    for player in (winner, loser):
        await player.confirm("Stop")
    for player in (winner, loser):
        await player.button("Back to the tournament", player.result).click()


async def test_a_small_event_runs_from_creation_to_podium(visit):
    organiser = await visit("/t", **PHONE)
    form = organiser.page
    await form.get_by_label("How many players?").fill("3")
    await expect(form.get_by_role("radio", name="Recommended")).to_have_value("duplicate")
    await form.get_by_role("radio", name="Single elimination").check()
    await form.get_by_label("What is it called?").fill("Friday night")
    await form.get_by_text("More settings").click()
    await form.get_by_label("Countdown").select_option(label="None")
    await form.get_by_label("Rest between rounds").select_option(label="None")
    # Two rounds of a one-minute no-show clock and a six-minute game.
    await expect(form.locator(".forecast b")).to_have_text(["14 min", "1 game"])
    await organiser.is_presentable()
    await organiser.press("Create the tournament")
    link = await form.get_by_role("textbox", name="tournament link").input_value()

    players = []
    for name in ("North", "Left", MARKUP):
        players.append(player := await visit(link))
        await player.page.get_by_label("Your name").fill(name)
        await player.press("Enter")
        await player.is_told("You are in")
    north, left, third = players
    await organiser.press("Start now")

    await expect(north.own).to_contain_text(
        f"Final against the winner of {isolated('Left')} v {isolated(MARKUP)}"
    )
    await race(third, left)
    await left.is_told("You are out")
    await race(third, north)

    await third.is_told("You won the tournament!")
    await north.is_told("You finished 2nd")
    for visitor in (organiser, left):
        podium = visitor.page.get_by_role("list", name="Podium")
        await expect(podium.get_by_role("listitem")).to_have_text(
            [f"{MARKUP}1st", "North2nd", "Left3rd"]
        )
    await expect(left.page.get_by_role("link", name="Replay")).to_have_count(2)
    await left.is_presentable()

    await left.tab("Details")
    async with left.page.expect_download() as download:
        await left.page.get_by_role("link", name="Standings CSV").click()
    lines = (await (await download.value).path()).read_text("utf-8-sig").splitlines()
    assert [row["name"] for row in csv.DictReader(lines)] == [MARKUP, "North", "Left"]

    await form.goto("/t")
    await form.get_by_role("link", name="Desk of Friday night").click()
    await expect(form.get_by_role("heading", name="Every result is in")).to_be_visible()
