import json
import subprocess
import sys
from importlib import import_module

import pytest

from benchmarks.__main__ import NAMES, table_of
from benchmarks.speed.figures import Figure


def run(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_quick_run_gives_a_ratio_and_its_target_as_json():
    done = run("stdio", "--quick", "--json")
    assert done.returncode == 0, done.stderr
    (result,) = json.loads(done.stdout)["benchmarks"]
    figure = result["figures"][0]
    assert (result["name"], figure["at_least"]) == ("stdio", 0.6)
    assert figure["ratio"] == figure["value"] / figure["baseline"] > 0


# `games` needs catanatron, which only `make bench` installs.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "games"])
def test_every_benchmark_can_be_loaded(name):
    assert callable(import_module(f"benchmarks.speed.{name}").measure)


def test_a_target_bounds_the_ratio_or_else_the_value():
    figures = [
        Figure("slow", 30, "/s", 100, at_least=0.5),
        Figure("quick", 4, "ms", 10, at_most=0.5),
        Figure("large", 101, "KB", at_most=100),
        Figure("low", 8, "ms", 10, within=0.15),
        Figure("remark", 1, "ms"),
    ]
    assert [figure.met for figure in figures] == [False, True, False, False, None]
    table = table_of([{"name": "any", "load": 1, "figures": figures}])
    assert list(table.columns[4].cells)[1:] == ["≥ 0.5x", "≤ 0.5x", "≤ 100 KB", "1 ± 0.15x", ""]
