from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.deals import QUICK_WIN, SOLVED
from tests.web.layouts import OPEN

TWO_SEEN = ["AS>F", "U"]
"""The card under the ace is then known, and could be played without waiting for the server."""
DRAW_THREE = min(
    (deal for deal in SOLVED if (deal["draw"], deal["passes"]) == (3, None)),
    key=lambda deal: len(deal["solution"]),
)


async def expect_win(player, site, solution):
    await expect(player.result).to_contain_text("You won!")
    replay = await site.get(f"/api/races/{player.race}/replay")
    assert [move for _, move in replay["players"][0]["moves"]] == solution


async def test_a_game_is_won_by_dragging_while_the_cards_are_still_in_flight(alone, site):
    player = await alone(motion="full", sound="on")
    for move in QUICK_WIN["solution"]:
        await player.drag(move)
    await expect_win(player, site, QUICK_WIN["solution"])


async def test_a_game_of_draw_three_is_won_by_tapping_on_a_phone_held_left_handed(alone, site):
    player = await alone(DRAW_THREE, device=PHONE, tap="choose", hand="left")
    assert (await player.point("stock"))[0] < (await player.point("FS"))[0]
    for move in DRAW_THREE["solution"]:
        await player.tap(move)
    await expect_win(player, site, DRAW_THREE["solution"])
    assert await player.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]


async def test_a_game_is_won_by_keyboard(alone, site):
    player = await alone()
    await player.keys(QUICK_WIN["solution"])
    await expect_win(player, site, QUICK_WIN["solution"])


async def test_clicks_move_one_card_each_and_a_refusal_says_why(alone):
    player = await alone(OPEN, opening=TWO_SEEN)
    mouse = player.page.mouse
    await mouse.dblclick(*await player.point("AS", down=0.5))
    assert (await player.board())["foundations"]["S"] == 1
    await mouse.click(*await player.point("2S"), button="right")
    assert (await player.board())["foundations"]["S"] == 2

    for column in (3, 4):
        await mouse.click(*await player.point("7H"))
        assert (await player.board())["tableau"][column][-1] == "7H"

    await mouse.click(*await player.point("JC"))
    await expect(player.notice).to_have_text("The jack of clubs has nowhere to go.")
    await player.drag("4D>T6")
    await expect(player.notice).to_have_text("The jack of clubs takes a red 10.")
    await player.expect_moves(6)


async def test_when_a_tap_selects_a_double_click_still_sends_one_card_up(alone):
    player = await alone(OPEN, opening=TWO_SEEN, tap="choose")
    await player.page.mouse.click(*await player.point("AS", down=0.5), click_count=4)
    await expect(player.pile("FS")).to_have_accessible_name("Foundation of spades: ace of spades")
    await expect(player.page.locator(".selected")).to_have_count(0)


async def test_fingers_may_shake_miss_and_drag_straight_off_the_stock(alone):
    player = await alone(OPEN, device=PHONE)
    session = await player.page.context.new_cdp_session(player.page)

    async def swipe(*points):
        for index, (x, y) in enumerate(points):
            kind = "touchMove" if index else "touchStart"
            touch = {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            await session.send("Input.dispatchTouchEvent", touch)
        await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = await player.point("AS", down=0.5)
    await swipe((x, y), (x + 9, y - 7), (x + 4, y + 10))
    await expect(player.pile("FS")).to_have_accessible_name("Foundation of spades: ace of spades")

    # Far below the columns, and mostly over the one that will not have it.
    await swipe(await player.point("7H"), await player.point("T6", across=0.1, down=4))
    await expect(player.pile("T5")).to_have_accessible_name(
        "Column 5: 4 face down, 8 of clubs, 7 of hearts"
    )

    await swipe(await player.point("stock"), await player.point("JC"))
    await expect(player.pile("T6")).to_have_accessible_name(
        "Column 6: 5 face down, jack of clubs, 10 of hearts"
    )
    await player.expect_moves(4)


async def test_an_upright_phone_has_the_stock_under_the_thumb_unless_asked_not_to(alone):
    player = await alone(OPEN, device=PHONE)
    x, y = await player.point("stock")
    assert x > 300
    assert y > 480
    await player.drag("AS>F")
    await expect(player.pile("FS")).to_have_accessible_name("Foundation of spades: ace of spades")

    await player.button("Settings").tap()
    await player.page.get_by_label("Stock under the thumb").uncheck()
    x, y = await player.point("stock")
    assert x < 60
    assert y < 100


async def test_keys_have_short_cuts_and_piles_answer_a_screen_reader(alone):
    player = await alone(OPEN)
    keyboard = player.page.keyboard
    await keyboard.press("f")
    await player.point("2S")
    await keyboard.press("Shift+Digit2")
    await keyboard.type("33")
    board = await player.board()
    assert (board["foundations"]["S"], board["tableau"][3][-2:]) == (2, ["8S", "7H"])

    await keyboard.press("Control+z")
    await player.pile("T3").dispatch_event("click")
    await player.pile("T5").dispatch_event("click")
    await player.expect_moves(5)
    log = player.page.get_by_role("log")
    await expect(log).to_contain_text("Holding the 7 of hearts")
    await expect(log).to_contain_text("7 of hearts to column 5")
    await player.pile("stock").press("Enter")
    await expect(log).to_contain_text("Turned up the 10 of hearts")
