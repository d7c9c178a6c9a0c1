"""Measurements and simulations; run each as `python -m benchmarks.NAME`."""
