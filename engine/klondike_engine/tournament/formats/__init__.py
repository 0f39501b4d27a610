"""The formats, each a module that is a ``Format``. docs/formats.md gives their rules.

``knockout`` and ``points`` hold what they share. They know nothing of clocks, races or entrants.
"""

from collections.abc import Mapping

from klondike_engine.tournament.formats import arena, double, duplicate, round_robin, single, swiss
from klondike_engine.tournament.settings import FormatName
from klondike_engine.tournament.stage import Format

FORMATS: Mapping[FormatName, Format] = {
    "single": single,
    "double": double,
    "round-robin": round_robin,
    "swiss": swiss,
    "duplicate": duplicate,
    "arena": arena,
}
