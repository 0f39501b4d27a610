"""What every kind of entrant list is first turned into."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from klondike_engine.race.refusal import Refusal
from klondike_engine.tournament.settings import MAX_ENTRANTS

MAX_COLUMNS = 100
# Room for titles, headers and totals.
_MAX_ROWS = MAX_ENTRANTS + 100
MAX_RECORDS = 20_000
_PADDING = " \u200b\u200e\u200f\u2060\ufeff"
# A code fence or a ruled line, as come with text from a chat or an e-mail.
_DECORATION = re.compile(r"```\w*|(?=.*[-=_]{3})[-=_:|+ ]+")


class Row(NamedTuple):
    """A row that is not blank."""

    number: int
    """As a spreadsheet or an editor shows it."""
    cells: list[str]
    """Tidied, and without the empty ones at the end."""
    width: int = 1
    """Counting those. In a workbook, every row is as wide as can be."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def fault(self, cause: str) -> Refusal:
        return unreadable(f"Row {self.number}: {cause}")


def unreadable(message: str) -> Refusal:
    return Refusal("bad_entrants", message)


def too_many(row: Row) -> Refusal:
    return row.fault(f"a tournament takes at most {MAX_ENTRANTS} entrants.")


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    shown = "".join(char if char.isprintable() else "?" for char in cell[:50])
    return f'"{shown}{"..." * (len(cell) > 50)}"'


def tidy_rows(records: Iterable[tuple[int, list[str]]]) -> list[Row]:
    rows: list[Row] = []
    for count, (number, record) in enumerate(records):
        if count > MAX_RECORDS:
            raise Row(number, []).fault("the list is far too long. Delete its empty rows.")
        cells = [" ".join(cell.split()).strip(_PADDING) for cell in record[:MAX_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _DECORATION.fullmatch("".join(cells)[:500]):
            rows.append(Row(number, cells, len(record)))
        if len(rows) > _MAX_ROWS:
            raise too_many(rows[-1])
    return rows
