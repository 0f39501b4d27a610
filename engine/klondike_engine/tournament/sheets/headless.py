"""Telling the columns of a list by what is in them, when no header does."""

import re
from collections.abc import Container

from klondike_engine.tournament.sheets.headers import Columns
from klondike_engine.tournament.sheets.numbers import decimal_mark, is_nothing, is_number, number
from klondike_engine.tournament.sheets.rows import Row, quoted

_TITLE = re.compile(
    r"\b(tournament|championships?|entrants|entries|participants|players|roster|sign-?ups?|list"
    r"|exported|generated)\b|:$|^# ",
    re.IGNORECASE,
)
_HINT_OF_TITLE = re.compile(
    r"\b(cup|open|league|night|club|klondike|solitaire|report|20\d\d)\b", re.IGNORECASE
)
_NO_NAME = re.compile(r"\S+@\S+\.\w+|[\d\s+()/:.,-]+|\d{4}-\d\d-\d\dT\S+")
_MOST_TITLES = 4
_HIGHEST_LIKELY_SEED = 128
_HIGHEST_LIKELY_RATING = 5000


def without_titles(rows: list[Row]) -> list[Row]:
    """A line is dropped only on good evidence, since it could be somebody's name."""
    titles = 0
    while titles < _MOST_TITLES and _is_title(rows[titles:]):
        titles += 1
    return rows[titles:]


def _is_title(rows: list[Row]) -> bool:
    """Whether the first of them is."""
    if len(rows) < 3 or len(rows[0].filled) > 1:
        return False
    text = rows[0].filled[0][:200]
    signs = [
        rows[1].number > rows[0].number + 1,
        bool(_HINT_OF_TITLE.search(text)),
        all(len(row.filled) > 1 for row in rows[1:]),
    ]
    return bool(_TITLE.search(text)) or sum(signs) > 1


def check_heading(above: list[Row], heading: Row) -> None:
    """In a plain list, "Player" below other lines may be a name, and so may they."""
    if not above or len(heading.filled) > 1 or "name" in heading.filled[0].casefold():
        return
    text = " ".join(above[0].filled)[:200]
    set_apart = heading.number > above[-1].number + 1
    if not (set_apart or text.count(" ") > 1 or _TITLE.search(text) or _HINT_OF_TITLE.search(text)):
        raise heading.fault(
            f"it is not clear whether {quoted(heading.filled[0])} is a name or a heading. "
            'Put the heading "Name" just above the first name.'
        )


def name_column(rows: list[Row], details: Container[int] = ()) -> int:
    """The first that is mostly words, and not numbers, dates or e-mail addresses."""
    width = max(len(row.cells) for row in rows)
    for at in range(width):
        worded = sum(_is_words(row.cell(at)) for row in rows)
        if at not in details and (width == 1 or 2 * worded >= len(rows)):
            return at
    raise rows[0].fault('no column holds names. Put the heading "Name" above the one that should.')


def guess_columns(rows: list[Row]) -> Columns:
    name = name_column(rows)
    split = [
        row
        for row in rows
        if " " not in row.cell(name) + row.cell(name + 1) and _is_words(row.cell(name + 1))
    ]
    if 2 * len(split) > len(rows):
        raise split[0].fault(
            f"it is not clear whether {quoted(split[0].cell(name + 1))} is part of the name. "
            'Add a header row such as "Name, Club" or "First name, Last name".'
        )
    seed = rating = None
    # Numbers after the names come first, as those before them may only count the rows.
    for at in (*range(name + 1, max(len(row.cells) for row in rows)), *range(name)):
        cells = _cells(rows, at)
        mark = decimal_mark(cells)
        values = [value for cell in cells if (value := number(cell, mark)) is not None]
        if not values or 2 * len(values) < len(cells):
            continue
        if all(v.is_integer() and v <= max(len(rows), _HIGHEST_LIKELY_SEED) for v in values):
            seed = at if seed is None else seed
        elif max(values) <= _HIGHEST_LIKELY_RATING:
            rating = at if rating is None else rating
    return Columns((name,), seed, rating)


def _cells(rows: list[Row], column: int) -> list[str]:
    return [row.cell(column) for row in rows if not is_nothing(row.cell(column))]


def _is_words(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and not _NO_NAME.fullmatch(cell[:100])
