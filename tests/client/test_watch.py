import pytest

from klondike_client import Refused
from tests.client.relay import of_type
from tests.support.deals import QUICK_WIN, race_on

SOLUTION = QUICK_WIN["solution"]


async def caught_up(watch, client, seat):
    await watch.until(
        lambda: (
            watch.progress[client.player].moves == seat.seq
            and watch.views[client.player].board() == seat.view.board()
        )
    )


async def test_an_open_races_board_follows_the_racers_from_any_point(connect, start):
    north = await connect("North")
    [seat] = await start(north, spectators="open")
    await seat.play("D")
    watch = await (await connect(encoding="json")).watch(seat.id)
    assert (watch.sees_boards, watch.delay) == (True, 0)
    assert watch.views[north.player].board() == seat.view.board()
    for move in ["U", *SOLUTION]:
        seat.send(move)
    assert await watch.result() == await seat.result()
    assert watch.views[north.player].won


async def test_a_sealed_race_shows_counts_and_then_boards_at_its_end(connect, start):
    north = await connect("North")
    [seat] = await start(north)
    watch = await north.watch(seat.id)
    await seat.play("D")
    await watch.until(lambda: watch.progress[north.player].moves == watch.watching == 1)
    assert (watch.sees_boards, watch.views) == (False, {})
    await seat.stop()
    await watch.result()
    assert watch.views[north.player].board() == seat.view.board()


async def test_a_delayed_race_is_followed_late_or_live_without_boards(connect, start):
    north = await connect("North")
    [seat] = await start(north, spectators="delayed", delay=600)
    await seat.play("D")
    late, live = await north.watch(seat.id), await north.watch(seat.id, live=True)
    assert (late.delay, late.progress[north.player].moves) == (600, 0)
    assert (live.delay, live.progress[north.player].moves, live.views) == (0, 1, {})


@pytest.mark.parametrize("lost", ["progress", "played"])
async def test_a_gap_is_mended_from_a_snapshot(connect, start, relay, lost):
    north = await connect("North")
    [seat] = await start(north, spectators="open")
    watch = await (await connect(via=relay)).watch(seat.id)
    relay.lose_one(lost)
    await seat.play("D")
    await relay.until(lambda: of_type("played", relay.heard) or relay.sockets == 2)
    await seat.play("D")
    await caught_up(watch, north, seat)
    assert relay.sockets == 2


async def test_the_chosen_boards_outlast_a_reconnection(connect, start, relay):
    north, south = await connect("North"), await connect("South")
    _, seat = await start(north, south, spectators="open")
    watch = await (await connect(via=relay)).watch(seat.id, boards=[north.player])
    assert watch.views.keys() == {north.player}
    await watch.show([south.player])
    relay.cut()
    await seat.play("D")
    await caught_up(watch, south, seat)
    assert watch.views.keys() == {south.player}


async def test_a_caster_link_shows_boards_until_it_is_revoked(connect):
    host = await connect("North")
    race = (await host.create_race(**race_on(QUICK_WIN, seats=1))).id
    link = await host.enable_caster(race)
    watch = await (await connect()).watch(link.caster_url)
    await (await host.join(race)).ready()
    await watch.until(lambda: watch.views)
    await host.revoke_caster(race)
    for attempt, code in (
        (watch.result(), "caster_revoked"),
        (host.watch(link.caster_url), "bad_key"),
    ):
        with pytest.raises(Refused) as refusal:
            await attempt
        assert refusal.value.code == code
