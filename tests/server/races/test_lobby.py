import asyncio

from klondike_engine.protocol.codec import pack
from klondike_engine.race.events import Left
from klondike_server.races.live.presence import HOST_AWAY_MS, READY_AWAY_MS, SILENCE_MS
from klondike_server.store import keys
from tests.support.wire import begin, seated, started


def names(race):
    return [player["name"] for player in race["players"]]


async def test_the_countdown_begins_when_every_seat_is_ready_and_no_card_precedes_the_start(
    each_site,
):
    link, (north, south) = await seated(each_site, each_site, countdown=300)
    race = link["id"]
    await north.send("ready", race=race)
    lobby = await south.until("race", where=lambda r: r["players"][0]["ready"])
    assert (lobby["phase"], lobby["host"], lobby["url"]) == ("lobby", north.player, link["url"])

    await south.send("ready", race=race)
    countdown = await north.until("race", phase="countdown")
    assert 0 < countdown["starts_at"] - countdown["now"] <= 300_000
    assert len(countdown["commitment"]) == 64
    assert await north.refusal("move", race=race, seq=1, move="D") == "not_started"
    assert await north.refusal("stop", race=race) == "not_started"
    assert not north.all("board")

    await each_site.pass_time(300)
    running = await north.until("race", phase="running")
    assert running["ends_at"] - running["starts_at"] == 600_000
    assert (await north.until("board"))["board"] == (await south.until("board"))["board"]


async def test_readiness_lapses_once_its_connection_is_gone_but_outlives_a_reload(each_site):
    link, (north, south, east) = await seated(each_site, each_site, each_site)
    race = link["id"]
    for wire in (south, east):
        await wire.send("ready", race=race)
        await wire.settle()
        await wire.socket.close()
        await north.row(wire.player, online=False)
    await each_site.join(race, south.guest)
    await north.settle()
    await each_site.pass_time(READY_AWAY_MS / 1000)
    await north.until("race", where=lambda lobby: not lobby["players"][2]["ready"])
    await north.send("ready", race=race)
    lobby = await north.until("race", where=lambda lobby: lobby["players"][0]["ready"])
    assert [player["ready"] for player in lobby["players"]] == [True, True, False]
    assert lobby["phase"] == "lobby"


async def test_ready_can_be_taken_back(site):
    link, (north, south) = await seated(site, site)
    await north.send("ready", race=link["id"])
    await north.send("ready", race=link["id"], ready=False)
    await north.settle()
    await south.send("ready", race=link["id"])
    lobby = await north.until("race", where=lambda r: r["players"][-1]["ready"])
    assert (lobby["phase"], lobby["players"][0]["ready"]) == ("lobby", False)


async def test_a_loopback_lobby_says_that_nobody_else_can_join(site):
    _, (north,) = await seated(site)
    assert north.race["local_only"] is True


async def test_more_players_than_seats_joining_at_once_fill_each_seat_once(far_apart):
    race = (await far_apart[0].create(await far_apart[0].guest(), seats=5))["id"]
    wires = [await site.connect(await site.guest()) for site in far_apart * 6]
    for wire in wires:
        await wire.send("join", race=race)
    answers = await asyncio.gather(*(wire.until("race", "error") for wire in wires))
    assert sorted(answer.get("code", "seated") for answer in answers) == (
        ["race_full"] * 7 + ["seated"] * 5
    )
    assert len((await far_apart[1].get(f"/api/races/{race}"))["race"]["players"]) == 5


async def test_the_host_starts_early_with_whoever_is_seated(site):
    link, (north, south) = await seated(site, site, seats=5)
    assert await south.refusal("start", race=link["id"]) == "not_host"
    await north.send("start", race=link["id"])
    await south.until("board")
    latecomer = await site.connect(await site.guest())
    assert await latecomer.refusal("join", race=link["id"]) == "race_started"


async def test_a_host_without_a_seat_runs_the_lobby(site):
    host = await site.connect(await site.guest())
    race = (await site.create(host.guest, seats=3))["id"]
    assert await host.refusal("start", race=race) == "no_players"
    await host.send("add_bot", race=race, level="easy")
    assert [player["bot"] for player in (await host.until("race"))["players"]] == [True]


async def test_house_bots_are_numbered_within_their_level_and_keep_their_names(site):
    host = await site.connect(await site.guest())
    race = (await site.create(host.guest, seats=4))["id"]
    for level in ("expert", "hard", "hard"):
        await host.send("add_bot", race=race, level=level)
    full = await host.until("race", where=lambda race: len(race["players"]) == 3)
    assert names(full) == ["Expert Bot", "Hard Bot", "Hard Bot 2"]
    await host.send("remove", race=race, player=full["players"][1]["id"])
    await host.send("add_bot", race=race, level="hard")
    again = await host.until("race", where=lambda race: "Hard Bot 3" in names(race))
    assert names(again) == ["Expert Bot", "Hard Bot 2", "Hard Bot 3"]


async def test_a_removed_player_is_told_and_cannot_come_back(site):
    link, (north, south) = await seated(site, site)
    assert await south.refusal("remove", race=link["id"], player=north.player) == "not_host"
    await north.settle()
    await north.send("remove", race=link["id"], player=south.player)
    assert (await south.until("error"))["code"] == "removed"
    await north.until("race", where=lambda race: names(race) == ["North"])
    assert await south.refusal("join", race=link["id"]) == "removed"
    assert (await site.connect(south.guest)).welcome["seats"] == []


async def test_a_cancelled_race_is_over_for_good(site):
    link, (north, south) = await seated(site, site, countdown=60)
    race = link["id"]
    assert await south.refusal("cancel", race=race) == "not_host"
    await north.send("start", race=race)
    await north.send("cancel", race=race)
    await south.until("race", phase="cancelled")
    await site.pass_time(120)
    assert await south.refusal("ready", race=race) == "race_over"
    assert await south.refusal("rematch", race=race) == "race_over"
    assert (await site.call("GET", f"/api/races/{race}/replay")).json()["code"] == "race_over"
    assert not south.all("board")


async def test_hosting_passes_on_when_the_host_leaves(site):
    link, (north, south) = await seated(site, site)
    await north.send("leave", race=link["id"])
    assert names(await south.until("race", host=south.player)) == ["Player 2"]
    await north.settle()
    await north.send("join", race=link["id"])
    await north.until("race", where=lambda race: names(race) == ["Player 2", "North"])
    await begin(link["id"], [north, south])


async def test_no_row_is_sent_for_one_who_has_left(site):
    link, (north, south) = await seated(site, site)
    await north.settle()
    async with site.app.rooms.visit(link["id"]) as room:
        feed = room.live
        feed.send_changes()
        feed.row_changed(south.player)
        room.logs.absorb(
            keys.race_log(link["id"]), room.race.version, [(0, pack(Left(south.player)))]
        )
        assert feed.progress(full=False).players == []
        feed.row_changed(south.player)
        assert feed.progress(full=False).players == []


async def test_hosting_passes_on_when_the_host_stays_away(each_site):
    _, (north, south) = await seated(each_site, each_site)
    await north.socket.close()
    await south.row(north.player, online=False)
    await each_site.pass_time(HOST_AWAY_MS / 1000)
    assert names(await south.until("race", host=south.player)) == ["North", "Player 2"]


async def test_a_host_who_comes_back_in_time_stays_host(site):
    link, (north, south) = await seated(site, site)
    await north.socket.close()
    await south.row(north.player, online=False)
    north = await site.join(link["id"], north.guest)
    await site.pass_time(HOST_AWAY_MS / 1000)
    await north.send("ready", race=link["id"])
    lobby = await south.until("race", where=lambda race: race["players"][0]["ready"])
    assert lobby["host"] == north.player


async def test_welcome_lists_races_in_progress(each_site):
    race, north = await started(each_site)
    assert (await each_site.connect(north.guest)).welcome["seats"] == [race]
    await north.send("stop", race=race)
    await north.until("result")
    assert (await each_site.connect(north.guest)).welcome["seats"] == []


async def test_a_program_that_declares_itself_is_labelled_as_a_bot(site):
    race = (await site.create(await site.guest(), seats=1))["id"]
    program = await site.join(race, await site.guest("Script", bot=True))
    await begin(race, [program])
    await program.send("stop", race=race)
    assert program.race["players"][0]["bot"] is True
    assert (await program.until("result"))["standings"][0]["bot"] is True
    assert (await site.get(f"/api/races/{race}/replay"))["players"][0]["bot"] is True


async def test_reactions_are_presets_and_rationed(site):
    link, (north, south) = await seated(site, site)
    assert await north.refusal("react", race=link["id"], reaction="<b>hi</b>") == "bad_field"
    await north.send("react", race=link["id"], reaction="wow")
    assert await north.refusal("react", race=link["id"], reaction="wow") == "too_many"
    assert (await south.until("reaction"))["reaction"] == "wow"


async def test_a_race_that_the_store_has_lost_is_reported_rather_than_retried(far_apart):
    site = far_apart[0]
    link, (north, _) = await seated(site, site)
    site.place.client.delete(f"klondike:log:race/{link['id']}")
    assert await north.refusal("ready", race=link["id"]) == "unknown_race"


async def test_a_repeated_request_is_answered_too(site):
    race, north, _ = await started(site, site)
    await north.send("stop", race=race)
    await north.row(north.player, status="stopped")
    await north.settle()
    await north.send("ready", race=race)
    await north.until("race", phase="running")
    await north.send("stop", race=race)
    await north.row(north.player, status="stopped")


async def test_a_seat_given_up_elsewhere_is_reported_and_ones_own_leaving_is_not(site):
    link, (north, south) = await seated(site, site, seats=3)
    await (await site.connect(south.guest)).send("leave", race=link["id"])
    assert (await south.until("error"))["code"] == "not_seated"
    await north.send("leave", race=link["id"])
    await north.settle()
    assert not north.all("error")


async def test_the_seats_of_a_dead_process_go_offline_and_its_host_is_replaced(far_apart):
    dead, alive = far_apart
    _, (north, south) = await seated(dead, alive)
    await dead.app.tasks.cancel()
    dead.app.store.claim_jobs(None)
    await south.settle()
    await alive.pass_time(SILENCE_MS / 1000)
    await south.row(north.player, online=False)
    await alive.pass_time(HOST_AWAY_MS / 1000)
    await south.until("race", host=south.player)
