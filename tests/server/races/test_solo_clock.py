from klondike_engine.race.verify import verify
from tests.support.ageing import DAY, age
from tests.support.community import CLASSIC_WIN, deal_always, settled
from tests.support.wire import started

HOUR_MS = 3600_000


async def go_away(site, race, wire, seconds):
    watcher = await site.watch(race)
    await wire.socket.close()
    await watcher.row(wire.player, online=False)
    await site.pass_time(seconds)


async def test_a_game_alone_is_timed_only_while_its_player_is_there(each_site):
    site = each_site
    deal_always(site)
    race, north = await started(site, deal="winnable")
    for first, last in [(0, 20), (20, 40)]:
        await site.pass_time(100)
        await north.play(race, CLASSIC_WIN[first:last], first + 1)
        await go_away(site, race, north, DAY)
        north = await site.join(race, north.guest)
    assert 200_000 <= north.race["now"] - north.race["starts_at"] < HOUR_MS
    await site.pass_time(1)
    await north.play(race, CLASSIC_WIN[40:43], 41)
    await site.pass_time(1)
    await north.play(race, CLASSIC_WIN[43:], 44)
    (standing,) = (await north.until("result"))["standings"]
    assert (await settled(site, race))["flagged"] == []
    await age(site, 601, "logs")
    replay = await site.get(f"/api/races/{race}/replay")
    times = [at for at, _ in replay["players"][0]["moves"]]
    assert 100_000 <= times[0] <= times[20] - 100_000
    assert times[-1] == standing["time"] == verify(replay).placings[0][1].time < HOUR_MS


async def test_a_move_timed_in_a_pause_that_the_store_missed_comes_before_leaving(each_site):
    site = each_site
    deal_always(site)
    race, north = await started(site, deal="winnable")
    await site.pass_time(100)
    await north.play(race, CLASSIC_WIN[:20])
    site.app.store.clock._stamped_at -= 4
    await north.play(race, CLASSIC_WIN[20:21], 21)
    await go_away(site, race, north, 50)
    north = await site.join(race, north.guest)
    await north.play(race, CLASSIC_WIN[21:], 22)
    await north.until("result")
    replay = await site.get(f"/api/races/{race}/replay")
    verify(replay)
    assert replay["players"][0]["moves"][20][0] >= 104_000


async def test_an_abandoned_game_lasted_as_long_as_it_was_played(site):
    deal_always(site)
    race, north = await started(site, deal="winnable")
    await site.pass_time(100)
    await north.play(race, CLASSIC_WIN[:30])
    await go_away(site, race, north, 0)
    await age(site, 61 * DAY, "games")
    await settled(site, race)
    replay = await site.get(f"/api/races/{race}/replay")
    (standing,) = (await site.get(f"/api/races/{race}"))["result"]["standings"]
    assert 100_000 <= standing["reached"] == verify(replay).placings[0][1].reached
    assert replay["duration"] < HOUR_MS


async def test_a_time_limit_runs_whoever_is_there(site):
    race, north = await started(site, time_limit=600)
    await go_away(site, race, north, 300)
    back = (await site.join(race, north.guest)).race
    assert back["now"] - back["starts_at"] >= 300_000
