"""The browser client: static files that the server hands out as they are. No Python here."""
