"""What a release stored opens, whole, in this one."""

import json

import pytest
from django.core.management import call_command

from engines.verify import verify
from tests.promises.breaks import holds
from tests.promises.releases import RELEASES
from tests.support.site import new_site, wait_for

REPLAYS = [replay for release in RELEASES for replay in sorted(release.glob("*.jsonl.gz"))]
NEWEST_RULES = {"1.0.0": 1, "1.1.0": 2}


@pytest.mark.parametrize("replay", REPLAYS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_replay_verifies(replay):
    assert verify(replay).header.rules_version == NEWEST_RULES[replay.parent.name]


@pytest.mark.service
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_site_restores_gives_the_same_answers_and_plays_on(release, tmp_path):
    expected = json.loads((release / "site.json").read_text())
    with new_site(tmp_path) as site:
        restored = site.ladder("restore", release / "site.zip")
        assert restored.returncode == 0, restored.stderr
        site.start("--trust-bots")
        api = site.api(expected["token"])
        for route, answer in expected["answers"].items():
            assert holds(api.get(route).json(), answer), route
        for route, text in expected.get("downloads", {}).items():
            assert api.get(route).text == text, route
        assert api.get("matches/1/replay/").content.startswith(b"\x1f\x8b")

        # The upload that it stored still runs, and so does the archive as its author made it.
        stored = api.post("matches/", json=expected["challenge"]).json()["id"]
        with (release / "bot.zip").open("rb") as archive:
            api.post("bots/veteran/versions/", files={"file": archive}).raise_for_status()
        wait_for(lambda: api.get(f"matches/{stored}/").json()["finished_at"], "the challenge")
        seats = api.get(f"matches/{stored}/").json()["seats"]
        assert all(seat["place"] and not seat["fault"] for seat in seats)
        version = "bots/veteran/versions/2/"
        wait_for(lambda: api.get(version).json()["status"] != "validating", "the validation")
        assert api.get(version).json()["status"] == "active"


def test_every_change_to_a_model_has_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")
