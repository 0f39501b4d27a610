from functools import partial

import pytest

from klondike_server.races.quick_match import TICKET_MS
from klondike_server.store import keys
from klondike_server.websocket import queue_session
from tests.support.community import CLASSIC_WIN, queued, quick_race, rated_win, settled, win_calmly


async def matched_with(site, wire):
    race = (await wire.until("matched"))["race"]
    players = (await site.get(f"/api/races/{race}"))["race"]["players"]
    (rival,) = {player["id"] for player in players} - {wire.player}
    return rival


async def test_a_quick_match_is_rated_sealed_and_has_no_host(each_site):
    north, south = await each_site.guest("North"), await each_site.guest("South")
    race = await rated_win(each_site, north, south)
    assert (race["kind"], race["rated"], race["host"]) == ("quick", True, None)
    assert (race["settings"]["spectators"], race["settings"]["deal"]) == ("sealed", "winnable")
    assert race["ratings"] == {north["id"]: [1500, 1579], south["id"]: [1500, 1421]}


async def test_only_the_two_quick_presets_can_be_queued_for_and_only_by_players(site):
    wire = await site.connect(await site.guest())
    assert await wire.refusal("queue", preset="vegas") == "bad_settings"
    assert await (await site.connect()).refusal("queue", preset="classic") == "no_token"


async def test_presets_and_bot_accounts_queue_apart(site):
    person = await queued(site, await site.guest())
    await queued(site, await site.guest(), "draw3")
    bot = await queued(site, await site.guest("Script", bot=True))
    other_bot = await queued(site, await site.guest("Other script", bot=True))
    assert await matched_with(site, bot) == other_bot.player
    assert (await queued(site, await site.guest())).player == await matched_with(site, person)


async def test_a_quick_match_between_bots_is_not_rated(site):
    bots = [await site.guest(name, bot=True) for name in ("One", "Two")]
    race = await rated_win(site, *bots)
    assert (race["rated"], race["ratings"]) == (False, {})


async def test_nobody_is_matched_with_themselves(far_apart):
    guest = await far_apart[0].guest()
    old, new = [await queued(site, guest) for site in far_apart]
    assert (await old.until("error"))["code"] == "queue_taken"
    rival = await queued(far_apart[0], await far_apart[0].guest())
    assert await matched_with(far_apart[0], new) == rival.player
    assert not old.all("matched")


@pytest.mark.parametrize("how", ["unqueue", "close", "crash"])
async def test_nobody_is_matched_after_leaving(each_site, how, monkeypatch):
    monkeypatch.setattr(queue_session, "RENEW_SECONDS", 600)
    leaver = await queued(each_site, await each_site.guest())
    if how == "unqueue":
        await leaver.send("unqueue")
        await leaver.settle()
    elif how == "close":
        await leaver.socket.close()
        await each_site.app.requests.finish(30)
    else:
        await each_site.pass_time(TICKET_MS / 1000)
    first, second = [await queued(each_site, await each_site.guest()) for _ in range(2)]
    assert await matched_with(each_site, first) == second.player


async def test_a_player_who_reconnects_is_sent_to_the_match_already_made(site):
    north, south = [await queued(site, await site.guest()) for _ in range(2)]
    race = (await north.until("matched"))["race"]
    again = await queued(site, south.guest)
    assert (await again.until("matched"))["race"] == race


@pytest.mark.parametrize("returns_first", [True, False])
async def test_a_stalled_connection_never_withdraws_a_player_from_a_match_they_were_sent_to(
    site, returns_first
):
    north, _ = [await queued(site, await site.guest()) for _ in range(2)]
    race = (await north.until("matched"))["race"]
    queue, player = site.app.quick_match, north.player
    stalled = await queue.holder(player)
    enter = partial(queue.enter, player, "new", "classic", front=False)
    if returns_first:
        assert ((await enter()).race, await queue.leave(player, stalled)) == (race, None)
    else:
        assert (await queue.leave(player, stalled), (await enter()).race) == (race, None)


@pytest.mark.parametrize("rival_leaves", [False, True])
async def test_a_player_who_is_stood_up_returns_to_the_front(each_site, rival_leaves):
    keen, absent = [await queued(each_site, await each_site.guest()) for _ in range(2)]
    race = (await keen.until("matched"))["race"]
    for wire in (keen, absent):
        await wire.send("join", race=race)
    await keen.send("ready", race=race)
    await keen.until("race", where=lambda r: any(player["ready"] for player in r["players"]))
    if rival_leaves:
        await absent.send("leave", race=race)
    else:
        await each_site.pass_time(20)
    await keen.until("race", phase="cancelled")
    await keen.until("queued", preset="classic")
    ticket = await each_site.app.quick_match.ticket(keen.player)
    assert ticket.since < each_site.app.store.now - 600_000

    newcomer = await queued(each_site, await each_site.guest())
    assert await matched_with(each_site, keen) == newcomer.player
    await absent.settle()
    assert len(absent.all("queued")) == 1


async def test_a_lone_player_is_offered_a_bot_and_a_public_ghost(site, monkeypatch):
    monkeypatch.setattr(queue_session, "OFFER_SECONDS", 0)
    lone = await queued(site, await site.guest())
    assert await lone.until("offer") == {
        "type": "offer",
        "preset": "classic",
        "bot": "medium",
        "ghost": None,
    }
    await lone.send("unqueue")
    await lone.settle()
    winner, loser = await site.guest("Winner"), await site.guest()
    await rated_win(site, winner, loser)

    await lone.send("queue", preset="classic")
    ghost = await site.get(f"/api/ghosts/{(await lone.until('offer'))['ghost']}")
    assert ghost["recorded"]["player"]["name"] == "Winner"
    assert await site.app.ghosts.suggest("classic", loser["id"]) is None


async def test_a_rematch_of_a_quick_match_is_casual(site):
    north, south = await site.guest(), await site.guest()
    race = (await rated_win(site, north, south))["race"]
    wire = await site.connect(north)
    await wire.send("rematch", race=race)
    following = await wire.until("race", race=f"{race}-2")
    assert (following["kind"], following["rated"]) == ("casual", False)


async def test_whoever_is_losing_cannot_void_the_race_with_a_flurry_of_undos(site):
    race, winner, loser = await quick_race(site, await site.guest(), await site.guest())
    place = next(n for n, move in enumerate(CLASSIC_WIN) if ">T" in move)
    await loser.play(race, CLASSIC_WIN[:place] + [CLASSIC_WIN[place], "U"] * 200)
    await loser.send("stop", race=race)
    await win_calmly(site, race, winner)
    update = await settled(site, race)
    assert (update["flagged"], update["ratings"][winner.player]) == ([], [1500, 1579])


async def test_a_player_stood_up_before_they_have_joined_is_requeued_too(site):
    keen, fickle = [await queued(site, await site.guest()) for _ in range(2)]
    race = (await keen.until("matched"))["race"]
    await fickle.send("leave", race=race)
    await fickle.until("race", phase="cancelled")
    await keen.send("join", race=race)
    await keen.until("queued")


async def test_a_refused_or_repeated_queue_keeps_the_place(site):
    wire = await queued(site, await site.guest())
    since = (await site.app.quick_match.ticket(wire.player)).since
    assert await wire.refusal("queue", preset="vegas") == "bad_settings"
    await wire.send("queue", preset="classic")
    await wire.until("queued")
    assert (await site.app.quick_match.ticket(wire.player)).since == since


async def test_a_name_changed_while_the_news_was_down_is_read_again(site):
    race, north, _ = await quick_race(site, await site.guest("North"), await site.guest("South"))
    site.app.store.unlisten(keys.EVERYONE)
    await site.call("PATCH", "/api/players/me", north.guest, json={"name": "East"})
    async with site.app.rooms.visit(race) as room:
        room.missed()
    await north.until("race", where=lambda r: "East" in [p["name"] for p in r["players"]])
