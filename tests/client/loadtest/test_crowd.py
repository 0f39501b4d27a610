import asyncio
import math

import pytest

from klondike_client.loadtest import crowd as crowds
from klondike_client.loadtest.crowd import Crowd, Guest, Table
from klondike_client.loadtest.figures import Meter, percentile
from klondike_client.loadtest.races import moves_lost


def draws():
    while True:
        yield "D"


class Stalled(Guest):
    """Its server answers nothing until five moves have fallen due, and never shows progress."""

    def send_move(self, seq, move):
        if seq > 1:
            asyncio.get_running_loop().call_soon(self.acknowledge, seq, ())

    def fall_due(self, due):
        super().fall_due(due)
        if len(self.dues) == 5:
            self.acknowledge(1, ())


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setattr(crowds, "PATIENCE", 0.05)
    crowd, table = Crowd(), Table("race")
    crowd.tables.append(table)
    table.players.append(player := Stalled(crowd, table))
    player.take_up(draws())
    return player


async def test_moves_held_up_by_a_stall_are_timed_from_when_they_were_due(player):
    figures = await player.crowd.play(rate=100, seconds=0.05)
    assert figures.moves_acked + figures.moves_overdue == 5
    assert figures.ack_p50_ms >= 20
    assert figures.ack_max_ms >= 40


async def test_acks_and_progress_that_never_come_count_against_the_server(player):
    unanswered = await player.crowd.play(rate=100, seconds=0.03)
    assert (unanswered.moves_acked, unanswered.moves_overdue) == (0, 3)
    assert unanswered.ack_p50_ms >= 50
    unshown = await player.crowd.play(rate=100, seconds=0.04)
    assert unshown.progress_frames == 0
    assert unshown.progress_p99_ms >= 50


def test_a_frame_is_as_late_as_the_oldest_move_that_it_is_the_first_to_show(player):
    for due in 10, 20, 30:
        player.dues.append(due)
        player.moves.append("D")
    table = player.table
    assert table.learn(b"a", [(player, 1)]) == (10, 1)
    assert table.learn(b"b", [(player, 3)]) == (20, 3)
    assert table.learn(b"c", []) == (math.inf, 3)


def test_an_ack_out_of_turn_ends_the_run(player):
    player.fall_due(0)
    player.acknowledge(2, ())
    assert "out of turn" in player.crowd.failure.message


@pytest.mark.parametrize(
    ("cpu", "lag", "ack", "bound"),
    [
        (0.5, 0.001, 0.002, False),
        (0.95, 0, 1, True),
        (0.5, 0.03, 0.04, True),
        (0.5, 0.03, 1, False),
    ],
)
def test_the_generator_owns_up_when_it_is_busy_or_causes_most_of_the_delay(cpu, lag, ack, bound):
    meter = Meter(0)
    meter.lags.append(lag)
    meter.acks.append(ack)
    assert meter.figures(1, cpu).generator_bound is bound


def test_percentiles_are_by_nearest_rank():
    delays = [n / 1000 for n in range(1, 201)]
    assert [percentile(delays, percent) for percent in (50, 99, 100)] == [100, 198, 200]
    assert percentile([], 99) is None


@pytest.mark.parametrize(
    ("stored", "lost"), [("DUR", 0), ("DU", 0), ("D", 1), ("", 2), ("DRR", 1), ("DURR", 1)]
)
def test_an_acked_move_must_be_stored_once_and_in_place_but_an_unacked_one_need_not(stored, lost):
    assert moves_lost("DUR", 2, stored) == lost
