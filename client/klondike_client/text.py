"""Text for a terminal, where names and files are other people's and must stay text."""

from unicodedata import category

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
