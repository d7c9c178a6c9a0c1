"""Renaming and deleting bots, removing versions and erasing people: see `docs/removal.md`."""
