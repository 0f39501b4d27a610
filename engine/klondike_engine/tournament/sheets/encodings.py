"""The text of a file that does not say how it is encoded."""

import codecs
import re

from klondike_engine.tournament.sheets.rows import unreadable

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WAY_OUT = 'Save the list as "CSV UTF-8" or .xlsx, or paste the names.'
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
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
    text = text.rstrip("\0\x1a").replace("\ufeff", "")
    if _BINARY.search(text):
        raise _not_text()
    return re.sub(r"\r*\n|\r|[\x85\u2028\u2029]", "\n", re.sub(r"\r{3,}", "\r", text))


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each space, comma and line end.
    content = content.rstrip(b"\0")
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if even == odd:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _line_by_line(content: bytes) -> str:
    """A list put together from two files may be UTF-8 in some lines only."""
    if _BINARY.search(content.rstrip(b"\0").decode("latin-1")):
        raise _not_text()
    lines = []
    for number, line in enumerate(content.splitlines(), 1):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))
            if _GARBLED.search(lines[-1]):
                raise unreadable(
                    f"Row {number}: the text is not UTF-8, UTF-16 or Windows-1252. {_WAY_OUT}"
                ) from None
    return "\n".join(lines)


def _not_text() -> Exception:
    return unreadable(f"The file is neither text nor an .xlsx workbook. {_WAY_OUT}")
