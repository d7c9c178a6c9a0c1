import subprocess
import sys

import pytest

from tests.drill import processes
from tests.drill.faults import FAULTS
from tests.support.servers import find_program
from workers.hosting.sandbox import sandbox_problem


@pytest.mark.timeout(900)
def test_nothing_is_lost_to_one_fault_of_each_kind():
    for program in ("postgres", "redis-server"):
        find_program(program)
    if problem := sandbox_problem():
        pytest.skip(problem)
    drill = subprocess.run(
        [sys.executable, "-m", "tests.drill", "--matches=12", f"--faults={len(FAULTS)}"],
        env=processes.environment(),
        cwd=processes.CHECKOUT,
        capture_output=True,
        text=True,
    )
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert all(f"1 {fault.__name__}" in drill.stdout for fault in FAULTS)
    assert "Attempts lost  0" not in drill.stdout
