import json
import os

import pytest

from engines.verify import verify
from tests.support.tiny import GAME

COMPARE = "compare", GAME, "mybot bold=true", "random", "--max-games", 20, "--json"
TUNE = (
    *("tune", GAME, "mybot", "risk=0..1", "depth=1..9", "bold=true,false", "--opponent", "random"),
    *("--trials", 16, "--games", 2, "--confirm", 100, "--json"),
)


@pytest.mark.parametrize(("command", "stop_after"), [(COMPARE, 3), (TUNE, 7)])
def test_a_resumed_run_ends_as_an_unbroken_one(stoppable, stopped_runs, command, stop_after):
    stopped = stoppable(*command, "--seed", "s", stop_after=stop_after)
    assert stopped.returncode == 130
    assert "with --resume" in stopped.stderr
    # A kill may leave half a line, and a second resumer a repeated one.
    [journal] = stopped_runs.iterdir()
    last = journal.read_bytes().splitlines()[-1]
    journal.write_bytes(b"\n".join([journal.read_bytes(), last, last[:20]]))
    unbroken = stoppable(*command, "--seed", "s")
    assert "With --resume, it would go on" in unbroken.stderr
    for other in set(stopped_runs.iterdir()) - {journal}:
        other.unlink()
    stoppable(*command, "--resume", stop_after=stop_after)
    resumed = stoppable(*command, "--resume")
    assert (resumed.returncode, resumed.stdout) == (0, unbroken.stdout)
    assert resumed.sets == unbroken.sets - 2 * stop_after


@pytest.mark.parametrize(
    ("command", "change"),
    [
        (COMPARE, ["--clock", 5]),
        (COMPARE, ["--seed", "other"]),
        (COMPARE, ["--elo1", 5]),
        (COMPARE, ["--option", "length=long"]),
        (TUNE, ["--trials", 5]),
    ],
)
def test_other_terms_do_not_resume_and_lose_nothing(stoppable, command, change):
    stoppable(*command, stop_after=1)
    refused = stoppable(*command, *change, "--resume")
    assert (refused.returncode, refused.sets) == (1, 0)
    assert f"differs in: {change[0]}." in refused.stderr
    assert "Resuming after set 1." in stoppable(*command, "--resume", stop_after=0).stderr


def test_a_changed_bot_does_not_resume_but_its_output_is_no_change(stoppable, tmp_path):
    script, log = tmp_path / "mybot/play", tmp_path / "mybot/tune.log"
    log.write_text("")
    stoppable(*COMPARE, "--replays", "mybot/replays", stop_after=1)
    source = script.read_text()
    script.write_text(f"{source}# changed")
    assert "mybot/play. Undo that" in stoppable(*COMPARE, "--resume").stderr
    script.write_text(source)
    log.write_text("more")
    assert stoppable(*COMPARE, "--replays", "mybot/replays", "--resume").sets == 9
    replays = [verify(path).header for path in sorted((tmp_path / "mybot/replays").iterdir())]
    assert [each.seats[0].bot for each in replays] == ["mybot bold=true", "random"] * 10
    assert len({each.seed for each in replays}) == 10


def test_an_undecided_comparison_can_be_given_more_games(stoppable):
    stoppable(*COMPARE, "--max-games", 4)
    more = stoppable(*COMPARE, "--max-games", 6, "--resume")
    assert (more.sets, json.loads(more.stdout)["games"]) == (1, 6)


def test_an_old_run_is_forgotten(stoppable, stopped_runs):
    stoppable(*COMPARE, stop_after=1)
    os.utime(next(stopped_runs.iterdir()), (0, 0))
    assert "There is no stopped run" in stoppable(*COMPARE, "--resume").stderr


def test_a_journal_that_cannot_be_written_stops_nothing(stoppable, stopped_runs):
    stopped_runs.parent.write_text("a file in the way")
    done = stoppable(*COMPARE)
    assert (done.returncode, done.sets, done.stderr.count("cannot be written")) == (0, 10, 1)
