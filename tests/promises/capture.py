"""Keeps samples of a release for later ones to honour: python -m tests.promises.capture VERSION"""

import json
import os
import sys
import tempfile
from datetime import UTC, datetime
from functools import partial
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
    assert state.view(turn.seat).rules_version == turn.game.rules_version
    state.clone().apply(turn.moves[-1])
    return state.default_move()


run(choose)
"""
CLASS = "competitions/cs101/"
ANSWERS = [
    "me/",
    "bots/veteran/",
    "bots/veteran/versions/1/",
    "bots/veteran/data/",
    "ladders/spring/standings/",
    "ladders/spring/entries/veteran/history/",
    "tournaments/cup/",
    "tournaments/cup/standings/",
    "tournaments/cup/rounds/",
    CLASS,
    f"{CLASS}teams/",
    f"{CLASS}log/",
    f"{CLASS}milestones/m1/marks/",
    f"{CLASS}milestones/m1/overrides/",
]
DOWNLOADS = [f"{CLASS}marks.csv"]


def run(site, *arguments):
    site.ladder(*arguments).check_returncode()


def send(api, route, **body):
    api.post(route, json=body).raise_for_status()


def upload(api, bot, archive):
    api.post(
        f"bots/{bot}/versions/", files={"file": (archive.name, archive.read_bytes())}
    ).raise_for_status()
    wait_for(lambda: api.get(f"bots/{bot}/").json()["version"], "the validation")


def fill_arena(api, archive, bots):
    post = partial(send, api)
    post("bots/", name="veteran", game=GAME, kind="hosted")
    upload(api, "veteran", archive)
    api.post("bots/veteran/data/", files={"file": ("book.txt", b"e4")}).raise_for_status()
    now = datetime.now(UTC).isoformat()
    post(
        "tournaments/", slug="cup", format="swiss", table_size=2, starts_at=now, bots=bots, **TERMS
    )
    wait_for(lambda: api.get("tournaments/cup/").json()["status"] == "finished", "the cup")
    post("ladders/", slug="spring", table_size=3, shared_deals=True, **TERMS)
    api.delete(f"ladders/spring/entries/{GAME}-search/").raise_for_status()
    post("ladders/spring/entries/", bot="veteran")
    wait_for(lambda: api.get("ladders/spring/entries/veteran/history/").json()["results"], "Elo")
    post("ladders/spring/close/")


def fill_class(host, member, archive):
    post, milestone = partial(send, host), f"{CLASS}milestones/m1/"
    post("competitions/", slug="cs101", team_size=2, **TERMS)
    roster = "name,email,student id,team\nZoë Roe,zoe@example.org,007,Blue\n".encode()
    host.post(f"{CLASS}roster/", files={"file": ("roster.csv", roster)}).raise_for_status()
    post(f"{CLASS}members/", user="grace")
    send(member, "bots/", name="agent", kind="hosted", competition="cs101")
    upload(member, "agent@cs101", archive)
    now = datetime.now(UTC).isoformat()
    post(f"{CLASS}milestones/", slug="m1", due_at=now, opponents=["greedy"], games=2)
    wait_for(lambda: host.get(milestone).json()["status"] == "finished", "the marks")
    post(f"{milestone}overrides/", team="Blue", points=0.5, reason="Handed in on paper.")
    post(f"{milestone}release/")


def capture_site(site, folder):
    token = site.add_user("ada", organiser=True)["token"]
    member = site.api(site.add_user("grace")["token"])
    # Before the first start, so that the sample stays small.
    pause = "from ladder.ladders.models import Ladder; Ladder.objects.update(paused=True)"
    run(site, "manage", "shell", "-c", pause)
    site.start("--trust-bots")
    api, bots = site.api(token), ["veteran", f"{GAME}-random", f"{GAME}-greedy"]
    fill_arena(api, folder / "bot.zip", bots)
    fill_class(api, member, folder / "bot.zip")
    expected = {
        "token": token,
        "challenge": TERMS | {"bots": bots[:2]},
        # These first, since a competition's log records them.
        "downloads": {route: api.get(route).raise_for_status().text for route in DOWNLOADS},
        "answers": {route: api.get(route).raise_for_status().json() for route in ANSWERS},
    }
    site.stop()
    run(site, "backup", folder / "site.zip")
    write(folder / "site.json", expected)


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
