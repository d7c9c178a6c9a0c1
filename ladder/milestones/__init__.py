"""Graded deadlines of a competition: see `docs/milestones.md`."""
