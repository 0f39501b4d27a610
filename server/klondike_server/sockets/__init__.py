"""The WebSocket: frames in ``link``, and what the messages in them ask for in ``connection``."""
