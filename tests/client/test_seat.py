import asyncio

import pytest

from klondike_client import ClientError, MoveRejected, Refused, SeatTaken, Unreachable
from klondike_engine import Game
from klondike_engine.protocol.updates import Ack, HeldUp, Reaction, Result
from tests.client.relay import of_type
from tests.support.deals import QUICK_WIN, deal_of, rules_of
from tests.support.processes import ServerProcess
from tests.support.wire import sites

SOLUTION = QUICK_WIN["solution"]
STOCK = QUICK_WIN["stock"]


async def moves_kept(client, seat):
    await seat.stop()
    await seat.result()
    return [move for _, move in (await client.replay(seat.id)).players[0].moves]


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
async def test_two_players_race_to_a_result_with_their_views_in_step(connect, start, encoding):
    north, south = [await connect(name, encoding=encoding) for name in ("North", "South")]
    ours, theirs = await start(north, south)
    game = Game(deal_of(QUICK_WIN), rules_of(QUICK_WIN))
    for move in ["D", "D", "U", "R", *SOLUTION[:20]]:
        assert await ours.play(move) == game.play(move)
        assert (ours.view.board(), ours.view.score) == (game.board(), game.score)
    for move in SOLUTION[20:]:
        ours.send(move)
    await ours.flush()
    assert (ours.status, ours.seq) == ("won", len(SOLUTION) + 4)

    await theirs.until(lambda: theirs.progress[north.player].foundation == 52)
    assert theirs.race.starts_at <= theirs.now < theirs.race.ends_at
    await theirs.stop()
    result = await ours.result()
    assert [(s.name, s.status) for s in result.standings] == [
        ("North", "won"),
        ("South", "stopped"),
    ]
    assert (await theirs.result(), theirs.status) == (result, "stopped")


async def test_iterating_gives_each_message_and_ends_with_the_result(connect, start):
    [seat] = await start(await connect("North"))
    updates = aiter(seat)
    seat.send("D")
    await seat.react("wow")
    await seat.until(lambda: seat.progress[seat.race.host].moves)
    await seat.stop()
    kinds = [type(update) async for update in updates]
    assert {Ack, Reaction} < set(kinds)
    assert kinds[-1] is Result


async def test_a_rejected_move_takes_those_behind_it_along_and_play_goes_on(connect, start):
    client = await connect("North")
    [seat] = await start(client)
    first, _, behind = seat.send("D"), seat.send("KS>F"), seat.send("D")
    with pytest.raises(MoveRejected) as rejection:
        await seat.flush()
    assert rejection.value.code == "illegal_move"
    assert (first.result(), type(behind.exception())) == ([STOCK[0]], MoveRejected)
    assert await seat.play("D") == [STOCK[1]]
    await seat.flush()
    assert await moves_kept(client, seat) == ["D", "D"]


async def test_after_a_reject_nothing_is_sent_until_every_answer_is_in(connect, start, relay):
    [seat] = await start(await connect("North", relay))
    relay.lose = lambda message: message["type"] == "reject" and message["seq"] == 2
    rejected, _ = seat.send("KS>F"), seat.send("D")
    await asyncio.wait([rejected])
    following = seat.send("D")
    await seat.ready()  # A round trip, which the move would have gone ahead of.
    assert len(of_type("move", relay.sent)) == 2
    relay.deliver(of_type("reject", relay.heard)[1])
    assert await following == [STOCK[0]]


async def test_moves_out_of_place_are_rejected_with_the_protocols_codes(connect):
    client = await connect("North")
    seat = await client.join((await client.create_race(seats=1, countdown=0, deal="random")).id)

    async def code(move):
        with pytest.raises(MoveRejected) as rejection:
            await seat.play(move)
        return rejection.value.code

    assert await code("D") == "not_started"
    await seat.ready()
    await seat.started()
    assert await code("draw" * 100_000) == "malformed_move"
    await seat.stop()
    await seat.result()
    assert await code("D") == "race_over"
    await seat.flush()


async def test_moves_whose_acks_were_lost_are_made_once(connect, start, relay):
    client = await connect("North", relay)
    [seat] = await start(client)
    view, relay.lose = seat.view, lambda message: True
    stored = [seat.send("D"), seat.send("D")]
    await relay.until(lambda: len(of_type("ack", relay.heard)) == 2)
    relay.cut()
    unsent = seat.send("D")
    assert await asyncio.gather(*stored, unsent) == [[card] for card in STOCK[:3]]
    assert view is seat.view
    assert view.waste == STOCK[:3]
    assert await moves_kept(client, seat) == ["D"] * 3


async def test_the_heartbeat_finds_a_silent_link(connect, start, relay):
    [seat] = await start(await connect("North", relay, heartbeat=0.1))
    sockets = relay.sockets
    relay.lose = lambda message: relay.sockets == sockets
    assert await seat.play("D") == [STOCK[0]]
    assert (seat.seq, relay.sockets > sockets) == (1, True)


async def test_play_goes_on_after_the_server_is_killed_and_restarted(connect, start, tmp_path):
    with ServerProcess("--data", tmp_path) as server:
        client = await connect("North", server)
        [seat] = await start(client)
        watch = await (await connect(via=server)).watch(seat.id)
        await seat.play(SOLUTION[0])
        first, *_ = [seat.send(move) for move in SOLUTION[1:30]]
        await first
        server.kill()
        for move in SOLUTION[30:]:
            seat.send(move)
        asked_meanwhile = asyncio.create_task(client.create_race(deal="random"))
        await seat.until(lambda: not seat.connected)
        await asyncio.to_thread(server.start)
        await seat.flush()
        assert await moves_kept(client, seat) == SOLUTION
        assert await watch.result() == await seat.result()
        assert (await asked_meanwhile).id != seat.id


async def test_a_request_whose_answer_was_lost_is_asked_again(connect, start, relay):
    ours, _ = await start(await connect("North", relay), await connect("South"))
    relay.lose = lambda message: True
    stopping = asyncio.create_task(ours.stop())
    await relay.until(lambda: of_type("stop", relay.sent))
    relay.cut()
    await stopping
    assert (ours.status, len(of_type("stop", relay.sent))) == ("stopped", 2)


async def test_a_move_made_elsewhere_meanwhile_rejects_the_one_waiting(connect, start, relay):
    client = await connect("North", relay)
    [seat] = await start(client)
    relay.lose = lambda message: True
    elsewhere = await (await connect(token=client.token)).join(seat.id)
    await elsewhere.play("R")
    watch = await (await connect("South")).watch(seat.id)
    await elsewhere.close()
    await watch.until(lambda: not watch.progress[client.player].online)
    waiting = seat.send("D")
    relay.cut()
    with pytest.raises(MoveRejected, match="moved on"):
        await waiting
    assert (await seat.play("D"), seat.seq) == ([STOCK[0]], 2)


async def test_a_seat_taken_by_a_newer_connection_is_not_taken_back(connect, start, relay):
    client = await connect("North", relay)
    [old] = await start(client)
    await old.play("D")
    again = await connect(token=client.token)
    assert (again.player, again.name, await again.seats()) == (client.player, "North", [old.id])
    new = await again.join(old.id)
    for attempt in (old.result(), old.play("D"), old.stop()):
        with pytest.raises(SeatTaken):
            await attempt
    await new.play("D")
    assert (new.view.waste, old.connected, relay.sockets) == (STOCK[:2], False, 1)


async def test_a_seat_taken_during_an_outage_is_not_snatched_by_reconnecting(connect, start, relay):
    client = await connect("North", relay)
    [old] = await start(client)
    again = await connect(token=client.token)
    with pytest.raises(SeatTaken):
        await again.join(old.id, take_over=False)
    relay.go_down()
    new = await again.join(old.id)
    relay.cut()
    with pytest.raises(SeatTaken):
        await old.play("D")
    assert await new.play("D") == [STOCK[0]]


async def test_readiness_that_went_while_a_seat_was_away_is_renewed(connect, relay, server):
    client = await connect("North", relay)
    seat = await client.join((await client.create_race(deal="random")).id)
    await seat.ready()
    await seat.until(lambda: seat.race.players[0].ready)
    relay.go_down()
    async with sites(server.url) as (site,):
        wire = await site.connect({"token": client.token})
        await wire.send("ready", race=seat.id, ready=False)
        await wire.until("race")
    relay.cut()
    await seat.until(lambda: not seat.race.players[0].ready)
    await seat.until(lambda: seat.race.players[0].ready)


async def test_a_server_that_stays_away_is_given_up_on(connect, start, relay):
    [seat] = await start(await connect("North", relay, patience=0.1))
    relay.close()
    with pytest.raises(Unreachable, match="Gave up"):
        await seat.play("D")


async def test_a_servers_passing_fault_is_ridden_out(connect, start, relay):
    [seat] = await start(await connect("North", relay))
    relay.deliver({"type": "error", "code": "unavailable", "message": "Try again."})
    assert (await seat.play("D"), relay.sockets) == ([STOCK[0]], 2)


async def test_an_unknown_message_is_ignored_and_an_unreadable_one_reported(connect, start, relay):
    [seat] = await start(await connect("North", relay))
    relay.deliver({"type": "fireworks"})
    assert (await seat.play("D"), relay.sockets) == ([STOCK[0]], 1)
    relay.deliver({"type": "ack"})
    with pytest.raises(Unreachable, match="Cannot read"):
        await seat.result()


async def test_a_server_that_is_held_up_is_no_news(connect, start, relay):
    [seat] = await start(await connect("North", relay))
    updates = aiter(seat)
    relay.deliver({"type": "held_up"})
    await seat.stop()
    assert HeldUp() not in [update async for update in updates]


async def test_a_move_stands_when_its_caller_stops_waiting(connect, start):
    [seat] = await start(await connect("North"))
    seat.send("D").cancel()
    assert await seat.play("D") == [STOCK[1]]


async def test_closing_wakes_whoever_is_waiting(connect, start):
    [seat] = await start(await connect("North"))
    waiting = asyncio.create_task(seat.result())
    await seat.close()
    with pytest.raises(ClientError) as error:
        await waiting
    assert error.value.code == "closed"


async def test_whoever_is_still_playing_at_the_limit_is_cut_off(connect, start):
    [seat] = await start(await connect("North"), time_limit=0.1)
    assert ((await seat.result()).ending, seat.status) == ("time_limit", "cut_off")
    await seat.stop()
    assert seat.status == "cut_off"


async def test_a_rematch_gives_seats_in_the_next_race_on_the_same_link(connect):
    north, south = await connect("North"), await connect("South")
    link = await north.create_race(deal="random", countdown=0)
    seats = [await north.join(link.url), await south.join(link.url)]
    with pytest.raises(Refused, match="once the race has ended"):
        await seats[0].rematch()
    await north.start(link.id)
    for seat in seats:
        await seat.started()
        await seat.stop()
    await seats[0].result()
    ours, theirs = [await seat.rematch() for seat in seats]
    assert (await ours.started()).board() == (await theirs.started()).board()
    assert ours.id == theirs.id == (await south.watch(link.url)).id == f"{link.id}-2"


async def test_a_hint_is_a_legal_move_and_only_for_playing_alone(connect, start):
    north = await connect("North")
    [alone] = await start(north)
    assert await alone.hint() in alone.view.legal_moves()
    racing, _ = await start(north, await connect("South"))
    with pytest.raises(Refused) as refusal:
        await racing.hint()
    assert refusal.value.code == "no_hints"
