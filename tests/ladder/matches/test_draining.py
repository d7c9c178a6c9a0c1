from ladder.bots.models import Presence
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME, add_workers, client_of, house_bot, remote_bot


def test_every_door_gives_a_draining_bot_the_true_reason(ada, organiser):
    add_workers()
    api, bots = client_of(organiser), [remote_bot(ada, "far", capacity=1), house_bot("random")]
    challenge = {"game": GAME, "bots": [bot.name for bot in bots]}
    queued = api.post("/api/v1/matches/", challenge).json()["id"]
    api.post("/api/v1/ladders/", {"slug": "main", "game": GAME, "table_size": 2})
    api.post("/api/v1/ladders/main/entries/", {"bot": "far"})
    Presence.objects.update(capacity=0)

    # It is in no match, so it is not what this one waits for.
    assert api.get(f"/api/v1/matches/{queued}/").json()["waiting_for"] == "Every worker is busy."
    assert "far is draining" in api.post("/api/v1/matches/", challenge).json()["detail"]
    assert "It is draining" in api.get("/api/v1/ladders/main/entries/far/").json()["left_out"]
    assert "By ada draining" in words(visitor().get("/bots/far/"))
