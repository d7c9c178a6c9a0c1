"""Competitions, with their staff, members and teams: see `docs/competitions.md`."""
