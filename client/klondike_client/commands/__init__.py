"""One module for each subcommand of ``klondike``, named for it, with a function ``command``."""


class CommandError(Exception):
    """A mistake or failure to tell the user about in one message, without a traceback."""
