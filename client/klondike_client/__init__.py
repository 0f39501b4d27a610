"""The Python client. It imports the engine and never the server."""
