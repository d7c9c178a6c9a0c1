"""The benchmarks of `python -m benchmarks`, and what they share."""
