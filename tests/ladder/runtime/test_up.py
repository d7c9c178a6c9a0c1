"""`ladder up` as its users meet it. The tests share one site, and restart it last."""

import gzip
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from engines import game_ids
from ladder.rating.elo import rating_changes
from ladder.runtime import supervisor
from ladder.runtime.addresses import listening
from tests.support.network import refusing_proxy
from tests.support.site import (
    AS_RELEASED,
    DEADLINE_SECONDS,
    free_port,
    has_ended,
    new_site,
    wait_for,
)

GAME = "manhattan-project"
FEW_LINES = """
from ladder.sdk import connect

connect(lambda turn: turn.moves[0])
"""


@pytest.fixture(scope="module")
def proxy():
    with refusing_proxy() as proxy:
        yield proxy


@pytest.fixture(scope="module")
def site(tmp_path_factory, proxy):
    """In a shell that is set up for a company's network, and for another project's Celery."""
    celery = {f"CELERY_BROKER_{name}": "memory://" for name in ("URL", "READ_URL", "WRITE_URL")}
    celery |= {f"CELERY_{name}": "absent" for name in ("CONFIG_MODULE", "LOADER", "RESULT_BACKEND")}
    settings = {**proxy.settings, **celery, **AS_RELEASED}
    with new_site(tmp_path_factory.mktemp("site"), **settings) as demo:
        demo.start("--demo", "--cores=3")
        demo.quieten()
        # On a slow machine it would begin, and could end, before its test.
        demo.first_login().post("tournaments/demo-cup/pause/").raise_for_status()
        yield demo


def standing(api, ladder, bot):
    rows = api.get(f"ladders/{ladder}/standings/").json()["results"]
    return next(row for row in rows if row["bot"] == bot)


def test_the_first_start_prints_the_address_and_a_login_that_works(site):
    assert site.url in site.output()
    assert site.first_login().get("me/").json()["organiser"]


def test_cores_sets_the_matches_at_once(site):
    show = "print(Worker.objects.get(queue='core').slots)"
    assert site.ladder("manage", "shell", "-c", show).stdout.split()[-1] == "3"


def test_a_newcomers_remote_bot_is_rated_and_its_replay_verifies(site, tmp_path):
    api = site.api(site.add_user("ada")["token"])
    key = api.post("bots/", json={"name": "first", "game": GAME, "kind": "remote"}).json()["key"]
    api.post(f"ladders/{GAME}/entries/", json={"bot": "first"}).raise_for_status()
    dial = {"LADDER_GATEWAY_ADDRESS": api.get("site/").json()["gateway"], "LADDER_BOT_KEY": key}
    with subprocess.Popen([sys.executable, "-c", FEW_LINES], env=site.environment | dial) as bot:
        try:
            wait_for(lambda: standing(api, GAME, "first")["games"], "a rated match")
            api.delete(f"ladders/{GAME}/entries/first/").raise_for_status()
            # Killed, it would leave a match that keeps the example bot waiting.
            bot.send_signal(signal.SIGINT)
            assert bot.wait(DEADLINE_SECONDS) == 0
        finally:
            bot.kill()
    match = api.get("matches/?bot=first&status=finished").json()["results"][-1]
    assert [seat["fault"] for seat in match["seats"]] == [None] * 3
    history = api.get(f"ladders/{GAME}/entries/first/history/").json()["results"]
    ledger = api.get(f"ladders/{GAME}/ledger/?page_size=500").json()["results"]
    lines = [line for line in ledger if line["match"] == history[0]["match"]]
    # A tie of all three, which is common here, may move no rating.
    changes = rating_changes(*([line[name] for line in lines] for name in ("elo_before", "place")))
    own = [line["bot"] for line in lines].index("first")
    assert history[0]["elo"] == pytest.approx(1500 + changes[own], abs=0.1)

    replay = tmp_path / "match.jsonl.gz"
    replay.write_bytes(site.api().get(match["replay"]).content)
    assert site.ladder("replay", "verify", replay).returncode == 0
    lines = gzip.decompress(replay.read_bytes()).splitlines(keepends=True)
    replay.write_bytes(gzip.compress(b"".join(lines[:5] + lines[6:])))
    refused = site.ladder("replay", "verify", replay)
    assert refused.returncode == 1
    assert "line 6" in refused.stdout + refused.stderr


def test_the_demo_rates_an_example_bot_in_every_game_and_schedules_a_cup(site):
    api = site.api()
    for game in game_ids():
        wait_for(lambda game=game: standing(api, game, f"{game}-example")["games"], game)
        assert standing(api, game, f"{game}-example")["forfeits"] == 0
    organiser = site.first_login()
    assert organiser.post("tournaments/demo-cup/cancel/").status_code == 200
    for game in set(game_ids()) - {GAME}:
        organiser.patch(f"ladders/{game}/", json={"paused": True}).raise_for_status()


def test_nothing_went_to_the_proxy_and_nothing_was_out_of_reach(site, proxy):
    assert site.ladder("standings", GAME, LADDER_URL=site.url).returncode == 0
    assert proxy.heard == []
    assert not re.search("Cannot (reach|connect)", site.output())


def test_a_slow_start_says_what_it_waits_for(monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "SLOW_START_SECONDS", 0)
    assert supervisor.Supervisor().wait_for("the gateway", lambda: bool(caplog.records))
    assert caplog.messages == ["Still waiting for the gateway"]


def test_a_port_or_a_data_folder_in_use_gets_one_clear_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = site.ladder("up", f"--port={port}")
    message = f"ladder: Port {port} is in use. Choose another with --port.\n"
    assert (refused.returncode, refused.stderr) == (1, message)
    refused = site.ladder("up", f"--port={free_port()}", f"--grpc-port={free_port()}")
    assert refused.returncode == 1
    assert re.fullmatch(r"ladder: Another `ladder up` is using .*\n", refused.stderr)


def test_a_taken_name_gets_one_clear_line(site):
    refused = site.ladder("user", "add", "Organiser")
    assert refused.returncode == 1
    assert refused.stderr == "ladder: Cannot add 'Organiser'. That name is taken.\n"


def test_the_sites_roles_are_started_again_and_play_goes_on(site):
    def games():
        return standing(site.api(), GAME, f"{GAME}-example")["games"]

    # Not the workers or the broker, whose matches would first wait out a lease.
    children = psutil.Process(site.process.pid).children()
    roles = [each for each in children if not re.search("--queue|broker", str(each.cmdline()))]
    assert len(roles) >= 3
    for role in roles:
        role.kill()
    wait_for(lambda: site.output().count("starts again") >= len(roles), "the restarts")
    wait_for(lambda: listening("127.0.0.1", site.port), "the web server")
    before = games()
    wait_for(lambda: games() > before, "play to go on")
    assert site.output().count("starts again") == len(roles)


def test_ctrl_c_leaves_no_process_and_a_second_start_carries_on(site):
    def games():
        return standing(site.api(), GAME, f"{GAME}-example")["games"]

    before = games()
    children = psutil.Process(site.process.pid).children(recursive=True)
    site.stop()
    assert site.process.returncode == 0
    wait_for(lambda: all(map(has_ended, children)), "the roles to end", seconds=10)

    site.start("--demo")
    assert "First login" not in site.output()
    assert games() >= before
    wait_for(lambda: games() > before, "play to go on")
    assert standing(site.api(), GAME, f"{GAME}-example")["forfeits"] == 0


def test_even_killed_outright_it_leaves_no_process(site):
    children = psutil.Process(site.process.pid).children(recursive=True)
    site.process.kill()
    site.process.wait()
    wait_for(lambda: all(map(has_ended, children)), "the roles to end", seconds=30)


def test_two_commands_that_find_a_new_database_migrate_it_in_turn(tmp_path):
    with new_site(tmp_path) as fresh, ThreadPoolExecutor() as threads:
        added = threads.map(fresh.add_user, ["ada", "bob"])
        assert [user["name"] for user in added] == ["ada", "bob"]
