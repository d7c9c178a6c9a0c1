"""Friendlies: unrated games in which people take seats. `docs/playing.md` describes them."""
