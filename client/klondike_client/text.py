"""Text for a terminal, where names and files are other people's and must stay text."""

from collections.abc import Iterable
from unicodedata import category

from rich.cells import cell_len

from klondike_engine import Rules
from klondike_engine.game.scoring import displayed_score
from klondike_engine.race.ranking import Placing

_HEADINGS = ("Place", "Player", "Result", "Foundation", "Moves", "Score")
_TEXT_COLUMNS = (1, 2)
_LONGEST_NAME = 60
_CONTROLS = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"
"""Emoji and several scripts are spelled with these."""


def printable(text: str) -> str:
    """Control characters are spelled out, so that they cannot drive the terminal."""
    return "".join(
        ascii(c)[1:-1] if category(c) in _CONTROLS and c not in _JOINERS else c for c in text
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def standings_table(players: Iterable[tuple[str, bool, Placing]], rules: Rules) -> str:
    """A line for each name, whether it is a bot's, and how it placed."""
    rows = [_HEADINGS]
    for name, bot, placing in players:
        rows.append(
            (
                str(placing.place),
                printable(name[:_LONGEST_NAME]) + (" [bot]" if bot else ""),
                _outcome(placing),
                str(placing.foundation),
                str(placing.moves),
                str(displayed_score(rules, placing.score)),
            )
        )
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(_padded(cell, widths[n], n in _TEXT_COLUMNS) for n, cell in enumerate(row))
        for row in rows
    )


def _outcome(placing: Placing) -> str:
    if placing.time is None:
        return placing.status.replace("_", " ")
    minutes, milliseconds = divmod(placing.time, 60_000)
    return f"won in {minutes}:{milliseconds / 1000:06.3f}"


def _padded(cell: str, width: int, left: bool) -> str:
    gap = " " * (width - cell_len(cell))
    return cell + gap if left else gap + cell
