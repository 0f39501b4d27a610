"""Spreadsheets in and out: ``entrants`` reads a list of players, and ``exports`` writes results.

Files are bytes here. No other part of the engine imports ``io``, which holds them in memory.
"""
