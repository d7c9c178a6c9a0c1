"""`play --memory`, `play --sandbox` and `submit --dry-run` find out what the site would."""

# ruff: noqa: F811

import json

import pytest

from ladder.bots.models import Bot
from ladder.cli.errors import Refusal
from ladder.ladders.models import Ladder
from ladder.matches import recovery
from tests.ladder.cli.test_author_round_trip import (  # noqa: F401
    BOT,
    api,
    ladder,
    own_config,
    url,
    write_bot,
)
from tests.support.rows import GAME, hello
from workers.hosting.sandbox import sandbox_problem

# It waits to be caught, however slow the machine is.
GREEDY = f"import time\nheld = b'x' * 90_000_000\ntime.sleep(8)\n{BOT}"
NEEDY = f"import mdurl\n{BOT}"


@pytest.fixture(autouse=True)
def shared_cache(tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.getbasetemp() / "rehearsals"
    monkeypatch.setattr("workers.hosting.local.user_cache_path", lambda name: cache)


@pytest.fixture
def sandbox():
    if problem := sandbox_problem():
        pytest.skip(problem)


def fault_in_play(folder, *flags):
    played = ladder("play", GAME, folder, "random", "random", "--json", *flags)
    assert f"{folder}: The entry is bot.py, run with Python." in played.stderr
    return json.loads(played.stdout)["games"][0]["faults"][0]


def dry_run(folder):
    done = ladder("submit", folder, "--dry-run", "--json")
    verdict = json.loads(done.stdout)
    assert done.exit_code == (not verdict["passed"])
    return verdict


def test_a_memory_limit_that_is_given_is_kept_with_no_sandbox(tmp_path):
    assert fault_in_play(write_bot(tmp_path / "greedy-one", GREEDY), "--memory", 64) == "over-limit"
    assert fault_in_play(write_bot(tmp_path / "modest"), "--memory", 64) is None


def test_compare_keeps_a_memory_limit_too(tmp_path):
    folder = write_bot(tmp_path / "greedy-one", GREEDY)
    with pytest.raises(Refusal, match="forfeited every game"):
        ladder("compare", GAME, folder, "random", "--memory", 64, "--max-games", 2, "--jobs", 1)


def test_the_sandbox_has_the_sites_packages_and_no_others(sandbox, api, tmp_path):
    folder = write_bot(tmp_path / "needy", NEEDY)
    assert fault_in_play(folder) is None
    assert fault_in_play(folder, "--sandbox") == "could-not-start"
    recovery.greet(hello(packages={"mdurl": "0", "not-installed-here": "1"}))
    assert fault_in_play(folder, "--sandbox") is None


def test_a_sandbox_that_is_asked_for_is_never_done_without(tmp_path, monkeypatch):
    monkeypatch.setattr("ladder.cli.rehearsal.sandbox_problem", lambda: "It needs Linux.")
    with pytest.raises(Refusal, match=r"no sandbox here\. It needs Linux"):
        fault_in_play(write_bot(tmp_path / "mine"), "--sandbox")


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_dry_run_meets_the_sites_limits_and_sends_nothing(
    sandboxed,
    api,
    tmp_path,
    monkeypatch,
    request,
):
    if sandboxed:
        request.getfixturevalue("sandbox")
    else:
        monkeypatch.setattr("ladder.cli.dry_run.sandbox_problem", lambda: "It needs Linux.")
    folder = write_bot(tmp_path / "mine", f"import ladder.sdk\n{BOT}")
    verdict = dry_run(folder)
    assert (verdict["passed"], verdict["sandboxed"], verdict["entry"]) == (
        True,
        sandboxed,
        "bot.py",
    )
    assert "No module named 'mdurl'" in dry_run(write_bot(folder, NEEDY))["log"]
    Ladder.objects.update(memory_mb=64)
    holding = BOT.replace(
        "        print('{", "        held = b'x' * 90_000_000; time.sleep(.5)\n        print('{"
    )
    assert dry_run(write_bot(folder, f"import time\n{holding}"))["cause"] == "over-limit"
    assert not Bot.objects.filter(name="mine").exists()


def test_submit_names_the_entry_and_says_when_nothing_has_changed(api, tmp_path):
    folder = write_bot(tmp_path / "mine")
    assert "The entry is bot.py" in ladder("submit", folder, "--wait", 0).stderr
    assert "same files as version 1" in dry_run(folder)["warnings"][0]
    assert "same files as version 1" in ladder("submit", folder, "--wait", 0).stderr
    other = ladder("submit", folder, "--wait", 0, "--game", "manila", "--name", "other")
    assert "other v1 is uploaded" in other.stdout
