import re

from playwright.async_api import expect

from klondike_engine import Game
from tests.support.deals import QUICK_WIN, deal_of, race_on, rules_of
from tests.support.wire import seated
from tests.web.layouts import OPEN
from tests.web.player import Player


async def stored_moves(site, player):
    await player.confirm("Stop")
    await expect(player.result).to_be_visible()
    replay = await site.get(f"/api/races/{player.race}/replay")
    return [move for _, move in replay["players"][0]["moves"]]


async def test_a_reload_resumes_the_board_and_undo_still_works(alone):
    player = await alone()
    await player.keys(QUICK_WIN["solution"][:9])
    await player.saved()
    await player.page.reload()
    await player.dealt()
    await player.key("U")

    game = Game(deal_of(QUICK_WIN), rules_of(QUICK_WIN))
    for move in QUICK_WIN["solution"][:8]:
        game.play(move)
    board = await player.board()
    assert (board["tableau"], board["waste"]) == (game.board().tableau, game.board().waste)


async def test_only_a_card_never_seen_waits_for_the_server(alone, relay):
    player = await alone(OPEN, url=relay.url)
    relay.hold()
    await player.keys(["AS>F", "7H>T4", "D", "D", "D"])
    await player.expect_moves(5)
    await expect(player.page.locator(".pending")).to_have_count(5)
    await player.page.keyboard.type("2f")
    await expect(player.notice).to_have_text("That card is still turning over.")
    relay.restore()
    await player.saved()
    assert (await player.board())["waste"] == ["TH", "5C", "9S"]

    relay.hold()
    await player.confirm("Restart")
    await player.keys(["AS>F", "2S>F", "D", "D", "U", "TH>T6"])
    await player.expect_moves(12)
    await expect(player.page.locator(".pending")).to_have_count(0)


async def test_moves_made_in_an_offline_spell_are_stored_once_each(alone, relay, site):
    player = await alone(OPEN, url=relay.url)
    relay.hold()
    await player.key("AS>F")
    relay.cut()
    notice = player.page.locator(".connection")
    await expect(notice).to_contain_text("Reconnecting")
    await player.keys(["7H>T4", "D"])
    relay.restore()
    await player.saved()
    await expect(notice).to_be_empty()
    await player.key("TH>T6")
    assert await stored_moves(site, player) == ["AS>F", "7H>T4", "D", "TH>T6"]


async def test_unsent_moves_outlive_the_page(alone, relay, site):
    player = await alone(OPEN, url=relay.url)
    relay.cut()
    await player.keys(["AS>F", "7H>T4"])
    await player.page.goto("about:blank")
    relay.restore()
    await player.page.goto(f"{relay.url}/r/{player.race}")
    await player.dealt()
    assert await stored_moves(site, player) == ["AS>F", "7H>T4"]


async def test_a_link_that_goes_silent_is_given_up_and_made_again(alone, relay):
    player = await alone(OPEN, url=relay.url)
    await player.page.clock.install()
    await player.page.reload()
    await player.dealt()
    relay.hold()
    await player.key("AS>F")
    await player.page.clock.run_for(10_000)
    await expect(player.page.locator(".connection")).to_contain_text("Reconnecting")
    relay.restore()
    await expect(player.card("2S")).to_be_visible()
    await player.expect_moves(1)


async def test_a_refused_move_is_rolled_back_with_those_behind_it(alone, relay, site):
    player = await alone(OPEN, url=relay.url)
    # The page sends only legal moves, so one is spoilt on its way for the server to refuse.
    await player.page.evaluate(
        """() => {
          const send = WebSocket.prototype.send;
          WebSocket.prototype.send = function (frame) {
            send.call(this, frame.replace("7H>T4", "7H>T1"));
          };
        }"""
    )
    relay.hold()
    await player.keys(["AS>F", "7H>T4", "D", "D"])
    await player.expect_moves(4)
    relay.restore()
    await expect(player.notice).to_contain_text("That move was taken back.")
    await player.expect_moves(1)
    await expect(player.pile("T3")).to_have_accessible_name("Column 3: 2 face down, 7 of hearts")
    await player.keys(["7H>T5", "2S>F"])
    assert await stored_moves(site, player) == ["AS>F", "7H>T5", "2S>F"]


async def test_a_second_tab_takes_over_and_the_first_says_so(alone):
    first = await alone(OPEN)
    await first.key("AS>F")
    second = Player(await first.page.context.new_page())
    await second.page.goto(first.page.url)
    await expect(first.page.get_by_text("This game is open somewhere else")).to_be_visible()
    await second.key("2S>F")
    await second.saved()

    await first.button("Play here instead").click()
    await first.expect_moves(2)
    await expect(second.button("Play here instead")).to_be_visible()


async def test_a_token_that_the_server_has_forgotten_is_replaced_and_the_name_kept(site, visit):
    link = await site.create(await site.guest(), **race_on(OPEN))
    player = await visit(f"/r/{link['id']}", {"token": "stale", "name": "Left"})
    await expect(player.page.locator(".seats")).to_contain_text("Left")


async def spoil_once(player, move, answer):
    """The next time the page sends this move, it gets this answer in place of the server's."""
    await player.page.evaluate(
        """([move, answer]) => {
          const send = WebSocket.prototype.send;
          WebSocket.prototype.send = function (frame) {
            const { race, seq, move: sent } = JSON.parse(frame);
            if (sent !== move) return send.call(this, frame);
            WebSocket.prototype.send = send;
            const data = JSON.stringify({ race, seq, message: "Not now.", ...answer });
            setTimeout(() => this.onmessage({ data }));
          };
        }""",
        [move, answer],
    )


async def test_moves_that_meet_passing_trouble_are_sent_again_and_none_is_lost(alone, site):
    player = await alone(OPEN)
    await spoil_once(player, "AS>F", {"type": "reject", "code": "too_fast"})
    await player.keys(["AS>F", "7H>T4"])
    await player.saved()
    # As when a join from a connection that the page gave up on lands late.
    await spoil_once(player, "D", {"type": "error", "code": "unavailable"})
    await player.keys(["D", "TH>T6"])
    assert await stored_moves(site, player) == ["AS>F", "7H>T4", "D", "TH>T6"]


async def test_the_clock_stands_still_while_there_is_no_connection(alone, relay):
    player = await alone(OPEN, url=relay.url)
    await player.page.clock.install()
    await player.page.reload()
    await player.dealt()
    relay.cut()
    await expect(player.page.locator(".connection")).to_contain_text("Reconnecting")
    await player.page.clock.fast_forward("20:00")
    await player.page.clock.run_for(500)
    await expect(player.page.locator(".clock")).to_contain_text(re.compile(r"^\D*0:\d\d"))


async def test_a_link_to_a_cancelled_race_says_so_and_offers_no_replay(site, visit):
    link, (host, _) = await seated(site, site, seats=3)
    await host.send("cancel", race=link["id"])
    await host.until("race", phase="cancelled")
    latecomer = await visit(f"/r/{link['id']}", await site.guest())
    await expect(latecomer.page.get_by_text("This race was cancelled")).to_be_visible()
    await expect(latecomer.page.get_by_role("link", name="See the replay")).to_have_count(0)
