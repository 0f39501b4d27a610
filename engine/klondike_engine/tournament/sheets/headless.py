"""Telling the columns of a list by what is in them, when no header does."""

import re

from klondike_engine.tournament.sheets.headers import Columns
from klondike_engine.tournament.sheets.numbers import decimal_mark, is_nothing, is_number, number
from klondike_engine.tournament.sheets.rows import Row, quoted

_TITLE = re.compile(
    r"\b(tournament|championships?|entrants|entries|participants|players|roster|sign-?ups?|list"
    r"|exported|generated)\b|:$|^# ",
    re.IGNORECASE,
)
_TITLE_IF_SET_APART = re.compile(
    r"\b(cup|open|league|night|club|klondike|solitaire|report|20\d\d)\b", re.IGNORECASE
)
_NO_NAME = re.compile(r"\S+@\S+\.\w+|[\d\s+()/:.,-]+|\d{4}-\d\d-\d\dT\S+")
_HIGHEST_LIKELY_SEED = 128
_HIGHEST_LIKELY_RATING = 5000


def without_titles(rows: list[Row]) -> list[Row]:
    """A line is dropped only on good evidence, since it could be somebody's name."""
    for index, row in enumerate(rows[:4]):
        below = rows[index + 1 :]
        if len(row.filled) > 1 or len(below) < 2:
            break
        set_apart = below[0].number > row.number + 1
        text = row.filled[0][:200]
        if (
            _TITLE.search(text)
            or (set_apart and _TITLE_IF_SET_APART.search(text))
            or ((set_apart or _TITLE_IF_SET_APART.search(text)) and _is_full_table(below))
        ):
            continue
        break
    else:
        index = len(rows[:4])
    return rows[index:]


def _is_full_table(rows: list[Row]) -> bool:
    return all(len(row.filled) > 1 for row in rows)


def name_column(rows: list[Row]) -> int:
    """The first that is mostly words, and not numbers, dates or e-mail addresses."""
    used = [at for at in range(max(len(row.cells) for row in rows)) if _cells(rows, at)]
    worded = (at for at in used if 2 * sum(map(_is_words, _cells(rows, at))) > len(rows) - 1)
    return next(worded, used[0])


def guess_columns(rows: list[Row]) -> Columns:
    name = name_column(rows)
    pairs = [(row.cell(name), row.cell(name + 1)) for row in rows]
    if all(" " not in left + right and _is_words(right) for left, right in pairs):
        raise rows[0].fault(
            f"it is not clear whether {quoted(pairs[0][1])} is part of the name. Add a header row "
            'such as "Name, Club" or "First name, Last name".'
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
