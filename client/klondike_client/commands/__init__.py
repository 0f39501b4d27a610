"""One module for each subcommand of ``klondike``, named for it, with a ``command``.

That is a function, or a Typer app for a group of subcommands.
"""

DEFAULT_SERVER = "http://127.0.0.1:8000"


class CommandError(Exception):
    """A mistake or failure to tell the user about in one message, without a traceback."""
