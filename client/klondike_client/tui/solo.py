"""A game alone and offline, which is saved after every move."""

import asyncio
import re
import secrets
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

import msgspec

from klondike_client.commands import CommandError
from klondike_client.deal_files import decoded
from klondike_client.identities import config_folder, set_aside, write_private
from klondike_engine import PRESETS, Deal, Game, Move, Rules, View
from klondike_engine.bots.hints import hint
from klondike_engine.dealing import KINDS, find_deal, supplied_deal
from klondike_engine.race.seat import Status
from klondike_engine.race.settings import Layout

SEARCH_SECONDS = 60


class Saved(msgspec.Struct, frozen=True):
    preset: str
    rules: Rules
    deal: Layout
    seed: str | None
    moves: list[str] = []
    elapsed: Annotated[int, msgspec.Meta(ge=0, lt=2**53)] = 0
    """Milliseconds of play."""


class Solo:
    connected = gives_hints = True

    def __init__(self, saved: Saved, file: Path | None) -> None:
        """With no file, the game is not kept."""
        self.preset = saved.preset
        self.trouble: str | None = None
        """Why the game could not be saved."""
        self._file = file
        self._saved = saved
        self._game = Game(Deal(saved.deal.tableau, saved.deal.stock, saved.seed), saved.rules)
        self._moves = list(saved.moves)
        for move in self._moves:
            self._game.play(move)
        self.stuck = self._game.stuck
        self._elapsed = saved.elapsed
        self._running_since: float | None = None

    @classmethod
    async def dealt(cls, preset: str, deal: str) -> Self:
        """``deal`` is a kind of deal, or names one."""
        rules = PRESETS[preset]
        found = await _search(deal, rules) if deal in KINDS else _named_deal(deal)
        layout = Layout([*map(list, found.tableau)], [*found.stock])
        return cls(Saved(preset, rules, layout, found.seed), saved_game_file())

    @classmethod
    def resumed(cls) -> Self | None:
        """The unfinished game, if there is one. ValueError says what became of a damaged one."""
        file = saved_game_file()
        try:
            try:
                solo = cls(msgspec.json.decode(decoded(file.read_bytes()), type=Saved), file)
            except (msgspec.MsgspecError, ValueError):
                raise ValueError(f"The saved game was damaged; see {set_aside(file)}") from None
        except OSError:
            return None
        return solo if solo.status == "playing" else None

    @property
    def view(self) -> View:
        return self._game.view

    @property
    def moves(self) -> int:
        return len(self._moves)

    @property
    def status(self) -> Status:
        if self._game.won:
            return "won"
        return "stuck" if self.stuck and not self._game.rules.undo else "playing"

    @property
    def elapsed(self) -> int:
        """The clock runs from the first move of each visit."""
        since = self._running_since
        return self._elapsed + (0 if since is None else round((time.monotonic() - since) * 1000))

    def play(self, moves: Sequence[Move]) -> None:
        for move in moves:
            self._game.play(move)
            self._moves.append(str(move))
        self.stuck = self._game.stuck
        self.save()
        self._running_since = time.monotonic() if self.status == "playing" else None

    async def hint(self) -> Move | None:
        return await asyncio.to_thread(hint, self.view.copy())

    def save(self) -> None:
        """This stops the clock."""
        self._elapsed, self._running_since = self.elapsed, None
        # A deal that has not been touched is not worth the game that it would replace.
        if self._file is None or not self._moves:
            return
        saved = msgspec.structs.replace(self._saved, moves=self._moves, elapsed=self._elapsed)
        try:
            write_private(self._file, msgspec.json.encode(saved) + b"\n")
            self.trouble = None
        except OSError as error:
            self.trouble = f"Cannot save the game ({error.strerror}) in {self._file.parent}"


def saved_game_file() -> Path:
    return config_folder() / "game.json"


def checked_deal(deal: str) -> str:
    """As the engine and a server know it. A plain number is a seed that is easy to pass on."""
    deal = deal.strip().lower()
    if re.fullmatch("[0-9]{1,20}", deal):
        return f"{int(deal):064x}"
    if deal not in KINDS:
        _named_deal(deal)
    return deal


def _named_deal(name: str) -> Deal:
    try:
        return supplied_deal(name, secrets.token_hex(32))[0]
    except ValueError:
        raise CommandError(
            f"{name!r:.40} is not a deal; give one of {', '.join(KINDS)}, a number,"
            " a seed of 64 hex digits, or a PySolFC game like pysol:24."
        ) from None


async def _search(kind: str, rules: Rules) -> Deal:
    end, given_up = time.monotonic() + SEARCH_SECONDS, threading.Event()
    seeds = iter(lambda: secrets.token_hex(32), None)
    try:
        deal = await asyncio.to_thread(
            find_deal, kind, rules, seeds, lambda: given_up.is_set() or time.monotonic() >= end
        )
    finally:
        given_up.set()
    if deal is None:
        raise CommandError(f"No {kind} deal was found in {SEARCH_SECONDS} seconds; try again.")
    return deal
