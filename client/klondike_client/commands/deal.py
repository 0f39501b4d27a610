"""``klondike deal``: the cards of a named deal, or of a fresh one of some kind."""

import json
import secrets
import sys
import time
from itertools import zip_longest
from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from klondike_client.commands import CommandError
from klondike_client.deal_files import DealFileError, preset_named, read_games
from klondike_engine import Deal, Rules
from klondike_engine.dealing import KINDS, find_deal, supplied_deal
from klondike_engine.game.rules import DEFAULT_PRESET
from klondike_engine.game.shuffle import SHUFFLE_VERSION

SEARCH_SECONDS = 60


def command(
    spec: Annotated[
        str,
        typer.Argument(
            help=f"A kind of fresh deal ({', '.join(KINDS)}), a seed of 64 hex digits, a PySolFC"
            " game like pysol:24, or a layout: as JSON, a file, or - for standard input."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print {tableau, stock}.")] = False,
    preset: Annotated[
        str, typer.Option(help="The rules that a fresh deal is chosen for.")
    ] = DEFAULT_PRESET,
) -> None:
    """Show every card of a deal, the face-down ones included.

    Examples:
        klondike deal easy
        klondike deal pysol:24
        klondike deal winnable --preset draw3 --json
    """
    try:
        rules = preset_named(preset)
    except ValueError as error:
        raise CommandError(f"{error}.") from None
    deal, title = _deal(spec, rules)
    if as_json:
        print(json.dumps({"tableau": deal.tableau, "stock": deal.stock}))
    else:
        print(f"{title}\n\n{_drawing(deal)}")


def _deal(spec: str, rules: Rules) -> tuple[Deal, str]:
    """The deal, and a title that says how to get it again."""
    if (kind := spec.strip().lower()) in KINDS:
        end = time.monotonic() + SEARCH_SECONDS
        seeds = iter(lambda: secrets.token_hex(32), None)
        if (deal := find_deal(kind, rules, seeds, lambda: time.monotonic() >= end)) is None:
            raise CommandError(f"No {kind} deal was found in {SEARCH_SECONDS} seconds; try again.")
        return deal, f"seed:{deal.seed}"
    if spec == "-":
        return _layout(sys.stdin.buffer.read(), "standard input"), "Layout"
    if spec.lstrip().startswith("{"):
        return _layout(spec.encode(errors="replace"), "The layout"), "Layout"
    try:
        # Nothing is played on it here, so the seed that a layout is given does not matter.
        deal, origin = supplied_deal(spec, "0" * 64)
    except ValueError as error:
        return _layout(_file(spec, otherwise=str(error)), spec), "Layout"
    return deal, f"seed:{deal.seed}" if origin == SHUFFLE_VERSION else origin


def _file(name: str, otherwise: str) -> bytes:
    try:
        return Path(name).read_bytes()
    except FileNotFoundError:
        raise CommandError(
            f"{otherwise}. There is no such file either, and the kinds are {', '.join(KINDS)}."
        ) from None
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None


def _layout(content: bytes, source: str) -> Deal:
    try:
        games = read_games(content, Rules())
    except DealFileError as error:
        raise CommandError(f"{source}: {error}") from None
    if len(games) > 1:
        raise CommandError(f"{source} holds {len(games)} deals; give just one.")
    return games[0].game.deal


def _drawing(deal: Deal) -> str:
    columns = [
        [f" T{number} ", *(f"({card})" for card in column[:-1]), f" {column[-1]} "]
        for number, column in enumerate(deal.tableau, 1)
    ]
    rows = (" ".join(row).rstrip() for row in zip_longest(*columns, fillvalue="    "))
    stock = fill(" ".join(deal.stock), width=36, initial_indent=" ", subsequent_indent=" ")
    return "\n".join(
        (*rows, "", "Cards in brackets start face down. The stock, first drawn first:", stock)
    )
