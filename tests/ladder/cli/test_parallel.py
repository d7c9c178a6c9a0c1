import os
import subprocess
import sys
from functools import partial

import psutil
import pytest

from ladder.cli.errors import Refusal
from ladder.cli.parallel import Pool
from tests.support.site import has_ended

# It starts a bot, lets the first job end, and then swallows whatever is meant to stop it.
DEAF = """
import os, subprocess, time
bot = subprocess.Popen(["sleep", "1000"], start_new_session=True)
with open(pipe, "w") as file:
    file.write(str(bot.pid))
while True:
    try:
        time.sleep(0.01)
    except BaseException:
        pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a named pipe")
def test_a_job_that_misses_its_signal_is_ended_with_its_bot(tmp_path):
    os.mkfifo(pipe := tmp_path / "pid")
    jobs = [partial(subprocess.check_output, ["cat", pipe]), partial(exec, DEAF, {"pipe": pipe})]
    with Pool(2) as pool:
        bot = psutil.Process(int(next(pool.in_order(jobs))))
        worker = bot.parent()
    assert has_ended(worker)
    while not has_ended(bot):
        pass


def test_results_and_errors_keep_their_order_and_a_death_is_explained():
    with Pool(2) as pool:
        assert list(pool.in_order(partial(abs, -n) for n in range(50))) == list(range(50))
        results = pool.in_order([partial(int, "1"), partial(int, "x")])
        assert next(results) == 1
        with pytest.raises(ValueError, match="'x'"):
            next(results)
        with pytest.raises(Refusal, match="A worker process died"):
            list(pool.in_order([partial(os._exit, 1)]))
