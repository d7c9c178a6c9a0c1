"""For each language, the source of the types in `shapes.py`."""
