from itertools import count
from types import SimpleNamespace

from klondike_client.tournament_feed import TournamentFeed


async def test_a_tournaments_clock_runs_only_while_connected(connect, relay, monkeypatch):
    monkeypatch.setattr(
        "klondike_client.race_clock.time", SimpleNamespace(monotonic=count().__next__)
    )
    host = await connect("North")
    tournament = await host._api.call("POST", "/api/tournaments", dict, {}, host.token)
    entrant = await connect(token=(await host.enter(tournament["id"])).token, via=relay)
    async with TournamentFeed(entrant, tournament["id"]) as feed:
        earlier = feed.now
        assert feed.now > earlier
        relay.close()
        await feed.until(lambda: not feed.connected)
        earlier = feed.now
        assert feed.now == earlier
