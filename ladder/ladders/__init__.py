"""Ladders: continuous rated play, in seasons."""
