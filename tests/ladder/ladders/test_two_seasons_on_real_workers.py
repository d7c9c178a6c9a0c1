import io

from engines.verify import verify
from tests.ladder.cli.test_rules_flag import THINKER
from tests.support.site import wait_for


def test_one_site_runs_a_season_of_each_version_together(site):
    api = site.api(site.add_user("olive", organiser=True)["token"])
    api.post("bots/", json={"name": "mine", "game": "manila", "kind": "hosted"}).raise_for_status()
    ladders = {"old": 1, "new": 2}
    for slug, version in ladders.items():
        terms = {"slug": slug, "game": "manila", "table_size": 2, "rules_version": version}
        api.post("ladders/", json=terms | {"idle_matches_per_hour": 0}).raise_for_status()
        api.delete(f"ladders/{slug}/entries/manila-search/").raise_for_status()
        api.post(f"ladders/{slug}/entries/", json={"bot": "mine"}).raise_for_status()
    api.post("bots/mine/versions/", files={"file": ("bot.py", THINKER)}).raise_for_status()

    for slug, version in ladders.items():
        route = f"ladders/{slug}/entries/mine/"
        wait_for(lambda route=route: api.get(route).json()["games"], f"a rating on {slug}")
        found = api.get("matches/", params={"ladder": slug, "bot": "mine", "status": "finished"})
        for match in found.json()["results"]:
            replay = verify(io.BytesIO(api.get(match["replay"]).content))
            assert (match["rules_version"], replay.header.rules_version) == (version, version)
            assert replay.faults == [None, None]
