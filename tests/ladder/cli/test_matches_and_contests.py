"""The commands for matches, versions and contests, against a live site where nothing plays."""

import json
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from django.db import connection
from typer.testing import CliRunner

from ladder.accounts.services import issue_token
from ladder.cli import challenge as challenge_command
from ladder.cli import match_filters, site, versions
from ladder.cli.errors import Refusal
from ladder.cli.main import app
from ladder.comparisons.models import Comparison
from ladder.ladders.models import Season
from ladder.ladders.services import ensure_default_ladders
from ladder.matches.challenges import challenge
from ladder.matches.filters import MatchFilters
from ladder.matches.models import Match
from tests.ladder.competitions.course import Course
from tests.support.rows import GAME, finish, hosted_bot, house_bot
from workers.hosting.sources import open_bot


def ladder(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def answer(*arguments):
    return json.loads(ladder(*arguments, "--json"))


@pytest.fixture
def log_in(live_server, monkeypatch, tmp_path):
    # Otherwise each idle HTTP connection would hold on to the test database.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    monkeypatch.setenv("LADDER_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("LADDER_URL", live_server.url)
    monkeypatch.chdir(tmp_path)
    return lambda user: monkeypatch.setenv("LADDER_TOKEN", issue_token(user))


def test_every_filter_of_the_site_has_a_flag():
    assert set(MatchFilters.base_fields) <= {*match_filters.FILTERS, *match_filters.SWITCHES}


def test_an_author_finds_a_loss_and_its_cause(log_in, ada, bob, tmp_path):
    one, two, theirs = hosted_bot(ada, "one"), hosted_bot(ada, "two"), hosted_bot(bob, "theirs")
    tables = [one, theirs], [theirs, one], [one, two], [theirs, house_bot("random")]
    won, lost, inner, other = (challenge(ada, GAME, bots) for bots in tables)
    for match in (won, lost, inner, other):
        finish(match, [1, 2], faults={1: "crashed"}, log="\x1b[2J[red]Oops")
    Match.objects.update(points=[{"cause": "Bombs loaded", "points": [90, 80]}])
    log_in(ada)

    def listed(*flags):
        return [row["id"] for row in answer("matches", *flags)["matches"]]

    assert listed() == listed("--mine", "--game", GAME) == [inner.pk, lost.pk, won.pk]
    assert listed("--lost") == [inner.pk, lost.pk]
    assert listed("--lost", "--opponent", "theirs") == listed("one", "--forfeited") == [lost.pk]
    assert listed("--game", GAME, "--limit", 1) == [other.pk]
    assert listed("--version", 2) == []
    assert listed("theirs", "--opponent", "random") == [other.pk]
    Path("bot.toml").touch()
    assert len(answer("replay", "download", "--mine", "--lost")["files"]) == 2
    with open_bot(Path()) as uploaded:
        assert not any(name.startswith("replays/") for name in uploaded)
    Path("bot.toml").unlink()
    assert "2. one v1 (crashed)" in ladder("matches")
    assert "Bombs loaded" in ladder("matches", lost.pk)
    assert "Bombs loaded" in ladder("matches", "one", "--summary")
    log = ladder("logs", lost.pk)
    assert "It forfeited: crashed" in log and "[red]Oops" in log and "\x1b" not in log
    assert [seat["bot"] for seat in answer("logs", inner.pk, "--seat", 1)["seats"]] == ["two"]
    with pytest.raises(Refusal, match="Only its owner"):
        ladder("logs", other.pk)
    (tmp_path / "bot.toml").write_text(f'name = "two"\ngame = "{GAME}"\n')
    assert listed() == [inner.pk]

    course = Course()
    course.team("Red", "ada")
    course.register("ada", "red")
    summaries = answer("matches", "--mine", "--summary")["summaries"]
    assert {each["bot"]: each["matches"] for each in summaries} == {
        "one": 3,
        "two": 1,
        "red@cs101": 0,
    }


def test_contests_are_run_entered_and_left(log_in, ada, organiser):
    ensure_default_ladders()
    hosted_bot(ada, "mine")
    log_in(organiser)
    terms = (
        "--game",
        GAME,
        "--format",
        "swiss",
        "--table-size",
        2,
        "--starts-at",
        "2130-01-01 19:00",
    )
    settings = "rounds=3", "title=[1] Cup", 'clock={"bank_ms": 9000}', "--time-zone", "Asia/Tokyo"
    made = answer("tournament", "create", "cup", *terms, *settings)
    assert (made["rounds"], made["title"], made["clock"]["bank_ms"]) == (3, "[1] Cup", 9000)
    assert answer("tournament", "edit", "cup", "rounds=null")["rounds"] is None

    log_in(ada)
    for where in ([], ["--tournament", "cup"]):
        for command, status in [
            ("enter", "active"),
            ("withdraw", "withdrawn"),
            ("enter", "active"),
        ]:
            assert answer(command, "mine", *where)["status"] == status
    Season.objects.update(status="frozen")
    with pytest.raises(Refusal, match="could not come back"):
        ladder("withdraw", "mine")
    assert "withdrawn" in ladder("withdraw", "mine", "--yes")
    assert "mine" in ladder("tournament", "show", "cup")

    log_in(organiser)
    ruling = answer("tournament", "disqualify", "cup", "mine", "--reason", "A copy.")
    ladder("tournament", "reverse", "cup", ruling["id"], "--reason", "It is not.")
    assert "Reversed: It is not." in ladder("tournament", "rulings", "cup")
    assert "cup is paused" in ladder("tournament", "pause", "cup")
    assert "cup is scheduled" in ladder("tournament", "resume", "cup")
    with pytest.raises(Refusal, match="Add --yes"):
        ladder("tournament", "cancel", "cup")
    ladder("tournament", "cancel", "cup", "--yes")
    assert "cancelled" in ladder("tournament", "list")


def test_a_download_waits_out_a_429_but_not_for_ever(monkeypatch, tmp_path):
    waits, refusals = [], [{"Retry-After": "7"}, {}, {"Retry-After": "99999"}]

    def serve(request):
        if not request.url.path.endswith("/replay/"):
            return httpx.Response(200, json={"id": int(request.url.path.split("/")[-2])})
        if refusals:
            return httpx.Response(429, headers=refusals.pop(0), json={"detail": "Slow down."})
        return httpx.Response(200, content=b"replay")

    def client(address, **_):
        return httpx.Client(base_url=address, transport=httpx.MockTransport(serve))

    monkeypatch.setenv("LADDER_URL", "http://127.0.0.1:1")
    monkeypatch.setenv("LADDER_CONFIG", str(tmp_path / "config"))
    monkeypatch.setattr(site, "open_client", client)
    monkeypatch.setattr(site, "sleep", waits.append)
    assert answer("replay", "download", 1, 2, "--to", tmp_path)["downloaded"] == 2
    assert waits == [7, 2, site.LONGEST_WAIT_SECONDS]
    refusals += [{}] * (site.MOST_WAITS + 1)
    with pytest.raises(Refusal, match="Match 3: Slow down"):
        ladder("replay", "download", 3, "--to", tmp_path)


def test_a_slip_in_naming_a_bot_or_a_version_is_named(log_in, ada):
    hosted_bot(ada, "mine")
    log_in(ada)
    house_bot("greedy")
    for words, cause in {
        "versions": "no bot.toml, so name the bot",
        "versions ~nobody": "no bot called '~nobody'",
        "versions mine --elo1 50": "go with --compare",
        "versions mine --compare 2 1": "mine has no version 2",
        "rollback mine": "Give the version's number",
        "rollback mine/ 9": "mine has no version 9",
        "challenge greedy random": "to say which game",
        "challenge mine greedy@1": "plays version 1 of the rules",
        "challenge mine@9 mine": "mine has no version 9",
    }.items():
        with pytest.raises(Refusal, match=cause):
            ladder(*words.split())


def test_after_ctrl_c_the_site_plays_on(log_in, ada, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    first = hosted_bot(ada, "mine").active_version
    first.bot.versions.create(number=2, status="ready", language=first.language, file=first.file)
    log_in(ada)
    for command in (challenge_command, versions):
        monkeypatch.setattr(command, "time", SimpleNamespace(sleep=interrupt))
    comparing = "versions mine --compare 2 1"
    for words in ("challenge mine@2 mine", comparing, comparing):
        done = CliRunner().invoke(app, words.split())
        assert done.exit_code == 130 and " on. " in done.stderr
    assert Match.objects.open().count() == Comparison.objects.count() == 1
    with pytest.raises(Refusal, match="still running"):
        ladder(*comparing.split(), "--elo1", 100)
