"""Pasted text and CSV as rows, whatever parts the cells.

The ``csv`` module is not used: it lets one stray quote swallow the rows below it, and drops the
quotes from a name like ``"Ace" North``.
"""

import re
from collections.abc import Iterator

from klondike_engine.tournament.sheets.headers import find_header
from klondike_engine.tournament.sheets.numbers import is_number
from klondike_engine.tournament.sheets.rows import MAX_COLUMNS, Row, tidy_rows

_DELIMITERS = "\t;,|"
_WHOLE_LINES = "\n"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:\d{1,4}[.):]|[-*•]) (?=.)")
_SAMPLE_LINES = 500
_MAX_CELLS = 250_000


def text_rows(text: str) -> list[Row]:
    if declared := _DECLARED.match(text):
        return _split(text[declared.end() :], declared[1])
    sample = "\n".join(text.lstrip("\n").split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES])
    readings = {mark: _split(sample, mark) for mark in _DELIMITERS if mark in sample}
    headers = {
        mark: header
        for mark, rows in readings.items()
        if (header := find_header(rows)) and len(header.row.cells) > 1
    }
    if headers:
        return _split(text, max(headers, key=lambda mark: headers[mark].strength))
    for mark, rows in sorted(readings.items(), key=lambda reading: -len(_wide(reading[1]))):
        if len(rows) == 1 and len(rows[0].filled) > 2 and not any(map(_is_detail, rows[0].cells)):
            return [Row(rows[0].number, [name]) for name in _names_on_one_line(text, mark)]
        if _is_table(sample, mark, rows):
            return _split(text, mark)
    return _names_by_line(text)


def _wide(rows: list[Row]) -> list[Row]:
    return [row for row in rows if len(row.cells) > 1]


def _is_table(text: str, delimiter: str, rows: list[Row]) -> bool:
    """Whether the delimiter parts cells, and is not just part of names like "North, Jr."."""
    wide = _wide(rows)
    if not wide:
        return False
    if delimiter == "\t":
        return any(len(row.filled) > 1 for row in wide)
    if (header := find_header(rows)) and len(header.row.cells) == 1:
        wide = [row for row in wide if row.number > header.row.number]
        return bool(wide) and all(any(map(_is_detail, row.cells[1:])) for row in wide)
    # People put a space after a comma, and spreadsheets do not.
    by_machine = re.search(rf"{re.escape(delimiter)}(?![ \n]|$)", text) is not None
    detailed = sum(any(map(_is_detail, row.cells)) for row in wide)
    if 2 * detailed >= len(rows) or (by_machine and detailed == len(wide)):
        return True
    nearly_all = len(wide) >= max(len(rows) - 2, len(rows) // 2 + 1)
    return nearly_all and (by_machine or delimiter == ";")


def _is_detail(cell: str) -> bool:
    return is_number(cell) or "@" in cell[1:]


def _names_on_one_line(text: str, delimiter: str) -> list[str]:
    # Read as a column, since a row is cut off at MAX_COLUMNS.
    cells = (cell[1] or cell[0] for cell in _cell_pattern(delimiter).finditer(text))
    return [row.cells[0] for row in tidy_rows((1, [cell]) for cell in cells if cell)]


def _names_by_line(text: str) -> list[Row]:
    lines = (line.strip("\t;, ") for line in text.split("\n"))
    rows = _split("\n".join(lines), _WHOLE_LINES)
    # The first row may be a title or a header, which has no number or bullet.
    if len(rows) > 1 and all(_LIST_MARK.match(row.cells[0]) for row in rows[len(rows) > 2 :]):
        marks = (_LIST_MARK.match(row.cells[0]) for row in rows)
        return [
            Row(row.number, [row.cells[0][mark.end() if mark else 0 :]])
            for row, mark in zip(rows, marks, strict=True)
        ]
    return rows


def _split(text: str, delimiter: str) -> list[Row]:
    return tidy_rows(_records(text, delimiter))


def _cell_pattern(delimiter: str) -> re.Pattern[str]:
    ends = re.escape(delimiter) + r"\n"
    # Atomic groups, here and below: before Python 3.11.5, a possessive repeat of a group misreads.
    return re.compile(rf'[ \xa0]*+"((?>(?:[^"]|"")*))"[ \xa0]*+(?![^{ends}])|[^{ends}]*')


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    pattern = _cell_pattern(delimiter)
    blank = rf"[^\S\n]|{re.escape(delimiter.strip() or ' ')}"
    blank_lines = re.compile(rf"(?>(?:(?>(?:{blank})*)\n)*)")
    number = at = 0
    cells_left = _MAX_CELLS
    while at < len(text):
        blanks = blank_lines.match(text, at)
        assert blanks
        number += blanks[0].count("\n") + 1
        at = blanks.end()
        cells: list[str] = []
        while cell := pattern.match(text, at):
            if (cells_left := cells_left - 1) < 0:
                raise Row(number, []).fault("there are too many cells. Delete the unused columns.")
            if len(cells) < MAX_COLUMNS:
                cells.append(cell[0] if cell[1] is None else cell[1].replace('""', '"'))
            at = cell.end() + 1
            if text[at - 1 : at] in ("\n", ""):
                break
        yield number, cells
