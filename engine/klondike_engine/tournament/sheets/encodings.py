"""The text of a file that does not say how it is encoded."""

import codecs
import re

from klondike_engine.tournament.sheets.rows import MAX_RECORDS, Row, too_many, unreadable

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WAY_OUT = 'Save the list as "CSV UTF-8" or .xlsx, or paste the names.'
_BINARY = re.compile(r"[\x01-\x06\x0e-\x19]")
# Padding, the marks of files that were joined, and a terminal's colours.
_LITTER = re.compile(r"[\0\x1a\ufeff]+|\x1b\[[\d;]{0,20}m")
_CAPITAL = "[À-ÖØ-ÞŠŒŽŸ]"
_SYMBOL = "[ƒ†‡ˆ‰‹›˜¡-¦¨¬¯±³µ¶¸¹¼-¿×÷‚„]"  # noqa: RUF001
# Nearly any bytes are valid Windows-1252. These are what other code pages look like through it:
# whole words of accented letters, an accented capital after a small letter, a symbol in a word.
_GARBLED = re.compile(
    rf"[\x81-\x9f\xa1-\xff]{{4}}|\b[À-ÿ]{{3}}\b|[a-z]{_CAPITAL}|\w{_SYMBOL}|{_SYMBOL}\w|\ufffd"
)


def decoded(content: bytes) -> str:
    """The text, with its lines ending in ``\\n``."""
    wide = _wide_encoding(content)
    try:
        text = content.decode(wide or "utf-8")
    except UnicodeDecodeError:
        if wide:
            raise unreadable(f"The file is cut short or damaged. {_WAY_OUT}") from None
        text = _line_by_line(content)
    text = _LITTER.sub("", text)
    if _BINARY.search(text):
        raise _not_text()
    return re.sub(r"\r*\n|\r|[\x85\u2028\u2029]", "\n", re.sub(r"\r{3,}", "\r", text))


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each line end and Latin letter.
    zeros = {"utf-16-le": content[1::2].count(0), "utf-16-be": content[0::2].count(0)}
    encoding = max(zeros, key=zeros.__getitem__)
    lopsided = zeros[encoding] > 2 * min(zeros.values()) + 1
    line_ends = content.decode(encoding, "ignore").count("\n") if lopsided else 0
    mostly_latin = 3 * zeros[encoding] > len(content)
    return encoding if lopsided and (mostly_latin or 2 * line_ends > content.count(b"\n")) else None


def _line_by_line(content: bytes) -> str:
    """A list put together from two files may be UTF-8 in some lines only."""
    if _BINARY.search(content.decode("latin-1")):
        raise _not_text()
    lines = []
    legacy = 0
    for number, line in enumerate(content.splitlines(), 1):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            if (legacy := legacy + 1) > MAX_RECORDS:
                raise too_many(Row(number, [])) from None
            lines.append(line.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))
            if _GARBLED.search(lines[-1]):
                raise unreadable(
                    f"Row {number}: the text is not UTF-8, UTF-16 or Windows-1252. {_WAY_OUT}"
                ) from None
    return "\n".join(lines)


def _not_text() -> Exception:
    return unreadable(f"The file is neither text nor an .xlsx workbook. {_WAY_OUT}")
