"""Bots, their versions, and where they can be run or reached."""
