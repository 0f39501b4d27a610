import asyncio
import os

import pytest

from klondike_engine import PRESETS, Game
from klondike_engine.race.refusal import Refusal
from klondike_engine.solver import solve
from klondike_server.races.deals import DealStock
from klondike_server.workers import Workers


class Tap:
    """Workers that report each search they are given, and when it is done."""

    def __init__(self, workers):
        self.workers, self.done = workers, asyncio.Queue()

    async def run(self, work, *arguments):
        found = await self.workers.run(work, *arguments)
        self.done.put_nowait(arguments)
        return found


async def test_stocked_deals_are_winnable_used_once_and_replaced(workers, monkeypatch):
    classic = PRESETS["classic"]
    monkeypatch.setattr("klondike_server.races.deals.PRESETS", {"classic": classic})
    on_demand, ahead = Tap(workers), Tap(workers)
    stock = DealStock(on_demand, 3)
    restocking = asyncio.create_task(stock.restock_forever(ahead))
    await ahead.done.get()

    deals = [(await stock.take("winnable", classic)).deal() for _ in range(3)]
    assert on_demand.done.empty()
    assert len(set(deals)) == 3
    assert all(solve(Game(deal, classic), max_nodes=5000).verdict != "unwinnable" for deal in deals)
    await ahead.done.get()
    restocking.cancel()


async def test_the_host_is_told_when_no_deal_is_found_in_time(workers):
    with pytest.raises(Refusal, match="No hard deal") as refused:
        await DealStock(workers, 0, search_seconds=0).take("hard", PRESETS["one-pass-strict"])
    assert refused.value.code == "no_deal"


async def test_a_worker_that_dies_is_replaced():
    workers = Workers(1)
    first = await workers.run(os.getpid)
    os.kill(first, 9)
    assert await workers.run(os.getpid) != first
    workers.close()
