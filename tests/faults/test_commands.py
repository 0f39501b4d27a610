"""The harnesses start as the docs say, in an environment where the project is not installed."""

import os
import subprocess
import sys

import pytest

from tests.support.processes import ROOT


@pytest.mark.parametrize("module", ["tests.faults", "tests.faults.restarts"])
def test_a_harness_runs_from_the_checkout(module):
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, "-m", module, "--help"]
    assert "--store" in subprocess.check_output(command, cwd=ROOT, env=bare, text=True)
