"""deploy/compose.yaml and the manual's recipes. The tests share one site, and stop it last."""

import json
import os
import re
import ssl
import sys
from contextlib import closing
from http.client import HTTPSConnection

import httpx
import psycopg
import pytest
import yaml

from tests.deploy.compose import DEPLOY, Deployment, documented
from tests.support.network import refusing_proxy
from tests.support.servers import Postgres, find_program
from tests.support.site import wait_for

GAME = "manhattan-project"
OLD_BACKUP = DEPLOY.parent / "tests/promises/upgrades/1.0.0"
BOT = """
import os, time
from ladder.sdk import connect

def choose(turn):
    while os.path.exists("think"):
        time.sleep(0.05)
    return turn.moves[0]

connect(choose)
"""


@pytest.fixture(scope="module")
def proxy():
    with refusing_proxy() as proxy:
        yield proxy


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, proxy):
    find_program("redis-server")
    folder = tmp_path_factory.mktemp("deployment")
    with Postgres() as postgres, Deployment(folder, postgres.port, proxy.settings) as site:
        ((verb, *arguments),) = documented("Backup, restore")
        assert verb == "run"
        restored = site.run(arguments, here=OLD_BACKUP)
        assert restored.returncode == 0, restored.stderr
        # The cores are for the test's own matches.
        query(site, "UPDATE ladders_ladder SET paused = true RETURNING id")
        site.up()
        wait_for(site.is_ready, "the site behind its proxy")
        yield site


def query(deployment, statement, *values):
    with psycopg.connect(deployment.environment("web")["DATABASE_URL"]) as database:
        return database.execute(statement, values).fetchall()


@pytest.fixture(scope="module")
def web(deployment):
    """An organiser's client. Their remote bot, `far`, is connected over TLS."""
    verb, service, *command = documented("A deployment")[-1]
    assert verb == "exec"
    added = deployment.execute(service, *command, "--json")
    web = deployment.https()
    web.headers["Authorization"] = f"Bearer {yaml.safe_load(added.stdout)['token']}"
    bot = web.post("/api/v1/bots/", json={"name": "far", "game": GAME, "kind": "remote"}).json()
    dial = {
        "LADDER_GATEWAY_ADDRESS": web.get("/api/v1/site/").json()["gateway"],
        "LADDER_BOT_KEY": bot["key"],
        "LADDER_CA_FILE": str(deployment.certificate),
    }
    assert dial["LADDER_GATEWAY_ADDRESS"].startswith("grpcs://")
    process = deployment.launch("bot", [sys.executable, "-c", BOT], os.environ | dial)
    wait_for(lambda: web.get("/api/v1/bots/far/").json()["online"], "the bot")
    yield web
    process.kill()


def challenge(web):
    terms = {"game": GAME, "bots": ["far", f"{GAME}-random"], "options": {"round_cap": 5}}
    return web.post("/api/v1/matches/", json=terms).json()["id"]


def test_the_restore_recipe_takes_a_backup_of_the_first_release(deployment):
    stored = json.loads((OLD_BACKUP / "site.json").read_text())
    old_login = {"Authorization": f"Bearer {stored['token']}"}
    bots = deployment.https().get("/api/v1/bots/", headers=old_login).json()["results"]
    assert {bot["name"] for bot in stored["answers"]["bots/"]["results"]} <= {
        bot["name"] for bot in bots
    }


def test_a_bot_connects_over_tls_and_its_match_is_played_and_logged(deployment, web, proxy):
    match_id = challenge(web)
    address = f"/api/v1/matches/{match_id}/"
    replay = wait_for(lambda: web.get(address).json()["replay"], "the match")
    assert [seat["fault"] for seat in web.get(address).json()["seats"]] == [None, None]
    assert replay.startswith(deployment.url)
    assert web.get(replay).is_success
    logged = map(yaml.safe_load, (deployment.folder / "web.log").read_text().splitlines())
    assert match_id in [line.get("match") for line in logged]
    assert proxy.heard == []


def test_plain_http_is_sent_to_https_and_the_site_is_styled(deployment):
    plain = httpx.get(f"http://127.0.0.1:{deployment.ports['80']}/")
    assert plain.headers["Location"].startswith("https://")
    assert "max-age" in deployment.https().get("/").headers["Strict-Transport-Security"]
    for file in ("ladder/theme.css", "games/manila/board.js"):
        assert deployment.https().get(f"/static/{file}").is_success


def test_the_proxys_own_refusal_of_an_api_request_is_json(deployment):
    trusted = ssl.create_default_context(cafile=deployment.certificate)
    with closing(HTTPSConnection("localhost", deployment.ports["443"], context=trusted)) as proxy:
        proxy.request("POST", "/api/v1/bots/far/versions/", headers={"Content-Length": 10**9})
        answer = proxy.getresponse()
        assert (answer.status, answer.headers["Content-Type"]) == (413, "application/json")
        assert "larger" in yaml.safe_load(answer.read())["detail"]


def test_djangos_deployment_check_is_clean(deployment):
    checked = deployment.execute(
        "web", "ladder", "manage", "check", "--deploy", "--fail-level=DEBUG"
    )
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LADDER_SECRET_KEY", ""),
        ("DATABASE_URL", ""),
        ("LADDER_WORKER_TOKEN", "changeme"),
    ],
)
def test_production_refuses_to_start_without_a_secret(deployment, name, value):
    refused = deployment.execute("migrate", **{name: value})
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert name in refused.stderr


def test_a_worker_gets_only_addresses_and_a_token_under_compose_and_systemd(deployment):
    unit = (DEPLOY / "systemd/ladder-worker.service").read_text()
    example = (DEPLOY / "systemd/worker.env.example").read_text()
    worker = deployment.services["worker"]
    assert re.search(r"ExecStart=\S*/(.*)", unit)[1].split() == worker["command"][:3]
    given = {"LADDER_URL", "LADDER_WORKER_TOKEN", "REDIS_URL"}
    assert set(re.findall(r"^(\w+)=", example, re.MULTILINE)) == given
    assert set(worker["environment"]) == {*given, "LADDER_PRODUCTION"}
    assert not worker.keys() & {"env_file", "volumes"}


@pytest.mark.parametrize("workers", [0, 3])
def test_the_number_of_workers_is_kept_in_the_env_file_where_every_up_finds_it(tmp_path, workers):
    services = Deployment(tmp_path, 0, {}, WORKERS=str(workers)).services
    assert services["worker"]["scale"] == workers
    for arguments in documented("A deployment") + documented("For an operator", "upgrading"):
        assert not any(word.startswith("--scale") for word in arguments)


def test_the_upgrades_down_lets_a_match_finish_before_anything_that_it_needs_stops(deployment, web):
    assert documented("For an operator", "upgrading")[-2:] == [["down"], ["up", "--detach"]]
    (think := deployment.folder / "think").touch()
    match_id = challenge(web)
    address = f"/api/v1/matches/{match_id}/"
    wait_for(lambda: web.get(address).json()["status"] == "running", "the match")
    order = deployment.down(meanwhile=lambda: think.unlink(missing_ok=True))
    assert set(order[: order.index("worker")]) <= {"scheduler"}
    seats = "SELECT status, fault FROM matches_match m, matches_seat WHERE match_id = m.id"
    assert query(deployment, f"{seats} AND m.id = %s", match_id) == [("finished", "")] * 2
