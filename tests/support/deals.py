"""The sample of reference deals."""

import json
from pathlib import Path

from klondike_engine import Deal, Rules

SAMPLE = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "fixtures" / "deals.jsonl").read_text().splitlines()
]
SOLVED = [deal for deal in SAMPLE if "solution" in deal]
QUICK_WIN = min(
    (deal for deal in SOLVED if (deal["draw"], deal["passes"]) == (1, None)),
    key=lambda deal: len(deal["solution"]),
)
"""Draw 1, no pass limit, and no card on the waste at the start."""


def deal_of(reference, seed=None):
    return Deal(reference["tableau"], reference["stock"], seed)


def rules_of(reference):
    return Rules(draw=reference["draw"], passes=reference["passes"])


def race_on(reference, **settings):
    """The body of ``POST /api/races`` for a race that the reference's solution wins."""
    return {
        "rules": {"draw": reference["draw"], "passes": reference["passes"], "open_waste": False},
        "deal": {"tableau": reference["tableau"], "stock": reference["stock"]},
        "countdown": 0,
        **settings,
    }
