"""Reading a file that a user brings, however it was saved."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from klondike_client.commands import CommandError

STANDARD_INPUT = "-"


class BadFile(ValueError):
    """The message says what is wrong in it, and leaves naming the file to whoever opened it."""


@contextmanager
def reading(name: str) -> Iterator[bytes]:
    """The content of a file or of standard input. A ``BadFile`` raised inside is given its name."""
    try:
        content = sys.stdin.buffer.read() if name == STANDARD_INPUT else Path(name).read_bytes()
    except OSError as error:
        raise CommandError(f"Cannot read {name}: {error.strerror}.") from None
    try:
        yield content
    except BadFile as error:
        source = "standard input" if name == STANDARD_INPUT else name
        raise CommandError(f"{source}: {error}") from None


def decoded(content: bytes) -> str:
    """The text of a JSON file in any usual encoding, with plain line ends."""
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise BadFile("it is cut short, or is not text; save it as UTF-8") from None
        # Cards are ASCII, so a wrong guess at a legacy code page can garble only an id.
        text = content.decode("cp1252", errors="replace")
    return re.sub(r"\r+\n|\r", "\n", text)
