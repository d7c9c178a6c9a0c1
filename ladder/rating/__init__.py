"""Ratings and their uncertainty, as pure functions."""
