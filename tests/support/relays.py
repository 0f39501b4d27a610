"""What every faulty network in the tests is made of."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Listener:
    """Accepts connections on loopback while it is entered, and gives each to ``_carry``."""

    async def __aenter__(self):
        self._writers = set()
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self.close()

    def close(self):
        self._server.close()
        self.cut()

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _accept(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            async with self._holding(writer):
                await self._carry(reader, writer)

    @asynccontextmanager
    async def _onward(self, port):
        """A connection to whatever is behind the relay, which is cut with the rest."""
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        async with self._holding(writer):
            yield reader, writer

    @asynccontextmanager
    async def _holding(self, writer):
        self._writers.add(writer)
        try:
            yield
        finally:
            self._writers.discard(writer)
            writer.close()


async def pump(reader, writer, passes=None):
    """``passes`` may hold a chunk up, and says whether it is delivered."""
    with suppress(OSError):
        while chunk := await reader.read(65536):
            if (passes is None or await passes(chunk)) and not writer.is_closing():
                writer.write(chunk)
    writer.close()
