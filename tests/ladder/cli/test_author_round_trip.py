"""login, submit, connect, standings and replay download, against a live site and gateway."""

import csv
import io
import json
import signal
import stat
import subprocess
import sys
import threading
from functools import partial
from unittest import mock

import httpx
import pytest
from django.db import connection
from django.utils import timezone
from typer.testing import CliRunner

from engines.verify import verify
from ladder import scheduler
from ladder.accounts.services import issue_token
from ladder.bots.models import Bot
from ladder.bots.services import hash_key
from ladder.cli import credentials
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.main import app
from ladder.cli.site import site_url
from ladder.ladders.models import Entry, Ladder
from ladder.ladders.services import ensure_default_ladders
from ladder.sdk.client import Client
from tests.support.gateways import Rig, in_background
from tests.support.rows import GAME, PASSWORD, add_workers, hello
from tests.support.site import DEADLINE_SECONDS, free_port, wait_for
from workers.attempt import attempt_match
from workers.hosting.host import Host
from workers.service import Service
from workers.tickets import Claim

BOT = """\
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"type": "ready"}', flush=True)
    elif message["type"] == "decide":
        index = message["id"] % len(message["moves"])
        print(json.dumps({"type": "move", "id": message["id"], "index": index}), flush=True)
"""


def ladder(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_config(tmp_path, monkeypatch):
    monkeypatch.setenv("LADDER_CONFIG", str(tmp_path / "config"))
    for name in ("LADDER_URL", "LADDER_TOKEN", "LADDER_BOT_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def url(live_server, monkeypatch):
    # Otherwise each idle HTTP connection would hold on to the test database.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    return live_server.url


@pytest.fixture
def api(url, ada):
    ensure_default_ladders()
    add_workers(slots=1)
    token = issue_token(ada)
    assert ladder("login", url, "--token", token).exit_code == 0
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"{url}/api/v1/", headers=headers, timeout=60) as client:
        yield client


@pytest.fixture
def playing(api, url, settings, tmp_path):
    """The scheduler's steps and a worker's attempts on one thread, which starts far sooner than
    `ladder up` does."""
    Ladder.objects.exclude(slug=GAME).update(paused=True)
    Ladder.objects.update(idle_matches_per_hour=0)
    # Its games take many times as long as the others'.
    Entry.objects.filter(bot__name=f"{GAME}-search").delete()
    service, host = Service(url, settings.WORKER_TOKEN), Host(tmp_path / "cache", sandboxed=False)
    released, stop = [], threading.Event()

    def work():
        while not stop.wait(0.1):
            add_workers(slots=1)
            for step in scheduler.steps(lambda match, queue, priority: released.append(match)):
                step(timezone.now())
            if released:
                attempt_match(Claim(released.pop(0), hello().name), service, host)

    working = in_background(work)
    yield
    stop.set()
    working.result(DEADLINE_SECONDS)


def write_bot(folder, source=BOT):
    folder.mkdir(exist_ok=True)
    (folder / "bot.py").write_text(source)
    (folder / "bot.toml").write_text(f'name = "{folder.name}"\ngame = "{GAME}"\n')
    return folder


def finished_matches(api, bot):
    query = {"bot": bot, "ladder": GAME, "status": "finished"}
    return api.get("matches/", params=query).json()["results"]


def test_login_keeps_a_private_token_and_sends_it_to_its_own_site_only(url, ada, monkeypatch):
    with pytest.raises(Refusal, match="password is wrong"):
        ladder("login", url, "--name", "ada", typed="guess\n")
    with pytest.raises(Refusal, match="does not accept that API token"):
        ladder("login", url, "--token", "guess")
    assert not credentials.path().exists()

    page = f"{url.removeprefix('http://')}/ladders/"
    assert "as ada" in ladder("login", page, typed=f"ada\n{PASSWORD}\r\n").stdout
    assert stat.S_IMODE(credentials.path().stat().st_mode) == 0o600
    assert PASSWORD not in credentials.path().read_text()

    monkeypatch.setenv("LADDER_URL", url.replace("localhost", "127.0.0.1"))
    with pytest.raises(Refusal, match="not logged in"):
        ladder("connect", "random")
    monkeypatch.setenv("LADDER_TOKEN", issue_token(ada))
    with pytest.raises(WrongCall, match="which game"):
        ladder("connect", "random")


def test_a_submitted_bot_is_ranked_and_its_replays_download(api, playing, tmp_path):
    folder = write_bot(tmp_path / "climber")
    assert "climber v1 passed validation" in ladder("submit", folder).stdout
    wait_for(lambda: len(finished_matches(api, "climber")) >= 2, "two ladder matches")
    rows = json.loads(ladder("standings", GAME, "--json").stdout)["standings"]
    assert {row["bot"]: row["owner"] for row in rows}["climber"] == "ada"
    sheet = csv.DictReader(io.StringIO(ladder("standings", GAME, "--csv").stdout))
    assert {row["bot"] for row in sheet} == {row["bot"] for row in rows}
    assert "climber" in ladder("standings", GAME.upper()).stdout
    api.delete(f"ladders/{GAME}/entries/climber/").raise_for_status()

    def download(*arguments):
        command = ["replay", "download", "--to", tmp_path / "replays", "--json", *arguments]
        return json.loads(ladder(*command).stdout)

    latest = finished_matches(api, "climber")[0]["id"]
    assert download(latest)["downloaded"] == 1
    assert len(download("--ladder", GAME, "--limit", 1)["files"]) == 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ladder.cli.replay_download.PAGE_SIZE", 1)
        everything = download("--bot", "climber")
        results = [f"--result={result}" for result in ("won", "lost", "tied")]
        # A match that was under way may have finished since.
        assert set(download("--bot", "climber", *results)["files"]) >= set(everything["files"])
    assert download("--bot", "climber", "--version", 9)["files"] == []
    assert len(everything["files"]) >= 3
    assert everything["kept"] >= 1
    assert everything["downloaded"] == len(everything["files"]) - everything["kept"]
    for file in (tmp_path / "replays").iterdir():
        assert verify(file).header.game == GAME

    write_bot(folder, "raise SystemExit('\\x1b[31m[bold]no luck')")
    rejected = ladder("submit", folder / "bot.py", "--no-enter")
    assert rejected.exit_code == 1
    assert "climber v2 was rejected" in rejected.stderr
    assert "[bold]no luck" in rejected.stderr
    assert "\x1b" not in rejected.stderr


@pytest.mark.parametrize("bot", ["folder", "random"])
def test_connect_plays_on_the_ladder_and_ctrl_c_forfeits_nothing(
    api, playing, settings, tmp_path, bot
):
    name = f"ada-{GAME}-random" if bot == "random" else "caller"
    arguments = ["random", "--game", GAME] if bot == "random" else [write_bot(tmp_path / name)]
    if bot == "folder":
        # Registered elsewhere, and the key that this machine remembers no longer works.
        api.post("bots/", json={"name": name, "game": GAME, "kind": "remote"}).raise_for_status()
        with credentials.editing() as stored:
            stored.account(stored.url).keys[name] = "bot_stale"
        arguments.append("--replace-key")
    with Rig() as rig:
        settings.GATEWAY_ADDRESS = rig.gateway().address
        command = [sys.executable, "-m", "ladder", "connect", *arguments]
        process = rig.enter_context(subprocess.Popen(command))
        rig.callback(process.kill)
        paired = partial(api.get, "matches/", params={"bot": name})
        wait_for(lambda: paired().json()["results"] or process.poll(), "a ladder match")
        process.send_signal(signal.SIGINT)
        assert process.wait(DEADLINE_SECONDS) == 0
    matches = paired().json()["results"]
    assert {match["status"] for match in matches} == {"finished"}
    assert {seat["fault"] for match in matches for seat in match["seats"]} == {None}
    stored = credentials.load()
    assert stored.account(stored.url).keys[name] != "bot_stale"


def test_submit_and_connect_follow_a_renamed_bot_and_keep_its_key(api, tmp_path, monkeypatch):
    keys, folder = [], write_bot(tmp_path / "twin")
    monkeypatch.setattr(
        "ladder.sdk.client.Client", lambda *_, key, **__: keys.append(key) or mock.Mock()
    )
    for name in ("twin", "twin-remote"):
        assert ladder("submit", folder, "--wait", 0).exit_code == 0
        assert ladder("connect", folder).exit_code == 0
        api.patch(f"bots/{name}/", json={"name": f"new-{name}"}).raise_for_status()
    assert "new-twin v3" in ladder("submit", folder, "--wait", 0).stdout
    assert "new-twin-remote is on the ladder" in ladder("connect", folder).stdout
    assert keys == [keys[0]] * 3
    assert len(api.get("bots/?owner=ada").json()["results"]) == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["standings", "../bots"], f"not among the ladders and tournaments .*{GAME}"),
        (["standings", GAME, "--json", "--csv"], "not both"),
        (["replay", "download"], "either match numbers"),
        (["replay", "download", "999999"], "Match 999999"),
        (["replay", "download", "--bot", "nobody"], "no bot called 'nobody'"),
        (["replay", "download", "--bot=nobody", f"--bot={GAME}-greedy"], "no bot called 'nobody'"),
        (["replay", "download", "--result", "won"], "Name the bot"),
        (["submit", "absent"], "no file or folder"),
        (["submit", "lone.py"], "which game"),
        (["submit", "lone.py", "--game", "chess"], "no game 'chess'"),
        (["submit", "lone.py", "--name", f"{GAME}-greedy"], "is taken"),
        (["submit", "lone.py", "--game", GAME, "--ladder", "other"], f"ladders for {GAME} are"),
    ],
)
def test_a_mistake_is_named(api, tmp_path, monkeypatch, arguments, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lone.py").write_text(BOT)
    with pytest.raises(Refusal, match=complaint):
        ladder(*arguments)


def test_a_site_that_is_away_or_damaged_credentials_get_one_line():
    with pytest.raises(Refusal, match="Cannot reach"):
        ladder("login", f"127.0.0.1:{free_port()}", "--token", "t")
    credentials.path().parent.mkdir()
    credentials.path().write_text("{")
    with pytest.raises(Refusal, match="Mend or delete it"):
        ladder("standings")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Ladder.Example", "https://ladder.example"),
        (" https://ladder.example:443/api/v1/ ", "https://ladder.example"),
        ("localhost:8000", "http://localhost:8000"),
        ("localhost.example", "https://localhost.example"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_a_site_is_one_address_however_it_is_typed(typed, url):
    assert site_url(typed) == url


def test_a_version_is_tried_before_it_goes_live(api, playing, tmp_path, monkeypatch):
    def answer(*arguments):
        return json.loads(ladder(*arguments, "--json").stdout)

    def listed():
        return [(row["status"], row["note"]) for row in answer("versions")["versions"]]

    folder = write_bot(tmp_path / "trier")
    monkeypatch.chdir(folder)
    ladder("submit", "--no-enter")
    write_bot(folder, f"{BOT}# Another.\n")
    assert "ladder rollback trier 2" in ladder("submit", "--no-live", "--note", "[b]Deeper").stdout
    assert listed() == [("ready", "[b]Deeper"), ("active", "")]
    assert "[b]Deeper" in ladder("versions").stdout

    terms = "--games", 2, "--seed", "monday", "--option", "round_cap=2"
    played = answer("challenge", ".@2", ".", "Random", *terms)["matches"]
    assert [[(seat["bot"], seat["version"]) for seat in match["seats"]] for match in played] == [
        [("trier", 2), ("trier", 1), (f"{GAME}-random", 1)],
        [(f"{GAME}-random", 1), ("trier", 2), ("trier", 1)],
    ]
    replay = api.get(f"matches/{played[0]['id']}/replay/").content
    assert verify(io.BytesIO(replay)).header.seed == "monday"

    compared = ladder("versions", "--compare", 2, 1, "--max-games", 2).stdout
    assert "whether v2 is stronger than v1" in compared and "2 games" in compared

    for words, live in [(["2"], 2), (["trier@v1"], 1), ([folder, 2], 2)]:
        assert answer("rollback", *words)["number"] == live
    assert [status for status, _ in listed()] == ["active", "retired"]


@pytest.fixture
def dialler(api, tmp_path):
    """A bot that was registered on the site: its folder, and the key that was shown."""
    made = api.post("bots/", json={"name": "dialler", "game": GAME, "kind": "remote"})
    return write_bot(tmp_path / "dialler"), made.json()["key"]


@pytest.fixture
def gateway(api, settings, monkeypatch):
    """A real one, which `connect` leaves once it has been admitted."""
    dispatch = Client._dispatch

    def leave(client, *arguments):
        dispatch(client, *arguments)
        client.drain()

    monkeypatch.setattr(Client, "_dispatch", leave)
    with Rig() as rig:
        settings.GATEWAY_ADDRESS = rig.gateway().address
        yield settings.GATEWAY_ADDRESS


def test_connect_takes_the_key_that_the_site_showed(api, dialler, gateway, url, monkeypatch):
    folder, key = dialler
    with monkeypatch.context() as stranger:
        stranger.setenv("LADDER_CONFIG", str(folder / "none"))
        stranger.setenv("LADDER_URL", f"127.0.0.1:{free_port()}")
        connect = partial(ladder, "connect", folder, "--address", gateway, "--key")
        assert connect(key).stdout.startswith(f"dialler is connected to {gateway}.\n")
        for arguments, complaint in [
            (["bot_wrong", "--replace-key"], "turned the bot away"),
            ([""], "No bot key"),
            ([key, "--name", "other"], "that of dialler, and not of other"),
            ([key, "--new-version"], "not logged in"),
        ]:
            with pytest.raises(Refusal, match=complaint):
                connect(*arguments)
    monkeypatch.setenv("LADDER_BOT_KEY", key)
    assert "dialler is on the ladder" in ladder("connect", folder, "--new-version").stdout
    assert api.get("bots/dialler/").json()["version"] == 2
    assert credentials.load().account(url).keys == {"dialler": key}


@pytest.mark.parametrize("remembered", [{}, {"dialler": "bot_stale"}])
def test_connect_replaces_a_key_only_when_told_to(dialler, gateway, url, monkeypatch, remembered):
    folder, key = dialler
    with credentials.editing() as stored:
        stored.account(url).keys = remembered
    with pytest.raises(Refusal, match="or add --replace-key"):
        ladder("connect", folder, typed="y\n")
    monkeypatch.setattr("ladder.cli.connect_keys._can_ask", lambda: True)
    with pytest.raises(Refusal, match="no working key"):
        ladder("connect", folder, typed="\n")
    assert Bot.objects.filter(key_hash=hash_key(key)).exists()
    assert "dialler is connected" in ladder("connect", folder, typed="y\n").stdout
    assert not Bot.objects.filter(key_hash=hash_key(key)).exists()
