"""The wheel, built with a C compiler and without. KLONDIKE_TEST_WHEEL names one already built."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.processes import ROOT

pytestmark = pytest.mark.timeout(600)

SOURCES = ["engine", "server", "client", "pyproject.toml", "setup.py", "README.md"]
KERNELS = sorted(path.parent.name for path in ROOT.glob("engine/klondike_engine/*/kernel.py"))
PROBE = """
import json, sys
from importlib import import_module
from klondike_engine import PRESETS, Deal, Game, Rules
from klondike_engine.bots import timed_line
from klondike_engine.solver import solve

files = [import_module(f"klondike_engine.{name}.kernel").__file__ for name in sys.argv[1:]]
every = [Rules(), Rules(draw=3), Rules(draw=3, empty_column="any")]
every += [PRESETS[name] for name in ("one-pass", "vegas", "one-pass-strict")]
games = [Game(Deal.from_seed(seed), rules) for rules in every for seed in range(4)]
answers = [solve(game, max_nodes=1_500) for game in games]
answers = [[answer.verdict, answer.moves, answer.nodes] for answer in answers]
lines = [timed_line(game.deal, game.rules, "hard", 1) for game in games[::4]]
print(json.dumps({"files": files, "answers": answers, "lines": lines}))
"""


def build(folder, **environment):
    source = folder / "source"
    source.mkdir()
    for name in SOURCES:
        if (ROOT / name).is_dir():
            leftovers = shutil.ignore_patterns("__pycache__", "*.egg-info")
            shutil.copytree(ROOT / name, source / name, ignore=leftovers)
        else:
            shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, source]
    result = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return next(folder.glob("*.whl"))


def probe(wheel, folder):
    """Which kernel files the wheel runs, and what its solver answers."""
    site = folder / "site"
    with ZipFile(wheel) as archive:
        archive.extractall(site)
    output = subprocess.check_output([sys.executable, "-c", PROBE, *KERNELS], cwd=site)
    report = json.loads(output)
    assert all(Path(file).resolve().is_relative_to(site.resolve()) for file in report["files"])
    return report


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "cl").split()[0]
    if not shutil.which(compiler):
        pytest.skip(f"there is no C compiler ({compiler}) to build the compiled wheel with")
    folder = tmp_path_factory.mktemp("compiled")
    return probe(os.environ.get("KLONDIKE_TEST_WHEEL") or build(folder), folder)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return probe(build(folder, CC=str(folder / "no-such-compiler")), folder)


def test_the_wheel_is_compiled_and_agrees_with_one_built_without_a_compiler(compiled, plain):
    # One test, so that parallel test workers do not each build the wheels.
    assert "solver" in KERNELS
    assert all(file.endswith(tuple(EXTENSION_SUFFIXES)) for file in compiled["files"])
    assert all(file.endswith(".py") for file in plain["files"])
    assert {verdict for verdict, _, _ in plain["answers"]} == {"winnable", "unwinnable", "unknown"}
    assert compiled["answers"] == plain["answers"]
    assert all(plain["lines"])
    assert compiled["lines"] == plain["lines"]
