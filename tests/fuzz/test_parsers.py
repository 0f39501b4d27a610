"""Spoiled input is read or refused, and never makes a parser fail. ``run.py`` looks for longer."""

import copy
import json
import tracemalloc
from unittest.mock import patch

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike_engine.race.profile import clean_name
from klondike_engine.race.refusal import Refusal
from tests.fuzz import targets
from tests.fuzz.targets import MESSAGES, SEEDS
from tests.support.replays import duel

EDGES = [0, -1, 2**31, 2**53 + 1, 2**64 - 1, -(2**63), 1e308, float("inf"), float("nan"), 0.5]
EDGES += ["", " ", "\0", "\x1b[2J", "é" * 300, "AS", "pysol:0", "pysol:1", "layout", "won", "D"]
VALUES = st.recursive(
    st.sampled_from([None, True, False, *EDGES]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)
SCRAPS = st.binary(max_size=4) | st.sampled_from(
    [b"\n", b",", b";", b"\t", b'"', b"[", b"{", b" ", b"=", b"\xef\xbb\xbf", b"1e999", b"\\ud800"]
)

each_target = pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)


@st.composite
def with_one_value_changed(draw, documents):
    document = place = copy.deepcopy(draw(st.sampled_from(documents)))
    while True:
        key = draw(st.sampled_from(list(place if isinstance(place, dict) else range(len(place)))))
        if not (isinstance(place[key], dict | list) and place[key] and draw(st.integers(0, 5))):
            place[key] = draw(VALUES)
            return document
        place = place[key]


@each_target
def test_every_seed_is_accepted_and_rubbish_is_not(target):
    assert all(map(target, SEEDS[target]))
    assert not all(target(bytes([first]) + b"\0\xc1\xff") for first in range(4))


@each_target
@settings(max_examples=25)
@given(data=st.data())
def test_spoiled_bytes_are_read_or_refused(target, data):
    content = bytearray(data.draw(st.sampled_from(SEEDS[target])))
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.integers(0, 4))] = data.draw(SCRAPS)
    target(bytes(content))


@settings(max_examples=100)
@given(with_one_value_changed(MESSAGES))
def test_a_message_with_any_value_anywhere_is_read_or_refused(message):
    targets.msgpack_message(msgpack.packb(message))
    targets.json_message(json.dumps(message).encode())


@settings(max_examples=60)
@given(with_one_value_changed([duel()]))
def test_a_replay_with_any_value_anywhere_is_verified_or_refused(document):
    targets.replay(json.dumps(document).encode())


@pytest.mark.parametrize("announcement", [b"\xdc\xf0\x00", b"\x81\xa1a\xdc\xf0\x00"])
def test_a_frame_that_announces_long_lists_is_given_no_room_for_them(announcement):
    content = (announcement * 400).ljust(64_000, b"\xc0")
    tracemalloc.start()
    try:
        assert not targets.msgpack_message(content)
        assert tracemalloc.get_traced_memory()[1] < 2**21
    finally:
        tracemalloc.stop()


def test_a_long_run_of_accents_is_refused_before_it_is_normalised():
    # Putting accents in order takes time by the square of their number.
    with patch("unicodedata.normalize", None), pytest.raises(Refusal, match="at most 40"):
        clean_name("a" + "\u0301" * 500 + "\u0316" * 500)
