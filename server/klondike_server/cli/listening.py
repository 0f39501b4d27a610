"""The listening socket, and telling the operator where it is."""

import errno
import os
import socket
import sys
from contextlib import suppress

from klondike_server.address import WILDCARDS, Address
from klondike_server.cli.places import CommandError
from klondike_server.cli.settings import Settings


def listen(host: str, port: int, *, shared: bool = False) -> socket.socket:
    """Linux deals connections out among the ``shared`` listeners of one port."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, reuse_port=shared)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is in use; pass --port.") from None
        if isinstance(error, PermissionError):
            raise CommandError(f"Port {port} needs special rights; pass a higher --port.") from None
        raise CommandError(
            f"Cannot listen on {host}; --host takes one of this machine's addresses."
        ) from None


def allow_many_sockets() -> None:
    # The usual soft limit, 256 or 1024 open files, is less than one large race and its audience.
    if os.name == "posix":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def announce(settings: Settings, admin_key: str | None) -> None:
    host, port, address, lan = settings.host, settings.port, settings.address, settings.lan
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
