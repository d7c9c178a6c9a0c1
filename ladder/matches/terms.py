"""Where the migrations of 1.0.0 look for it."""

from ladder.terms import default_clock

__all__ = ["default_clock"]
