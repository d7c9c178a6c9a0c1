import json
import subprocess
import sys

import pytest

from tests.drill import processes
from tests.drill.faults import FAULTS
from tests.support.servers import find_program
from workers.hosting.sandbox import sandbox_problem


@pytest.mark.timeout(900)
def test_nothing_is_lost_to_one_fault_of_each_kind(tmp_path):
    for program in ("postgres", "redis-server"):
        find_program(program)
    if problem := sandbox_problem():
        pytest.skip(problem)
    report = tmp_path / "report.json"
    flags = ["--matches=12", f"--faults={len(FAULTS)}", f"--report={report}"]
    drill = subprocess.run(
        [sys.executable, "-m", "tests.drill", *flags],
        env=processes.environment(),
        cwd=processes.CHECKOUT,
        capture_output=True,
        text=True,
    )
    assert drill.returncode == 0, drill.stdout + drill.stderr
    outcome = json.loads(report.read_text())
    assert outcome["faults"] == {fault.__name__: 1 for fault in FAULTS}
    figures = outcome["figures"]
    assert (figures["reports_rejected"], figures["results_recalled"]) == (1, 1)
    assert figures["attempts_lost"] > figures["reports_rejected"]
