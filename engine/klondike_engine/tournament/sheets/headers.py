"""Finding the row that names the columns."""

import re
import unicodedata
from typing import NamedTuple

from klondike_engine.tournament.sheets.numbers import is_number
from klondike_engine.tournament.sheets.rows import Row


class Columns(NamedTuple):
    name: tuple[int, ...]
    """One column, or a first name's and a last name's."""
    seed: int | None = None
    rating: int | None = None


class Header(NamedTuple):
    row: Row
    columns: Columns
    """``name`` is empty if no heading says where the names are."""
    details: set[int]
    """The columns that are known to hold something other than names."""
    strength: tuple[int, int]


def _key(heading: str) -> str:
    """Without case, accents, spaces, punctuation or a remark in brackets."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", heading[:80]).casefold())
    return "".join(filter(str.isalnum, plain))


def _ranked(headings: str) -> dict[str, int]:
    return {_key(heading): rank for rank, heading in enumerate(headings.split())}


# Where a sheet has several headings of a kind, the earliest here is taken.
_NAME = _ranked(
    "display-name player-name entrant-name participant-name full-name name names your-name "
    "nom nombre nome naam navn namn nazwa имя фио όνομα 名前 氏名 姓名 名字 이름 الاسم שם नाम "
    "player entrant participant competitor contestant attendee players entrants participants "
    "spieler teilnehmer joueur jugador giocatore jogador speler игрок участник "
    "nickname username gamertag team-name"
)
_FIRST = _ranked("first-name given-name forename first vorname prénom voornaam nombre nome имя")
_LAST = _ranked(
    "last-name family-name surname last nachname nom-de-famille nom achternaam apellido apellidos "
    "cognome sobrenome фамилия"
)
_SEED = _ranked("seed seeds seeding seed-no seed-number setzplatz setzung tête-de-série посев")
_RANK = _ranked("rank ranking")
_RATING = _ranked("rating ratings elo glicko rtg wertung рейтинг")
_DETAIL = _ranked("email e-mail-address club team country phone notes timestamp")
_MENTIONS_NAME = re.compile(r"\bname\b", re.IGNORECASE)
_ROWS_SEARCHED = 12
# Further down a plain list, "Player" is somebody's name.
_ROWS_SEARCHED_IN_A_LIST = 5


def find_header(rows: list[Row]) -> Header | None:
    """The most convincing one, since a title like "Players" may stand above it."""
    headers = [
        header
        for index, row in enumerate(rows[:_ROWS_SEARCHED])
        if (len(row.filled) > 1 or index < _ROWS_SEARCHED_IN_A_LIST) and (header := _header(row))
    ]
    return max(headers, key=lambda header: header.strength, default=None)


def same_headings(row: Row, header: Header) -> bool:
    return list(map(_key, row.cells)) == list(map(_key, header.row.cells))


def _header(row: Row) -> Header | None:
    keys = list(map(_key, row.cells))

    def column(headings: dict[str, int]) -> int | None:
        found = [(headings[key], index) for index, key in enumerate(keys) if key in headings]
        return min(found)[1] if found else None

    name, first, last = column(_NAME), column(_FIRST), column(_LAST)
    seed, rating = column(_SEED), column(_RATING)
    known = len({name, first, last, seed, rating, column(_RANK), column(_DETAIL)} - {None})
    if known < 2 and any(map(is_number, row.cells)):
        return None
    names: tuple[int, ...] = ()
    if first is not None and last is not None and _is_part(name, first, last, keys):
        names = (first, last)
    elif name is not None and last is not None and keys[name] == "name":
        names = (name, last)
    elif name is not None:
        names = (name,)
    elif len(row.filled) > 1:
        mentions = [at for at, cell in enumerate(row.cells) if _MENTIONS_NAME.search(cell[:200])]
        names = tuple(at for at in (first, last, *mentions) if at is not None)[:1]
        if not names and seed is None and rating is None and known < 2:
            return None
    elif keys[-1] in ("seed", "rating"):
        pass
    elif "name" in keys[-1] and (first is not None or last is not None):
        names = (len(keys) - 1,)
    else:
        return None
    if seed is None and rating is None:
        seed = column(_RANK)
    certainty = -_NAME[keys[name]] if name is not None else -len(_NAME)
    details = {at for at, key in enumerate(keys) if key in _DETAIL or at in (seed, rating)}
    return Header(row, Columns(names, seed, rating), details, (known, certainty))


def _is_part(name: int | None, first: int, last: int, keys: list[str]) -> bool:
    """Whether first and last names are a better guide than the other column of names, if any."""
    return name in (None, first, last) or _NAME[keys[name or 0]] >= _NAME["nickname"]
