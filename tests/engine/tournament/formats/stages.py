"""Stages played by hand. Each player is named after their seed: "1", "2"..."""

from msgspec.structs import replace

from klondike_engine.tournament.stage import Match, Options, Outcome, Stage


def stage_of(players, out="", **options):
    seeds = tuple(str(seed) for seed in range(1, players + 1))
    return Stage(seeds, out=frozenset(out.split()), options=Options(**options))


def paired(form, stage):
    while matches := form.pair(stage):
        stage = replace(stage, matches=(*stage.matches, *matches))
    return stage


def played(*order):
    return Outcome("played", {str(player): place for place, player in enumerate(order, 1)})


def only(*came):
    return Outcome("forfeit", {str(player): 1 for player in came})


def decided(stage, outcomes):
    assert outcomes.keys() <= {match.key for match in stage.matches}
    matches = (replace(m, outcome=outcomes.get(m.key, m.outcome)) for m in stage.matches)
    return replace(stage, matches=tuple(matches))


def by_seed(match):
    return played(*sorted(match.players, key=int))


def step(form, stage, judge=by_seed):
    """Pair what can be paired, and decide it."""
    stage = paired(form, stage)
    return decided(stage, {match.key: judge(match) for match in undecided(stage)})


def played_out(form, stage, judge=by_seed):
    while (further := step(form, stage, judge)) != stage:
        stage = further
    return stage


def with_rounds(stage, *rounds):
    """Rounds like "1>2 3=4 5!6 7?8 9": a win, a draw, a walkover, both absent, and a bye."""
    matches = []
    for number, boards in enumerate(rounds, 1):
        for board in boards.split():
            players = tuple(board[::2])
            outcome = {
                ">": played(*players),
                "=": Outcome("played", dict.fromkeys(players, 1)),
                "!": only(players[0]),
                "?": only(),
                "": Outcome("bye", {players[0]: 1}),
                "-": None,
            }[board[1:2]]
            matches.append(Match(str(len(matches) + 1), number, "", players, outcome))
    return replace(stage, matches=tuple(matches))


def undecided(stage):
    return [match for match in stage.matches if match.outcome is None]


def match_at(stage, key):
    return next(match for match in stage.matches if match.key == key)


def boards(matches):
    return " ".join("-".join(match.players) for match in matches)


def places(form, stage):
    return {int(row.id): row.place for row in form.standings(stage)}


def scores(form, stage):
    return [(int(row.id), row.points, *row.tiebreaks.values()) for row in form.standings(stage)]
