"""The ``klondike`` command."""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from klondike_client import commands
from klondike_client.errors import ClientError
from klondike_client.terminal import printable


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Klondike Race from the command line.")(lambda: None)
    for module in pkgutil.iter_modules(commands.__path__):
        command = import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's code page lacks is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="klondike")
    except (commands.CommandError, ClientError) as error:
        sys.exit("Error: " + "\n".join(map(printable, str(error).split("\n"))))
