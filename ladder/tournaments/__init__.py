"""Scheduled tournaments: entries, the draw, rounds, tables and standings."""
