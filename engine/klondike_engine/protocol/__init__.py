"""The one definition of everything sent between server and client, and its two encodings."""
