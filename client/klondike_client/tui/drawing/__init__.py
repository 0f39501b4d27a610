"""What things look like. Everything is drawn on a ``Canvas``, which is where text is made safe."""
