"""The ``klondike`` command."""

import pkgutil
import sys
from importlib import import_module

import typer

from klondike_client import commands


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Klondike Race from the command line.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    try:
        build_app()(prog_name="klondike")
    except commands.CommandError as error:
        # The message may quote a file or another player's name, which must not drive the terminal.
        text = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in str(error))
        sys.exit(f"Error: {text}")
