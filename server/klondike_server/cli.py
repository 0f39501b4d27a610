"""The ``klondike-server`` command."""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from klondike_server.address import WILDCARDS, Address, parse_public_url
from klondike_server.store import Store, StoreError
from klondike_server.workers import Workers

WORKERS = 8
"""Deals and bots take at most two each, and reviews and entrant lists one, so two are always left
for hints and pairings. Each starts only when it is needed."""


class StartError(Exception):
    """Something the operator can put right."""


def command(
    context: typer.Context,
    host: Annotated[
        str | None,
        typer.Option(envvar="KLONDIKE_HOST", help="Address to listen on; loopback by default."),
    ] = None,
    port: Annotated[
        int, typer.Option(envvar="KLONDIKE_PORT", min=0, max=65535, help="0 picks a free one.")
    ] = 8000,
    lan: Annotated[
        bool,
        typer.Option("--lan", envvar="KLONDIKE_LAN", help="Let others on your network join."),
    ] = False,
    public_url: Annotated[
        str | None,
        typer.Option(envvar="KLONDIKE_PUBLIC_URL", help="The address that shared links use."),
    ] = None,
    data: Annotated[
        Path, typer.Option(envvar="KLONDIKE_DATA", metavar="DIR", help="Where SQLite keeps races.")
    ] = Path("klondike-data"),
    redis: Annotated[
        str | None,
        typer.Option(envvar="KLONDIKE_REDIS", metavar="URL", help="Keep races in Redis instead."),
    ] = None,
    deal_stock: Annotated[
        int,
        typer.Option(envvar="KLONDIKE_DEAL_STOCK", min=0, help="Deals kept ready for each preset."),
    ] = 256,
    reset_admin_key: Annotated[
        bool, typer.Option("--reset-admin-key", help="Print a new admin key, and exit.")
    ] = False,
) -> None:
    """Serve Klondike Race: the browser client, the HTTP API and the WebSocket, on one port."""
    if _on_command_line(context, "data"):
        if _on_command_line(context, "redis"):
            raise StartError("Pass --data or --redis, not both: races are kept in one store.")
        redis = None
    if reset_admin_key:
        asyncio.run(_reset_admin_key(redis or data))
        return
    try:
        public = Address.of(parse_public_url(public_url)) if public_url else None
    except ValueError as error:
        raise StartError(str(error)) from None
    host = host or ("0.0.0.0" if lan else "127.0.0.1")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    _allow_many_sockets()
    with _listen(host, port) as listener, closing(Workers(WORKERS)) as workers:
        workers.warm_up()
        address = public or Address.listening_on(host, listener.getsockname()[1])
        with asyncio.Runner(loop_factory=_new_loop) as runner:
            runner.run(_run(listener, address, workers, redis or data, deal_stock, lan))


async def _run(
    listener: socket.socket,
    address: Address,
    workers: Workers,
    place: str | Path,
    deal_stock: int,
    lan: bool,
) -> None:
    # Imported late: workers import this module too, and the first is starting meanwhile.
    from klondike_server.community.operator import issue_admin_key
    from klondike_server.serve import Server
    from klondike_server.service import Service

    async with Service(_store(place, serving=True), address, workers, deal_stock) as service:
        # uvicorn raises the signal again once it has stopped; the store must still be closed.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: None)
        server = Server(service, lambda: _announce(listener, address, lan, key))
        key = await issue_admin_key(service.store, replacing=False)
        # All that is loaded by now stays for good, and full collections need not walk it.
        gc.freeze()
        await server.serve([listener])


async def _reset_admin_key(place: str | Path) -> None:
    from klondike_server.community.operator import issue_admin_key

    if isinstance(place, Path) and not place.is_dir():
        raise StartError(f"There is no data in {place}; pass the server's --data or --redis.")
    store = _store(place, serving=False)
    await store.open()
    try:
        print(f"The admin key is now {await issue_admin_key(store, replacing=True)}")
    finally:
        await store.close()


def _store(place: str | Path, *, serving: bool) -> Store:
    if isinstance(place, Path):
        from klondike_server.store.sqlite import SqliteStore

        return SqliteStore(place, serving=serving)
    from klondike_server.store.redis import RedisStore

    return RedisStore(place)


def _announce(listener: socket.socket, address: Address, lan: bool, admin_key: str | None) -> None:
    host, port = listener.getsockname()[:2]
    here = Address.listening_on("127.0.0.1" if host in WILDCARDS else host, port)
    lines = [f"Klondike Race is running. Open {address.url}"]
    if here.local_only and here.url != address.url:
        lines.append(f"On this machine, {here.url} works too.")
    if address.local_only and lan:
        lines.append("No network address was found; pass --public-url to name one.")
    elif address.local_only and host not in WILDCARDS:
        lines.append("Only this machine can join; pass --lan to invite others on your network.")
    if admin_key:
        lines.append(f"Keep this admin link; it is shown once: {address.url}/admin#{admin_key}")
    print("\n".join(lines), flush=True)
    if lan and not address.local_only:
        import segno

        code = segno.make_qr(address.url)
        try:
            code.terminal(compact=True, border=2)
        except UnicodeEncodeError:
            code.terminal(border=2)
        sys.stdout.flush()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartError(f"Port {port} is in use; pass --port.") from None
        if isinstance(error, PermissionError):
            raise StartError(f"Port {port} needs special rights; pass a higher --port.") from None
        raise StartError(
            f"Cannot listen on {host}; --host takes one of this machine's addresses."
        ) from None


def _on_command_line(context: typer.Context, option: str) -> bool:
    source = context.get_parameter_source(option)
    return source is not None and source.name == "COMMANDLINE"


def _allow_many_sockets() -> None:
    # The usual soft limit, 256 or 1024 open files, is less than one large race and its audience.
    if os.name == "posix":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _new_loop() -> asyncio.AbstractEventLoop:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop()
    return uvloop.new_event_loop()


def main() -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(command)
    try:
        app(prog_name="klondike-server")
    except (StartError, StoreError) as error:
        sys.exit(f"Error: {error}")
