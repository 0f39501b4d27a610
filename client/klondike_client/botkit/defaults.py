"""Defaults and bounds. They stand apart from the flags so that no referee has to import Typer."""

DEFAULT_SEED = "evaluation"
MOVE_SECONDS = 2
LOAD_SECONDS = 20
MOST_DEALS = 100_000
MOST_JOBS = 60
"""Windows can wait for only so many pipes at once."""
