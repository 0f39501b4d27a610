"""The compiled wheel and the Colyseus room, installed outside the checkout and only if changed."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_SOURCES = "engine", "server", "client", "pyproject.toml", "setup.py", "README.md"
_NODE = 22
"""The oldest that Colyseus supports."""


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "klondike-bench")


def wheel(work: Path) -> str:
    """Returns its klondike-server."""
    venv, stamp = work / "venv", work / "venv" / "installed"
    with tempfile.TemporaryDirectory() as copy:
        # Built in place, the wheel could pick up stale files from an earlier build.
        litter = shutil.ignore_patterns("__pycache__", "*.so", "*.egg-info")
        for name in _SOURCES:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, Path(copy, name), ignore=litter)
            else:
                shutil.copy(ROOT / name, copy)
        pins = ROOT / "constraints.txt"
        digest = _digest([pins, *sorted(Path(copy).rglob("*"))])
        if not stamp.exists() or stamp.read_text() != digest:
            print("Building and installing the wheel", file=sys.stderr)
            if not stamp.exists():
                _run(sys.executable, "-m", "venv", "--clear", venv)
            _run(venv / "bin/python", "-m", "pip", "install", "-q", "-c", pins, copy, "psutil")
            stamp.write_text(digest)
    return str(venv / "bin/klondike-server")


def room(work: Path) -> list[str]:
    """Returns the command that serves it."""
    node, folder = _node(work), work / "colyseus"
    shutil.copytree(ROOT / "bench/colyseus", folder, dirs_exist_ok=True)
    stamp, digest = folder / "installed", _digest([folder / "package.json"])
    if not stamp.exists() or stamp.read_text() != digest:
        print("Installing Colyseus", file=sys.stderr)
        path = f"PATH={node.parent}{os.pathsep}{os.environ['PATH']}"
        _run("env", path, "npm", "install", "--prefix", folder, "--no-package-lock", "--no-audit")
        stamp.write_text(digest)
    return [str(node), str(folder / "server.js")]


def version_of(program: str | Path) -> str:
    return subprocess.check_output([program, "--version"], text=True).strip()


def _node(work: Path) -> Path:
    found, own = shutil.which("node"), work / "node/bin/node"
    if found and int(version_of(found).lstrip("v").partition(".")[0]) >= _NODE:
        return Path(found)
    if not own.exists():
        if not shutil.which("micromamba"):
            sys.exit(f"Colyseus needs Node {_NODE} or later; put it, or micromamba, on the PATH.")
        print(f"Installing Node {_NODE}", file=sys.stderr)
        _run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            work / "node",
            "-c",
            "conda-forge",
            f"nodejs={_NODE}",
        )
    return own


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in filter(Path.is_file, files):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"This failed, for the reason above: {' '.join(map(str, command))}")
