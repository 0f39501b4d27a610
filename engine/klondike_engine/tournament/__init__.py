"""Tournaments as pure state machines.

A tournament is a log of events, like a race. ``formats`` says who meets whom and how they stand;
the modules here call the games, keep the clocks and carry out the organiser's acts.
"""
