import gzip
import json
from datetime import UTC, datetime

from tests.support.rows import GAME
from tests.support.site import wait_for

FIRST_MOVE = """\
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        print(json.dumps({"type": "ready"}), flush=True)
    elif message["type"] == "decide":
        print(json.dumps({"type": "move", "id": message["id"], "index": 0}), flush=True)
"""
# The format, its table size, its game, and the fewest matches that it can take.
TOURNAMENTS = [
    ("round-robin", 3, "manila", 3),
    ("swiss", 3, "manila", 3),
    ("knockout", 2, GAME, 2),
    ("double-elimination", 2, GAME, 4),
]


def test_each_format_runs_to_its_end(site):
    api = site.api(site.add_user("olive", organiser=True)["token"])
    api.post("bots/", json={"name": "mine", "game": "manila", "kind": "hosted"}).raise_for_status()
    api.post("bots/mine/versions/", files={"file": ("bot.py", FIRST_MOVE)}).raise_for_status()
    for format, size, game, _ in TOURNAMENTS:
        bots = [f"{game}-random", f"{game}-greedy", "mine"][:size]
        now = datetime.now(UTC).isoformat()
        fields = {"slug": format, "format": format, "game": game, "table_size": size}
        api.post("tournaments/", json=fields | {"starts_at": now, "bots": bots}).raise_for_status()

    def results(route, **query):
        return api.get(route, params=query).json()["results"]

    wait_for(lambda: len(results("tournaments/", status="finished")) == 4, "four tournaments")

    for format, size, _, fewest in TOURNAMENTS:
        matches = results("matches/", tournament=format)
        assert len(matches) >= fewest
        assert {match["status"] for match in matches} == {"finished"}
        rows = results(f"tournaments/{format}/standings/")
        assert [(row["games"], row["forfeits"]) for row in rows] == [(len(matches), 0)] * size
        last = results(f"tournaments/{format}/rounds/")[-1]["tables"][0]["seats"]
        assert {seat["bot"]: seat["place"] for seat in last}[rows[0]["bot"]] == 1
        replays = [gzip.decompress(api.get(match["replay"]).content) for match in matches]
        seeds = {json.loads(replay.splitlines()[0])["seed"] for replay in replays}
        assert len(seeds) == len(matches) / size


def test_a_ladders_set_shares_one_deal_which_is_published_at_its_end(site):
    api = site.api(site.add_user("oscar", organiser=True)["token"])
    api.post("bots/", json={"name": "dealt", "game": "manila", "kind": "hosted"}).raise_for_status()
    api.post("bots/dealt/versions/", files={"file": ("bot.py", FIRST_MOVE)}).raise_for_status()
    fields = {"slug": "sets", "game": "manila", "table_size": 2, "idle_matches_per_hour": 0}
    api.post("ladders/", json=fields | {"shared_deals": True}).raise_for_status()
    api.delete("ladders/sets/entries/manila-search/").raise_for_status()
    api.post("ladders/sets/entries/", json={"bot": "dealt"}).raise_for_status()
    paired = wait_for(lambda: api.get("matches/?ladder=sets&bot=dealt").json()["results"], "a set")
    api.patch("ladders/sets/", json={"paused": True}).raise_for_status()
    series = api.get(f"matches/{paired[-1]['id']}/").json()["series"]
    headers = []
    for route in (f"matches/{match}/replay/" for match in series):
        wait_for(lambda route=route: api.get(route).is_success, "the replay")
        headers.append(json.loads(gzip.decompress(api.get(route).content).splitlines()[0]))
    first, second = headers
    assert (first["seed"], first["seats"]) == (second["seed"], second["seats"][::-1])
