"""python -m tests.faults: a trial, its figures, and status 1 if the promise was broken."""

import asyncio
import signal
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

import typer

from tests.faults import trial
from tests.faults.audit import breaches

MOST_SHOWN = 40


def main(
    faults: Annotated[int, typer.Option(min=0, help="How many to inject.")] = 200,
    seed: Annotated[int, typer.Option(help="Picks their order, victims and lengths.")] = 1,
    store: Annotated[
        Literal["redis", "sentinel", "cluster", "sqlite"], typer.Option(help="What to run on.")
    ] = "redis",
    replicas: Annotated[int, typer.Option(min=1, max=3, help="With Sentinel or a cluster.")] = 1,
    down_after: Annotated[
        int, typer.Option(min=2000, max=30_000, help="Milliseconds until either fails over.")
    ] = trial.DOWN_AFTER_MS,
    only: Annotated[list[str] | None, typer.Option(help="A kind of fault; repeatable.")] = None,
    forgetful: Annotated[
        bool, typer.Option("--forgetful", help="Keep no file, or wait for no replica: must fail.")
    ] = False,
):
    """Play races and tournaments on loopback through faults, then check that nothing was lost."""
    kinds = trial.kinds_for(store)
    if not set(only or ()) <= set(kinds):
        raise typer.BadParameter(f"choose from {', '.join(kinds)}", param_hint="--only")
    options = {"forgetful": forgetful, "replicas": replicas, "down_after": down_after}
    plan = trial.Plan(store, faults, seed, kinds=tuple(only or ()), **options)
    # So that being told to stop still ends the servers and unmounts the disk.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    ledger, records = asyncio.run(trial.run(plan, lambda words: print(words, file=sys.stderr)))
    for name, figure in figures(ledger, records).items():
        print(f"{name:44} {figure}")
    found = breaches(ledger, records)
    print(f"{'breaches':44} {len(found)}", *found[:MOST_SHOWN], sep="\n")
    if found:
        folder = Path(tempfile.mkdtemp(prefix="klondike-breach-"))
        for name, text in ledger.logs.items():
            (folder / name).write_text(text)
        print(f"The logs are in {folder}")
    raise typer.Exit(bool(found))


def figures(ledger, records):
    notes = ledger.races.values()
    waits = list(_waits(records))
    in_outages = [
        to - since
        for outage in ledger.outages
        for since, to in waits
        if since <= (outage.before + outage.after) / 2 < to
    ]
    return {
        "seconds": round(time.time() - ledger.began),
        "faults": ledger.faults.total(),
        **{f"  {name}": count for name, count in sorted(ledger.faults.items())},
        "acknowledged moves": sum(len(v.acknowledged) for n in notes for v in n.lines.values()),
        "races": len(records.replays),
        "  rated": sum(state["race"]["rated"] for state in records.races.values()),
        "results heard": sum(len(n.results) for n in notes),
        "spectators": sum(len(n.watched) for n in notes),
        "tournaments": len(ledger.events),
        **dict(sorted(ledger.seen.items())),
        "failovers": len(ledger.failovers),
        **{
            f"  {kind}: {what}, ms": _spread(
                [getattr(each, what) for each in ledger.failovers if each.kind == kind]
            )
            for kind in sorted({each.kind for each in ledger.failovers})
            for what in ("pause", "after_promotion")
        },
        "seconds of whole outage": round(sum(o.between_readings for o in ledger.outages)),
        "clock across one, ms": _spread([o.after - o.before for o in ledger.outages]),
        "clock between two moves across one, ms": _spread(in_outages),
        "clock between any two moves, ms": _spread([to - since for since, to in waits]),
    }


def _waits(records):
    """The race clock at each pair of one person's consecutive moves."""
    for race, replay in records.replays.items():
        start = records.races[race]["race"]["starts_at"]
        for player in replay["players"]:
            if not player["bot"]:
                yield from pairwise(sorted({start + at for at, _ in player["moves"]}))


def _spread(values):
    return f"median {statistics.median(values):.0f}, most {max(values)}" if values else "-"


if __name__ == "__main__":
    typer.run(main)
