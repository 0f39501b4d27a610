"""A process's estimate of the store's clock, on a machine clock that the tests move."""

from types import SimpleNamespace

import pytest

from klondike_server.store import clock as module
from klondike_server.store.clock import UNKNOWN, Clock
from klondike_server.store.write import Receipt


@pytest.fixture
def machine(monkeypatch):
    machine = SimpleNamespace(at=100.0, monotonic=lambda: machine.at)
    monkeypatch.setattr(module, "time", machine)
    machine.clock = Clock()
    machine.clock.confirm(receipt(7000, 50_000), 100.0)
    return machine


def receipt(now, wall):
    return Receipt(now, wall, [], [], 0, {})


def test_a_receipt_that_was_held_up_does_not_put_the_clock_back(machine):
    machine.at = 103.0
    machine.clock.confirm(receipt(7500, 50_500), 100.5)
    assert machine.clock.now == pytest.approx(10_000, abs=2)


def test_a_commit_that_waited_out_an_outage_does_not_put_it_forward(machine):
    machine.at = 160.0
    machine.clock.confirm(receipt(12_000, 110_000), 100.5)
    assert machine.clock.now == 12_000


def test_it_waits_for_a_store_that_counted_less_of_a_pause_than_it_did(machine):
    for machine.at in (100.75, 101.5, 102.25, 103.0):
        machine.clock.arrival()
    machine.clock.confirm(receipt(7000, 53_000), 100.5)
    assert machine.clock.now == machine.clock.arrival() == 10_000


def test_while_the_store_is_silent_arrivals_are_timed_for_five_seconds(machine):
    arrivals = []
    for _ in range(10):
        machine.at += 0.5
        arrivals.append(machine.clock.arrival())
    assert arrivals == [*range(7500, 12_000, 500), UNKNOWN]
    assert [machine.clock.doubt(at) for at in arrivals] == [0] * 9 + [5000]


def test_what_is_read_on_waking_from_a_stall_may_have_come_at_any_time_in_it(machine):
    doubts = []
    for machine.at in (103.0, 103.03125, 103.5):
        doubts.append(machine.clock.doubt(machine.clock.arrival()))
    assert doubts == [3000, 3000, 0]
