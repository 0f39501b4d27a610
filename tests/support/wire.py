"""A bare client of the protocol. It shares no code with the product, and hides nothing."""

import asyncio
import json
import re
from contextlib import asynccontextmanager

import httpx
import msgpack
from websockets.asyncio.client import connect

PATIENCE = 30


def cards_in(messages):
    return set(re.findall(r"\b[A2-9TJQK][CDHS]\b", json.dumps(messages)))


class Wire:
    """One WebSocket. ``heard`` keeps every message, and ``frames`` the bytes of each."""

    def __init__(self, socket, encoding):
        self.socket, self.encoding = socket, encoding
        self.heard, self.frames, self._unread = [], [], []
        self.player = None

    async def send(self, type, **fields):
        encode = msgpack.packb if self.encoding == "msgpack" else json.dumps
        await self.socket.send(encode({"type": type, **fields}))

    async def until(self, *types, where=lambda message: True, **fields):
        """The first message not yet returned that is of one of these types, with these fields."""

        def fits(message):
            wanted = message["type"] in types and all(
                message.get(k) == v for k, v in fields.items()
            )
            return wanted and where(message)

        try:
            async with asyncio.timeout(PATIENCE):
                while (found := next(filter(fits, self._unread), None)) is None:
                    await self._receive()
        except TimeoutError:
            raise AssertionError(f"no {types} {fields} among {self._unread[-8:]}") from None
        self._unread.remove(found)
        return found

    async def row(self, player, **fields):
        """The next progress row of this player with these fields."""

        def fitting(progress):
            rows = (row for row in progress["players"] if row["id"] == player)
            return next((row for row in rows if fields.items() <= row.items()), None)

        return fitting(await self.until("progress", where=fitting))

    async def settle(self):
        """Wait until everything sent so far is answered, and treat all that came as read."""
        await self.send("ping", sent=-1)
        await self.until("pong", sent=-1)
        self._unread.clear()

    async def refusal(self, type, **fields):
        await self.send(type, **fields)
        return (await self.until("error", "reject"))["code"]

    async def play(self, race, moves, first=1):
        """Send the moves ahead, and return their acks."""
        for seq, move in enumerate(moves, first):
            await self.send("move", race=race, seq=seq, move=move)
        answers = [await self.until("ack", "reject", race=race) for _ in moves]
        assert [(a["type"], a["seq"]) for a in answers] == [
            ("ack", seq) for seq in range(first, first + len(moves))
        ], answers
        return answers

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]

    async def _receive(self):
        frame = await self.socket.recv()
        assert isinstance(frame, bytes if self.encoding == "msgpack" else str)
        message = msgpack.unpackb(frame) if self.encoding == "msgpack" else json.loads(frame)
        self.frames.append(frame)
        self.heard.append(message)
        self._unread.append(message)


class Site:
    """One server, as its clients reach it."""

    def __init__(self, url):
        self.url = url
        # By default both ends drop an idle connection at 5 s, and a request can cross the close.
        limits = httpx.Limits(max_connections=100, max_keepalive_connections=20, keepalive_expiry=2)
        self.http = httpx.AsyncClient(
            base_url=url, timeout=PATIENCE, limits=limits, trust_env=False, verify=False
        )
        self._wires = []

    async def guest(self, name="North", **fields):
        response = await self.http.post("/api/players", json={"name": name, **fields})
        return response.raise_for_status().json()

    async def call(self, method, path, guest=None, **options):
        headers = {"Authorization": f"Bearer {guest['token']}"} if guest else {}
        return await self.http.request(method, path, headers=headers, **options)

    async def get(self, path, **params):
        return (await self.http.get(path, params=params)).raise_for_status().json()

    async def every(self, path):
        """The items on all the pages of a list."""
        page = await self.get(path, limit=50)
        items = page["items"]
        while page["next"]:
            page = await self.get(path, limit=50, after=page["next"])
            items += page["items"]
        return items

    async def create(self, guest, **settings):
        settings = {"deal": "random", "countdown": 0, **settings}
        response = await self.call("POST", "/api/races", guest, json=settings)
        assert response.status_code == 201, response.text
        return response.json()

    async def open(self, encoding="msgpack", **options):
        socket = await connect(
            f"{self.url.replace('http', 'ws', 1)}/ws",
            **{
                "subprotocols": [f"klondike.v1.{encoding}"],
                "proxy": None,
                "max_queue": None,
                "max_size": None,
                **options,
            },
        )
        self._wires.append(Wire(socket, encoding))
        return self._wires[-1]

    async def connect(self, guest=None, encoding="msgpack", **options):
        wire = await self.open(encoding, **options)
        await wire.send("hello", **({"token": guest["token"]} if guest else {}))
        wire.welcome = await wire.until("welcome")
        wire.guest, wire.player = guest, wire.welcome["player"]
        return wire

    async def join(self, race, guest=None, encoding="msgpack"):
        wire = await self.connect(guest or await self.guest(), encoding)
        await wire.send("join", race=race)
        wire.race = await wire.until("race", race=race)
        return wire

    async def watch(self, race, **fields):
        wire = await self.connect()
        await wire.send("watch", race=race, **fields)
        wire.race = await wire.until("race", race=race)
        return wire

    async def close(self):
        for wire in self._wires:
            wire.socket.transport.abort()
        await self.http.aclose()


@asynccontextmanager
async def sites(*urls):
    opened = [Site(url) for url in urls]
    try:
        yield opened
    finally:
        for site in opened:
            await site.close()


async def seated(*places, **settings):
    """A lobby with a player on each of these sites, the first its host: (link, wires)."""
    host = await places[0].guest("North")
    link = await places[0].create(host, **{"seats": len(places), **settings})
    wires = [await places[0].join(link["id"], host)]
    for number, site in enumerate(places[1:], 2):
        wires.append(await site.join(link["id"], await site.guest(f"Player {number}"), "json"))
    return link, wires


async def begin(race, wires):
    for wire in wires:
        await wire.send("ready", race=race)
    for wire in wires:
        wire.board = await wire.until("board", race=race)


async def started(*places, **settings):
    """A running race with a player on each of these sites: its id, then their wires."""
    link, wires = await seated(*places, **settings)
    await begin(link["id"], wires)
    return link["id"], *wires
