"""The server: sockets, HTTP, stores and jobs. It imports the engine and never the client."""
