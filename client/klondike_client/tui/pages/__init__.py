"""The screens. Each draws itself from the state it was given, and acts on keys and clicks."""
