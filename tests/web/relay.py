"""A network that can be slow or down, between a page and its server."""

import asyncio

from tests.support.relays import Listener, pump


class Relay(Listener):
    def __init__(self, server):
        self._server_port = server.port
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._up = True

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def hold(self):
        """Let requests through, and keep the server's answers back."""
        self._flowing.clear()

    def cut(self):
        """Drop every connection, and whatever was being kept back."""
        self._up = False
        super().cut()
        self._flowing.set()

    def restore(self):
        self._up = True
        self._flowing.set()

    async def _carry(self, from_page, to_page):
        if not self._up:
            to_page.transport.abort()
            return
        async with self._onward(self._server_port) as (from_server, to_server):
            await asyncio.gather(
                pump(from_page, to_server),
                pump(from_server, to_page, lambda _: self._flowing.wait()),
            )
