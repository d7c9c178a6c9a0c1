"""`python -m benchmarks` measures speed and size, with the modules in `speed/`.

The other modules are studies of game balance and of the statistics, which give the same figures
on any machine. Run each as `python -m benchmarks.NAME`.
"""
