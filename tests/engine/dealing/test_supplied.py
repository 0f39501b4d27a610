"""pysol_layouts.jsonl holds Klondike layouts as PySolFC (pysolfc.sourceforge.io) deals them."""

import json
from pathlib import Path

import pytest

from klondike_engine import Deal
from klondike_engine.dealing import supplied_deal

FIXTURE = Path(__file__).parents[2] / "fixtures" / "pysol_layouts.jsonl"
PYSOL = [json.loads(line) for line in FIXTURE.read_text().splitlines()]
LAYOUT = {"tableau": PYSOL[0]["tableau"], "stock": PYSOL[0]["stock"]}
SEED, FRESH = "c0ffee00" * 8, "5" * 64


@pytest.mark.parametrize("game", PYSOL, ids=lambda game: game["game_number"])
def test_a_pysol_number_gives_the_layout_that_pysolfc_deals(game):
    name = f"pysol:{game['game_number']}"
    assert supplied_deal(name, FRESH) == (Deal(game["tableau"], game["stock"], FRESH), name)


def test_a_pysol_number_has_one_origin_however_it_is_typed():
    assert supplied_deal(" PySol: 0024\n", FRESH) == supplied_deal("pysol:24", FRESH)


@pytest.mark.parametrize("spec", [SEED, f"seed:{SEED}", f" Seed: {SEED.upper()}\r\n"])
def test_a_seed_gives_its_own_shuffle(spec):
    assert supplied_deal(spec, FRESH) == (Deal.from_seed(SEED), "shuffle-1")


def test_a_layout_takes_the_fresh_seed_and_may_be_typed_loosely():
    expected = Deal(**LAYOUT, seed=FRESH), "layout"
    assert supplied_deal(LAYOUT | {"seed": SEED}, FRESH) == expected
    loose = [f" {card.replace('T', '10').lower()}" for card in LAYOUT["stock"]]
    assert supplied_deal(LAYOUT | {"stock": loose}, FRESH) == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("", "does not name a deal"),
        ("24", "like pysol:24"),
        (SEED[:-1], "64 hex digits"),
        ("seed:banana", "64 hex digits"),
        ("pysol:0", "1 or more"),
        ("pysol:-3", "like pysol:24"),
        ("pysol:\N{SUPERSCRIPT TWO}", "like pysol:24"),
        ("pysol:" + "9" * 5000, "at most 20 digits"),
        (24, 'a "tableau" and a "stock"'),
        ({"tableau": []}, 'a "tableau" and a "stock"'),
        (LAYOUT | {"tableau": 7}, "list of seven columns"),
        (LAYOUT | {"tableau": [None] * 7}, "column 1 must be a list of cards"),
        (LAYOUT | {"stock": [["AS"]] * 24}, "is not a card"),
        (LAYOUT | {"stock": LAYOUT["stock"][1:]}, "must hold 24 cards, not 23"),
        (LAYOUT | {"stock": ["QH", *LAYOUT["stock"][1:]]}, "QH is dealt more than once"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_deal_is_refused_with_the_reason(spec, message):
    with pytest.raises(ValueError, match=message):
        supplied_deal(spec, FRESH)
