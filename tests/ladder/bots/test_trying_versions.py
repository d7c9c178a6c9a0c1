"""Notes, versions that do not go live, and challenges that name them."""

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from ladder.access import SITE
from ladder.bots import choices, naming, services
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import services as competitions
from ladder.matches import validation
from ladder.matches.models import Match
from tests.support.rows import GAME, add_workers, client_of, finish, hosted_bot, house_bot

VERSIONS = "/api/v1/bots/mine/versions/"


@pytest.fixture
def mine(ada):
    house_bot("random")
    add_workers()
    return hosted_bot(ada, "mine")


def upload(user, code=b"print(2)", **fields):
    fields["file"] = ContentFile(code, "bot.py")
    sent = client_of(user).post(VERSIONS, fields, format="multipart")
    assert sent.status_code == 201, sent.content
    validation.tick(timezone.now())
    finish(Match.objects.latest("pk"), [1, 2])
    validation.tick(timezone.now())
    return BotVersion.objects.get(bot__name="mine", number=sent.json()["number"])


def challenge(user, *bots, **fields):
    body = {"game": GAME, "bots": bots, **fields}
    return client_of(user).post("/api/v1/matches/", body, format="json")


def test_a_version_that_is_not_to_go_live_plays_nowhere_until_it_is_chosen(ada, mine):
    held = upload(ada, go_live=False)
    assert held.status == "ready"
    assert (Bot.objects.get(name="mine").active_version.number, choices.last(mine).number) == (1, 1)
    assert client_of(ada).post(f"{VERSIONS}2/activate/").json()["status"] == "active"
    assert choices.last(mine) == held
    assert upload(ada, b"print(3)").status == "active"


def test_a_first_version_can_be_held_back_too(ada):
    house_bot("random")
    add_workers()
    services.register_bot(ada, "mine", GAME, "hosted")
    assert upload(ada, go_live=False).status == "ready"
    assert Bot.objects.get(name="mine").active_version is None
    assert challenge(ada, "mine@1", f"{GAME}-random").status_code == 201


def test_a_note_is_its_owner_s_alone_and_goes_with_the_source(ada, bob, mine, client):
    upload(ada, note="  looks <b>ahead</b>\n", go_live=False)
    notes = [client_of(user).get(f"{VERSIONS}2/").json()["note"] for user in (ada, bob, None)]
    assert notes == ["looks <b>ahead</b>", None, None]
    assert "looks" not in client.get("/bots/mine/").text
    client.force_login(ada)
    assert "looks &lt;b&gt;ahead" in client.get("/bots/mine/").text
    api = client_of(ada)
    assert api.patch(f"{VERSIONS}2/", {"note": "x" * 201}).status_code == 400
    assert api.patch(f"{VERSIONS}2/", {"note": "Deeper."}).json()["note"] == "Deeper."
    api.delete(f"{VERSIONS}2/")
    assert api.get(f"{VERSIONS}2/").json()["note"] == ""


def test_only_its_owner_seats_a_version_that_is_not_live(ada, bob, mine):
    upload(ada, go_live=False)
    seats = challenge(ada, "mine@2", "MINE@v1").json()["seats"]
    assert [seat["version"] for seat in seats] == [2, 1]
    assert challenge(bob, "mine@1", "mine").status_code == 201
    services.reject(services.add_version(mine), "crashed", "")
    for user, name, cause in [
        (bob, "mine@2", "Only its owner"),
        (ada, "mine@3", "mine v3 is rejected"),
        (ada, "mine@4", "mine has no version 4"),
        (ada, "other@1", "no bot called other@1"),
    ]:
        assert cause in challenge(user, name, "mine").json()["detail"]


def test_a_competition_that_is_named_by_a_number_is_not_taken_for_a_version(organiser):
    year = competitions.create(SITE, slug="2031", game=GAME)
    bot, _ = services.register_bot(organiser, "agent", GAME, "remote", competition=year)
    assert naming.bot_or_version(organiser, "agent@2031") == bot
    assert naming.bot_or_version(organiser, "agent@2031@1") == bot.active_version


def test_a_series_rotates_the_seats_and_deals_as_a_local_one_does(ada, mine, settings):
    names = ["mine", f"{GAME}-random", f"{GAME}-greedy"]
    series = challenge(ada, *names, games=3, seed="deal").json()["series"]
    matches = [Match.objects.get(pk=pk) for pk in series]
    assert [match.seed for match in matches] == ["deal", "deal/1", "deal/2"]
    assert [match.seats.get(bot=mine).number for match in matches] == [0, 1, 2]
    assert all(match.seed_was_chosen and match.its_series == series for match in matches)

    unseeded = Match.objects.filter(pk__in=challenge(ada, *names, games=2).json()["series"])
    assert len({match.seed for match in unseeded if not match.seed_was_chosen}) == 2
    assert challenge(ada, *names, seed="f" * 64).status_code == 201
    for wrong in [{"seed": "f" * 64, "games": 2}, {"seed": "a\tb"}, {"games": 21}]:
        assert challenge(ada, *names, **wrong).status_code == 400
    settings.CHALLENGES_PER_HOUR = 8
    assert "have 2 left" in challenge(ada, *names, games=3).json()["detail"]
    assert Match.objects.count() == 6
