"""How a player is shown to others."""

import unicodedata

from msgspec import Struct

from klondike_engine.race.refusal import Refusal

MAX_NAME = 40
# Persian, the Indic scripts and emoji are spelt with these two format characters.
_JOINERS = "\u200c\u200d"
# Letters and symbols by category that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


class Profile(Struct, frozen=True):
    name: str
    bot: bool = False


def clean_name(name: str) -> str:
    """The name on one line, without control or direction characters."""
    kept = "".join(
        " " if char.isspace() or char in _BLANKS else char
        for char in name
        if char.isspace()
        or char in _JOINERS
        or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    cleaned = " ".join(unicodedata.normalize("NFC", kept).split()).strip(_JOINERS + " ")
    if not cleaned:
        raise Refusal("bad_name", "A name needs at least one visible character.")
    if len(cleaned) > MAX_NAME:
        raise Refusal("bad_name", f"A name has at most {MAX_NAME} characters.")
    return cleaned
