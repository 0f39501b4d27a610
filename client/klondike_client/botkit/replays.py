"""A contest's games on one deal, as the replay of a race."""

from collections.abc import Iterator, Sequence

import msgspec

from klondike_client.botkit.games import Deals
from klondike_engine import Deal, Game, Move, Rules
from klondike_engine.race.ranking import rank
from klondike_engine.race.replay import REPLAY_FORMAT, Replay, ReplayPlayer
from klondike_engine.race.seat import Tally, play
from klondike_engine.race.settings import Layout

MOVE_MS = 500
"""Every move is given the same time, so that a seed gives the same files on any machine."""


def replay_file(
    deals: Deals, number: int, names: Sequence[str], moves: Sequence[Sequence[Move]]
) -> Iterator[bytes]:
    """A job for a referee, so it yields its one result."""
    deal, rules = deals.deal(number), deals.rules
    tallies = {str(seat): _tally(deal, rules, line) for seat, line in enumerate(moves)}
    players = [
        ReplayPlayer(
            id=placing.id,
            name=names[int(placing.id)],
            bot=True,
            place=placing.place,
            status=placing.status,
            foundation=placing.foundation,
            moves=[
                (seq * MOVE_MS, str(move))
                for seq, move in enumerate(moves[int(placing.id)][: placing.moves], 1)
            ],
        )
        for placing in rank(tallies, "moves", 0)
    ]
    replay = Replay(
        format=REPLAY_FORMAT,
        race=f"deal-{number}",
        preset=deals.preset,
        rules=rules,
        ranking="moves",
        duration=max(len(player.moves) for player in players) * MOVE_MS,
        ending="all_done",
        seed=deal.seed_or_zero,
        commitment=deal.commitment(rules),
        known_to_host=True,
        deal=Layout([list(column) for column in deal.tableau], list(deal.stock)),
        players=players,
    )
    yield msgspec.json.encode(replay) + b"\n"


def _tally(deal: Deal, rules: Rules, moves: Sequence[Move]) -> Tally:
    """Of the moves up to the last gain.

    A race takes no move once a game is stuck, which it cannot be before then. To find just where it
    became so would need a search for each of a bot's idle moves.
    """
    game, events, kept, last = Game(deal, rules), [], 0, None
    for seq, move in enumerate(moves, 1):
        before = _gains(game)
        events.append(play(game, move))
        if _gains(game) != before:
            kept, last = seq, game.copy()
    tally = Tally(rules)
    for seq, event in enumerate(events[:kept], 1):
        tally.apply(event, seq * MOVE_MS)
    if not game.won:
        tally.status = "stuck" if last and last.stuck else "stopped"
    return tally


def _gains(game: Game) -> tuple[int, int, int]:
    return game.view.best_foundation, sum(game.view.face_down), game.view.talon.count(None)
