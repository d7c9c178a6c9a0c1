import pytest

from engines import game_ids
from ladder.bots import services
from ladder.bots.models import Bot
from tests.support.rows import GAME, client_of, house_bot, remote_bot


def register(user, **changes):
    body = {"name": "dial-in", "game": GAME, "kind": "remote"} | changes
    return client_of(user).post("/api/v1/bots/", body)


def test_a_remote_bots_key_is_shown_once_and_kept_as_a_hash(ada):
    created = register(ada).json()
    assert (created["owner"], created["version"], created["online"]) == ("ada", 1, False)
    assert Bot.objects.get().key_hash == services.hash_key(created["key"]) != created["key"]
    assert "key" not in client_of(ada).get("/api/v1/bots/dial-in/").json()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "TAKEN"),
        ("name", "a/b"),
        ("name", f"{GAME}-Greedy"),
        ("game", "chess"),
        ("kind", "house"),
    ],
)
def test_a_refusal_names_the_field(ada, bob, field, value):
    remote_bot(bob, "taken")
    response = register(ada, **{field: value})
    assert (response.status_code, list(response.json())) == (400, [field, "detail"])


def test_an_owner_has_a_quota_of_bots(ada, settings):
    settings.BOTS_PER_OWNER = 1
    register(ada)
    response = register(ada, name="second")
    assert response.status_code == 429
    assert "most allowed" in response.json()["detail"]


def test_only_the_owner_or_an_organiser_changes_a_bot(ada, bob, organiser):
    bot = remote_bot(ada, "mine")
    statuses = [
        client_of(user).patch("/api/v1/bots/mine/", {"description": str(user)}).status_code
        for user in (None, bob, organiser, ada)
    ]
    assert statuses == [401, 403, 200, 200]
    bot.refresh_from_db()
    assert bot.description == "ada"


def test_rotating_a_key_replaces_it(ada):
    bot = remote_bot(ada, "mine")
    key = client_of(ada).post("/api/v1/bots/mine/key/").json()["key"]
    assert Bot.objects.get().key_hash == services.hash_key(key) != bot.key_hash


def test_a_benched_bots_owner_is_told_once_and_can_bring_it_back(ada):
    bot = remote_bot(ada, "mine")
    for _ in range(2):
        services.bench(bot, "It kept timing out.")
    assert "It kept timing out." in ada.notices.get().text
    assert client_of(ada).post("/api/v1/bots/mine/unbench/").json()["benched"] == ""


def test_the_list_is_public_filtered_and_paged(ada):
    house_bot("random")
    for name in "abc":
        remote_bot(ada, name)
    stranger = client_of(None)
    first = stranger.get("/api/v1/bots/?owner=ada&page_size=2").json()
    rest = stranger.get(first["next"]).json()
    assert list(first) == ["next", "previous", "results"]
    assert [bot["name"] for bot in first["results"] + rest["results"]] == ["c", "b", "a"]


def test_games_come_with_player_counts_options_and_schemas(db):
    stranger = client_of(None)
    assert [game["id"] for game in stranger.get("/api/v1/games/").json()["results"]] == game_ids()
    game = stranger.get(f"/api/v1/games/{GAME}/").json()
    assert game["players"] == [2, 3, 4, 5]
    assert set(game["schemas"]) == {"options", "components", "view", "move", "event"}
    assert stranger.get("/api/v1/games/chess/").status_code == 404
