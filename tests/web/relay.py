"""A network that can be slow or down, between a page and its server."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Relay:
    def __init__(self, port):
        self._port = port
        self._writers = []
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._up = True

    def hold(self):
        """Let requests through, and keep the server's answers back."""
        self._flowing.clear()

    def cut(self):
        """Drop every connection, and whatever was being kept back."""
        self._up = False
        for writer in self._writers:
            writer.transport.abort()
        self._writers.clear()
        self._flowing.set()

    def restore(self):
        self._up = True
        self._flowing.set()

    async def connect(self, reader, writer):
        if not self._up:
            writer.transport.abort()
            return
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, server_writer]
        await asyncio.gather(
            self._carry(reader, server_writer), self._carry(server_reader, writer, self._flowing)
        )

    async def _carry(self, reader, writer, gate=None):
        with suppress(ConnectionError):
            while chunk := await reader.read(65536):
                if gate:
                    await gate.wait()
                if not writer.is_closing():
                    writer.write(chunk)
        writer.close()


@asynccontextmanager
async def relay_to(server):
    relay = Relay(server.port)
    async with await asyncio.start_server(relay.connect, "127.0.0.1", 0) as listener:
        relay.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            relay.cut()
