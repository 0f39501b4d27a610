"""kill -9 in mid-race, on each store."""

import asyncio
from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.deals import QUICK_WIN, race_on
from tests.support.processes import RedisProcess, ServerProcess
from tests.support.wire import seated, sites, started

SOLUTION = QUICK_WIN["solution"]


@pytest.fixture(params=["sqlite", "redis"])
def doomed(request, tmp_path):
    with ExitStack() as running:
        store = ["--data", tmp_path]
        if request.param == "redis":
            store = ["--redis", running.enter_context(RedisProcess(tmp_path)).url]
        yield running.enter_context(ServerProcess(*store))


async def test_players_resume_with_every_acknowledged_move_and_a_resend_counts_once(doomed):
    async with sites(doomed.url) as (site,):
        race, north, south = await started(site, site, **race_on(QUICK_WIN))
        link, waiting = await seated(site, countdown=1)
        await south.play(race, SOLUTION[:7])
        await north.play(race, SOLUTION[:20])
        await waiting[0].send("ready", race=link["id"])
        await waiting[0].until("race", phase="countdown")
        # The server dies with moves on the wire, some stored and perhaps not yet acknowledged.
        for seq in range(21, 61):
            await north.send("move", race=race, seq=seq, move=SOLUTION[seq - 1])
            if seq == 40:
                await north.until("ack", seq=21)
        doomed.kill()
        with suppress(ConnectionClosed):
            await north.until("nothing")
        acks = north.all("ack")

    await asyncio.to_thread(doomed.start)
    async with sites(doomed.url) as (site,):
        north, south = await site.join(race, north.guest), await site.join(race, south.guest)
        assert north.welcome["seats"] == [race]
        assert len(acks) <= (await north.until("board"))["seq"] <= 60
        assert (await south.until("board"))["seq"] == 7

        resent = await north.play(race, SOLUTION)
        assert resent[: len(acks)] == acks
        await south.send("stop", race=race)
        await north.until("result")
        replay = await site.get(f"/api/races/{race}/replay")
        played = [[move for _, move in player["moves"]] for player in replay["players"]]
        assert played == [SOLUTION, SOLUTION[:7]]

        # The other race's start was a job that the dead process never ran.
        await (await site.join(link["id"], waiting[0].guest)).until("board")


async def test_while_redis_is_away_moves_wait_and_health_fails(tmp_path):
    with RedisProcess(tmp_path) as redis, ServerProcess("--redis", redis.url) as server:
        async with sites(server.url) as (site,):
            race, north = await started(site)
            assert (await site.call("GET", "/healthz")).status_code == 200
            redis.kill()
            await north.send("move", race=race, seq=1, move="D")
            health = await site.call("GET", "/healthz")
            assert (health.status_code, health.json()["code"]) == (503, "unavailable")

            await asyncio.to_thread(redis.start)
            assert (await north.until("ack", "reject"))["type"] == "ack"
            assert (await site.call("GET", "/healthz")).status_code == 200
