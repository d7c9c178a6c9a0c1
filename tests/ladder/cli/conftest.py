import pytest

from ladder.cli.parallel import Pool
from tests.support.tunable import write_tunable


@pytest.fixture(autouse=True)
def stopped_runs(tmp_path_factory, monkeypatch):
    """The folder of the journals of `compare` and `tune`, which is each test's own."""
    state = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(state))
    return state / "tabletop-ladder" / "runs"


@pytest.fixture
def stoppable(tiny_cli, tmp_path, monkeypatch):
    """Runs a command beside `mybot`, all in this process, with Ctrl-C after some sets."""
    write_tunable(tmp_path / "mybot")

    def run(*arguments, stop_after=None):
        played = []

        def in_order(pool, jobs):
            for job in jobs:
                if len(played) == stop_after:
                    raise KeyboardInterrupt
                played.append(job)
                yield job()

        monkeypatch.setattr(Pool, "in_order", in_order)
        done = tiny_cli(*arguments)
        done.sets = len(played)
        return done

    return run
