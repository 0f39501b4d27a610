"""How a player is shown to others."""

import unicodedata
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from klondike_engine.race.refusal import Refusal

MAX_NAME = 40
# Persian, the Indic scripts and emoji are spelt with these two format characters.
_JOINERS = "\u200c\u200d"
# Letters and symbols by category that draw nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


class Profile(Struct, frozen=True):
    name: str
    bot: bool = False
    tournament: str | None = None
    """An entrant is a player of their own, so that an organiser who renames one, or issues their
    link, has no hold on anyone's lasting identity."""

    def check_may_play_in(self, tournament: str | None) -> None:
        """None stands for anything outside tournaments."""
        if self.tournament not in (None, tournament):
            raise Refusal("in_tournament", "An entrant's token is for their tournament alone.")


def clean_name(name: str) -> str:
    return clean_text(name, "A name", MAX_NAME)


def likeness(name: str) -> str:
    """Equal for names that a reader would take for the same."""
    return unicodedata.normalize("NFKC", name).casefold()


def told_apart(profiles: Mapping[str, Profile]) -> dict[str, Profile]:
    """Where names are alike, each gets a tag from its player's id."""
    counts = Counter(likeness(profile.name) for profile in profiles.values())
    return {
        player: replace(profile, name=f"{profile.name} #{player[-4:]}")
        if counts[likeness(profile.name)] > 1
        else profile
        for player, profile in profiles.items()
    }


def clean_text(text: str, what: str, longest: int) -> str:
    """The text on one line, without control or direction characters."""
    too_long = Refusal("bad_name", f"{what} has at most {longest} characters.")
    # Before it is normalised, which takes seconds for a long run of accents.
    if len(text) > 10 * longest:
        raise too_long
    kept = "".join(
        " " if char.isspace() or char in _BLANKS else char
        for char in text
        if char.isspace()
        or char in _JOINERS
        or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    cleaned = " ".join(unicodedata.normalize("NFC", kept).split()).strip(_JOINERS + " ")
    if not cleaned:
        raise Refusal("bad_name", f"{what} needs at least one visible character.")
    if len(cleaned) > longest:
        raise too_long
    return cleaned
