"""The short cut past the library's parser reads and writes what the library would."""

import asyncio
import json
from random import Random
from socket import IPPROTO_TCP, TCP_NODELAY

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from klondike_engine.protocol.codec import JSON, MSGPACK
from klondike_server.websocket.link import (
    BROADCASTS_A_TURN,
    Outbox,
    framer,
    least_size,
    short_size,
)
from tests.support.wire import started

SIZES = 0, 1, 125, 126, 65535, 65536


def masked(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def ping(number, padding=0):
    return json.dumps({"type": "ping", "sent": number, "pad": "x" * padding}).encode()


@pytest.mark.parametrize("size", SIZES)
def test_frames_are_made_and_measured_as_the_library_makes_them(size):
    data = Random(size).randbytes(size)
    for encoding, opcode in (JSON, Opcode.TEXT), (MSGPACK, Opcode.BINARY):
        unmasked = Frame(opcode, data).serialize(mask=False)
        assert framer(encoding._replace(encode=bytes))(data) == unmasked
        sent = masked(data, opcode)
        assert least_size(Frame(opcode, data)) == len(sent)
        assert short_size(b"..." + sent + b"...", 3) == (size if size < 126 else -1)
        for other in sent[:-1], unmasked + bytes(4), masked(data, opcode, fin=False):
            assert short_size(other, 0) == -1


async def test_messages_arrive_whole_wherever_the_reads_cut_them(site):
    wire = await site.open("json")
    (link,) = (each for each in site.server.server_state.connections if hasattr(each, "share"))
    random, stream = Random(4), b""
    for number in range(200):
        message = ping(number, random.choice([0, 0, 0, 200]))
        if random.random() < 0.2:
            stream += masked(message[:9], fin=False) + masked(b"", Opcode.PONG)
            stream += masked(message[9:], Opcode.CONT)
        else:
            stream += masked(message)
    while stream:
        cut = random.choice([1, 2, 5, 45, 46, 47, 300])
        link.data_received(bytearray(stream[:cut]))  # As on Windows.
        stream = stream[cut:]
    assert [(await wire.until("pong"))["sent"] for _ in range(200)] == list(range(200))


async def test_what_looks_like_a_frame_inside_another_is_not_read_as_one(site):
    wire = await site.open("json")
    (link,) = (each for each in site.server.server_state.connections if hasattr(each, "share"))
    inner = masked(ping(1))
    link.data_received(bytes([0x80 | Opcode.BINARY, 0x80 | len(inner), 0, 0, 0, 0]))
    link.data_received(inner)
    assert (await wire.until("pong", "error"))["type"] == "error"


async def test_a_whole_message_in_the_middle_of_a_fragmented_one_is_refused(site):
    wire = await site.open("json")
    (link,) = (each for each in site.server.server_state.connections if hasattr(each, "share"))
    link.data_received(masked(b"", fin=False))
    link.data_received(masked(ping(1)))
    with pytest.raises(ConnectionClosed) as closed:
        await wire.until("pong")
    assert closed.value.rcvd.code == 1002


@pytest.mark.parametrize("reads", [1, 4])
async def test_a_move_overtakes_nothing_however_it_is_read(site, reads):
    race, north = await started(site)
    await north.socket.close()
    before = set(site.server.server_state.connections)
    wire = await site.open("json")
    await wire.send("hello", token=north.guest["token"])
    await wire.send("join", race=race)
    await wire.until("board")
    (link,) = site.server.server_state.connections - before
    moves = [{"type": "move", "seq": seq, "move": "D"} for seq in (1, 2, 3)]
    requests = [*moves[:2], {"type": "stop"}, moves[2]]
    frames = [masked(json.dumps(request | {"race": race}).encode()) for request in requests]
    for data in frames if reads > 1 else [b"".join(frames)]:
        link.data_received(data)
    answers = [await wire.until("ack", "reject") for _ in moves]
    assert [(each["seq"], each["type"]) for each in answers] == [
        (1, "ack"),
        (2, "ack"),
        (3, "reject"),
    ]


async def test_an_answer_does_not_wait_for_a_large_broadcast():
    class Sender(int):
        def flush(self):
            flushed.append(self)

    outbox, flushed, crowd = Outbox(), [], 10 * BROADCASTS_A_TURN
    for number in range(crowd):
        outbox.broadcast(Sender(number))
    await asyncio.sleep(0)
    outbox.answer(Sender(-1))
    while len(flushed) <= crowd:
        await asyncio.sleep(0)
    assert flushed.index(-1) == BROADCASTS_A_TURN
    assert sorted(flushed) == list(range(-1, crowd))


async def test_a_small_frame_does_not_wait_for_the_one_before_it_to_be_acknowledged(site):
    await site.connect()
    [link] = site.server.server_state.connections
    assert link.transport.get_extra_info("socket").getsockopt(IPPROTO_TCP, TCP_NODELAY)
