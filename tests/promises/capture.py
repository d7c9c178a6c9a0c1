"""Keeps samples of a release for later ones to honour: python -m tests.promises.capture VERSION"""

import json
import os
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

import django

from engines import game_ids
from tests.promises.releases import RELEASES_FOLDER
from tests.support.site import AS_RELEASED, new_site, wait_for

GAME = "manhattan-project"
TERMS = {"game": GAME, "options": {"round_cap": 4}}
BOT = """from ladder.sdk import run


def choose(turn):
    state = turn.imagine()
    assert state.view(turn.seat) == turn.view and turn.time_left_ms > 0
    state.clone().apply(turn.moves[-1])
    return state.default_move()


run(choose)
"""
ANSWERS = [
    "me/",
    "bots/veteran/",
    "bots/veteran/versions/1/",
    "ladders/spring/standings/",
    "ladders/spring/entries/veteran/history/",
    "tournaments/cup/",
    "tournaments/cup/standings/",
    "tournaments/cup/rounds/",
]


def run(site, *arguments):
    site.ladder(*arguments).check_returncode()


def capture_site(site, folder):
    token = site.add_user("ada", organiser=True)["token"]
    # Before the first start, so that the sample stays small.
    pause = "from ladder.ladders.models import Ladder; Ladder.objects.update(paused=True)"
    run(site, "manage", "shell", "-c", pause)
    site.start("--trust-bots")
    api = site.api(token)

    def post(route, **body):
        api.post(route, json=body).raise_for_status()

    post("bots/", name="veteran", game=GAME, kind="hosted")
    with (folder / "bot.zip").open("rb") as archive:
        api.post("bots/veteran/versions/", files={"file": archive}).raise_for_status()
    wait_for(lambda: api.get("bots/veteran/").json()["version"], "the validation")
    bots = ["veteran", f"{GAME}-random", f"{GAME}-greedy"]
    now = datetime.now(UTC).isoformat()
    post(
        "tournaments/", slug="cup", format="swiss", table_size=2, starts_at=now, bots=bots, **TERMS
    )
    wait_for(lambda: api.get("tournaments/cup/").json()["status"] == "finished", "the cup")
    post("ladders/", slug="spring", table_size=3, **TERMS)
    post("ladders/spring/entries/", bot="veteran")
    wait_for(lambda: api.get("ladders/spring/entries/veteran/history/").json()["results"], "Elo")
    post("ladders/spring/close/")
    answers = {route: api.get(route).raise_for_status().json() for route in ANSWERS}
    site.stop()
    run(site, "backup", folder / "site.zip")
    challenge = TERMS | {"bots": bots[:2]}
    write(folder / "site.json", {"token": token, "challenge": challenge, "answers": answers})


def write(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


def capture(folder):
    folder.mkdir(parents=True)
    with ZipFile(folder / "bot.zip", "w") as archive:
        archive.writestr("veteran/player.py", BOT)
        archive.writestr("veteran/bot.toml", f'game = "{GAME}"\r\nrun = "python player.py"\r\n')
    with tempfile.TemporaryDirectory() as scratch, new_site(Path(scratch), **AS_RELEASED) as site:
        for game in game_ids():
            replay = folder / f"{game}.jsonl.gz"
            run(site, "play", game, "greedy", "greedy", "--seed=release", "--replay", replay)
        capture_site(site, folder)
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        django.setup()
        from tests.promises.surface import SURFACES

        for surface in SURFACES:
            write(folder / f"{surface.__name__}.json", surface())


if __name__ == "__main__":
    capture(RELEASES_FOLDER / sys.argv[1])
