"""Carrying the engine's decisions about races to the store: commands, jobs, deals and archives."""
