"""The compiled wheel, the Colyseus room and a Node for it, installed where they are not yet."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_NODE = 22
"""The oldest that Colyseus supports."""


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "klondike-bench")


def wheel() -> str:
    """Installs it as scripts/serve does, and returns its klondike-server."""
    _run(sys.executable, ROOT / "scripts/install.py")
    return str(ROOT / ".venv/bin/klondike-server")


def room(work: Path) -> list[str]:
    """Returns the command that serves it."""
    node, folder = _node(work), work / "colyseus"
    shutil.copytree(ROOT / "bench/colyseus", folder, dirs_exist_ok=True)
    stamp, pins = folder / "installed", (folder / "package.json").read_text()
    if not stamp.exists() or stamp.read_text() != pins:
        print("Installing Colyseus", file=sys.stderr)
        path = f"PATH={node.parent}{os.pathsep}{os.environ['PATH']}"
        _run("env", path, "npm", "install", "--prefix", folder, "--no-package-lock", "--no-audit")
        stamp.write_text(pins)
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


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(f"This failed, for the reason above: {' '.join(map(str, command))}")
