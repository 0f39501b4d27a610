"""Whether a game can be won with every card known, and how. May import only ``game``."""

from klondike_engine.solver.solution import Solution, solve

__all__ = ["Solution", "solve"]
