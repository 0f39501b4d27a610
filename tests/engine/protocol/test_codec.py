import pytest

from klondike_engine.protocol import requests, updates
from klondike_engine.protocol.codec import ENCODINGS, JSON, by_tag, decode_request, decode_update
from tests.support.processes import ROOT


@pytest.mark.parametrize("encoding", ENCODINGS.values(), ids=ENCODINGS)
def test_messages_survive_both_encodings(encoding):
    move, ack = requests.PlayMove("race", 3, "7H>T3"), updates.Ack("race", 3, ("AS",))
    assert decode_request(encoding.encode(move), encoding) == move
    assert decode_update(encoding.encode(ack), encoding) == ack
    assert encoding.parse(encoding.encode(ack)) == {
        "type": "ack",
        "race": "race",
        "seq": 3,
        "shown": ["AS"],
    }


def test_a_client_ignores_messages_and_fields_it_does_not_know():
    assert decode_update('{"type": "fireworks"}', JSON) is None
    assert decode_update('{"type": "pong", "sent": 1, "now": 2, "x": 3}', JSON) == updates.Pong(
        1, 2
    )


def test_every_message_is_in_the_docs():
    docs = (ROOT / "docs" / "protocol.md").read_text()
    types = by_tag(requests.Request) | by_tag(updates.Update)
    assert [name for name in types if f"`{name} {{" not in docs] == []
