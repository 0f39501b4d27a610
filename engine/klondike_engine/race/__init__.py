"""Races as pure state machines.

A race and each of its seats is a log of events. State is a fold of a log, and a command is a
function from state to events, or a Refusal. Time is an argument: milliseconds on the store's clock.
"""
