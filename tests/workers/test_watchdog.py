import subprocess
import sys

# Each call to the service leaves such garbage. The threshold puts its collection at each of the
# allocations of a look in turn.
LOOK_AMID_GARBAGE = """
import gc, threading
from workers.watchdog import _frame_of

gc.freeze()
for allocations in range(1, 10):
    gc.set_threshold(1000)
    gc.collect()
    cycle = [threading.local()]
    cycle.append(cycle)
    del cycle
    gc.set_threshold(gc.get_count()[0] + allocations)
    frames = [_frame_of(threading.get_ident()) for _ in range(10)]
    del frames
assert gc.isenabled()
"""


def test_a_look_does_not_deadlock_with_the_collector():
    """In a process of its own, as that deadlock holds the GIL."""
    subprocess.run([sys.executable, "-c", LOOK_AMID_GARBAGE], check=True, timeout=60)
