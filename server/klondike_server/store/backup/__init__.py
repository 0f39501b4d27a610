"""Copying all that a store holds to a file, and from a file into an empty store of either kind.

Each store turns into the same ``Chunk``s and is filled from them, so no store knows of the other.
"""
