"""Plays matches. Nothing here imports Django or reaches a database."""
