"""Compiles the engine's kernels with mypyc. Everything else is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import Extension, setup

# Other commands need no C. An editable install must get none: a stale binary would hide edits.
COMPILING_COMMANDS = {"bdist_wheel", "build", "build_ext", "install"}


def kernels() -> list[Extension]:
    if sys.implementation.name != "cpython" or COMPILING_COMMANDS.isdisjoint(sys.argv):
        return []
    extensions = []
    for source in sorted(Path("engine/klondike_engine").glob("*/kernel.py")):
        try:
            from mypyc.build import mypycify

            extensions += mypycify(
                ["--config-file=", "--follow-imports=skip", source.as_posix()], debug_level="0"
            )
        except (ImportError, SystemExit):
            # mypyc is missing, or is a later one that finds fault with the source.
            print(f"warning: {source} is left uncompiled", file=sys.stderr)
    for extension in extensions:
        # Without a C compiler the build goes on, and the same source runs as plain Python.
        extension.optional = True
    return extensions


setup(ext_modules=kernels())
