"""Reading a list of entrants: pasted names, CSV, .xlsx, or an export of the standings."""

import re
from collections.abc import Iterator

import msgspec

from klondike_engine.race.profile import clean_name, likeness
from klondike_engine.race.refusal import Refusal
from klondike_engine.tournament.acts import NewEntrant
from klondike_engine.tournament.settings import MAX_ENTRANTS
from klondike_engine.tournament.sheets.delimited import text_rows
from klondike_engine.tournament.sheets.encodings import decoded
from klondike_engine.tournament.sheets.formulas import guarded, unguarded
from klondike_engine.tournament.sheets.headers import Columns, find_header, same_headings
from klondike_engine.tournament.sheets.headless import (
    check_heading,
    guess_columns,
    name_column,
    without_titles,
)
from klondike_engine.tournament.sheets.numbers import decimal_mark, is_nothing, number
from klondike_engine.tournament.sheets.rows import Row, quoted, tidy_rows, too_many, unreadable
from klondike_engine.tournament.sheets.workbook import workbook_rows

MAX_BYTES = 2 * 2**20
_HIGHEST = 10**6
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_OTHER_DOCUMENT = re.compile(r"\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html)", re.IGNORECASE)
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|NUM|NULL|DIV/0|SPILL)!)")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


class _Exported(msgspec.Struct):
    name: str
    seed: int | None = None
    rating: float | None = None


def read_entrants(content: bytes) -> list[NewEntrant]:
    """Everyone in the list, in its order, or a Refusal that names the first row at fault.

    If the list gives no seeds, each entrant's is their position in it.
    """
    rows, columns = _table(_rows(content))
    if len(rows) > MAX_ENTRANTS:
        raise too_many(rows[MAX_ENTRANTS])
    return list(_entrants(rows, columns))


def _rows(content: bytes) -> list[Row]:
    if len(content) > MAX_BYTES:
        raise unreadable("The file is over 2 MB. Keep only the names, seeds and ratings.")
    if content.startswith(_ZIP):
        return workbook_rows(content)
    if content.startswith(_OLD_EXCEL):
        raise unreadable(
            "This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV."
        )
    text = decoded(content)
    if _OTHER_DOCUMENT.match(text):
        raise unreadable("This kind of document cannot be read. Paste the names, or use CSV.")
    return _json_rows(text) if re.match(r'\s*\[\s*\{\s*"', text) else text_rows(text)


def _json_rows(text: str) -> list[Row]:
    try:
        entrants = msgspec.json.decode(text, type=list[_Exported])
    except (msgspec.DecodeError, RecursionError) as error:
        raise unreadable(f"The JSON is not a list of entrants: {error!s:.200}.") from None
    records = [
        [guarded(each.name), str(each.seed), "" if each.rating is None else f"{each.rating:.9f}"]
        for each in entrants
    ]
    return tidy_rows(enumerate([["name", "seed", "rating"], *records]))


def _table(rows: list[Row]) -> tuple[list[Row], Columns]:
    """The rows that are entrants, and where their fields are."""
    header = find_header(rows)
    if header:
        at = rows.index(header.row)
        check_heading(rows[:at], header.row)
        rows = [row for row in rows[at:] if not same_headings(row, header)]
    else:
        rows = without_titles(rows)
    if len(rows) > 1 and len(rows[-1].filled) > 1 and _TOTAL.fullmatch(rows[-1].filled[0]):
        rows = rows[:-1]
    if not rows:
        raise unreadable("The list has no names in it. Put one on each line.")
    if header is None:
        return rows, guess_columns(rows)
    if len(header.row.cells) > 1:
        _check_widths(rows, header.row.width)
    name = header.columns.name or (name_column(rows, header.details),)
    return rows, header.columns._replace(name=name)


def _check_widths(rows: list[Row], width: int) -> None:
    """An unquoted comma in a name would otherwise cut it short and shift the cells after it."""
    for row in rows:
        if len(row.cells) > width:
            raise row.fault(
                f"it has {len(row.cells)} cells and the header has {width}. "
                "If a name has a comma in it, put the name in double quotes."
            )


def _entrants(rows: list[Row], columns: Columns) -> Iterator[NewEntrant]:
    seeded = not all(is_nothing(row.cell(columns.seed)) for row in rows)
    decimal = decimal_mark(row.cell(columns.rating) for row in rows)
    row_of_name: dict[str, int] = {}
    row_of_seed: dict[int, int] = {}
    for position, row in enumerate(rows, 1):
        name = _name(row, columns.name)
        key = likeness(name)
        if key in row_of_name:
            raise row.fault(
                f"{quoted(name)} is a duplicate of row {row_of_name[key]}. "
                "Remove one, or tell them apart with an initial."
            )
        row_of_name[key] = row.number
        seed = _seed(row, columns.seed) if seeded else position
        if seed in row_of_seed:
            raise row.fault(
                f"seed {seed} is a duplicate of row {row_of_seed[seed]}. Change or clear one."
            )
        if seed is not None:
            row_of_seed[seed] = row.number
        yield NewEntrant(name, seed, _rating(row, columns.rating, decimal))


def _name(row: Row, columns: tuple[int, ...]) -> str:
    text = " ".join(_plain(row.cell(column)) for column in columns).strip()
    if not text:
        raise row.fault("the name is missing. Fill it in, or delete the row.")
    if _FORMULA_ERROR.fullmatch(text):
        raise row.fault(f"{quoted(text)} is a formula's error. Type the name in its place.")
    if "\ufffd" in text or re.search(r"(?<!\S)\?{2,}(?!\S)", text):
        raise row.fault(
            f"{quoted(text)} lost letters when the file was saved. "
            'Save the original as "CSV UTF-8" or .xlsx.'
        )
    if text.startswith('"') and text.count('"') == 1:
        raise row.fault(f"{quoted(text)} opens a quote and never closes it. Remove the quote.")
    try:
        return clean_name(text)
    except Refusal as refusal:
        raise row.fault(f"{quoted(text)} cannot be used. {refusal}") from None


def _plain(cell: str) -> str:
    """Without either of the ways of telling a spreadsheet that a cell is text."""
    formula = _TEXT_FORMULA.fullmatch(cell)
    return formula[1] if formula else unguarded(cell[:1000])


def _seed(row: Row, column: int | None) -> int | None:
    cell = _plain(row.cell(column))
    if is_nothing(cell):
        return None
    seed = number(cell, decimal_mark([cell]))
    if seed is None or not seed.is_integer() or not 1 <= seed <= _HIGHEST:
        raise row.fault(f"the seed {quoted(cell)} is not a whole number from 1 to {_HIGHEST:,}.")
    return int(seed)


def _rating(row: Row, column: int | None, decimal: str | None) -> float | None:
    cell = _plain(row.cell(column))
    if is_nothing(cell):
        return None
    rating = number(cell, decimal)
    if rating is None or abs(rating) > _HIGHEST:
        raise row.fault(f"the rating {quoted(cell)} is not a number like 1500 or 1500.5.")
    return rating
