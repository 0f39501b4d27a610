"""Carrying the engine's decisions about tournaments to the store, and their news to followers."""
