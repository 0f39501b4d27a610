"""The game in a terminal: ``klondike play`` and ``klondike watch``. docs/terminal.md is its manual.

Rules (``piles``, ``choices``), input (``hand``), games (``solo``, ``seated``) and ``drawing`` know
nothing of Textual. ``pages`` put them together, ``app`` shows one page at a time, and ``journeys``
say which page follows which.
"""
