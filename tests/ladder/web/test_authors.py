import re

from django.core.files.uploadedfile import SimpleUploadedFile

from ladder.bots import services as bots
from ladder.bots.models import Bot, Worker
from ladder.ladders.services import ensure_default_ladders
from ladder.matches.models import Match
from tests.ladder.ladders.running import entry_of
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import GAME, begin

POLL = {"HX-Request": "true"}


def key_on(page):
    return re.search(r"bot_\S+", page)[0]


def test_a_remote_bot_is_registered_entered_and_given_keys(ada):
    ensure_default_ladders()
    client = visitor(ada)
    first = key_on(post(client, "/new/bot/", name="new", game=GAME, kind="remote", enter="on"))
    assert Bot.objects.get(key_hash=bots.hash_key(first)).name == "new"
    assert entry_of(Bot.objects.get(name="new")).season.ladder.slug == GAME
    second = key_on(post(client, "/bots/new/key/"))
    assert Bot.objects.get(name="new").key_hash == bots.hash_key(second) != bots.hash_key(first)
    assert "Version 2 active" in post(client, "/bots/new/versions/")


def test_a_refused_registration_keeps_what_was_typed(world, ada):
    page = post(
        visitor(ada), "/new/bot/", name="RIVAL", game=GAME, kind="hosted", description="Mine"
    )
    assert "Another bot has that name." in page and "Mine" in page


def test_an_upload_is_refused_with_the_reason_or_goes_to_validation(world, ada):
    client, address = visitor(ada), "/bots/own/versions/"
    assert "Send a source file" in post(client, address)
    refused = client.post(address, {"file": SimpleUploadedFile("bot.zip", b"no zip")}, follow=True)
    assert "flash-error" in refused.text and world.own.versions.count() == 1
    assert "Version 2 validating" in post(client, address, file=SimpleUploadedFile("bot.py", b"1"))
    assert "data-refreshing" in client.get("/bots/own/", headers=POLL).text
    bots.accept(world.own.versions.get(number=2))
    verdict = client.get("/bots/own/", headers=POLL)
    assert "Version 2 active" in words(verdict) and "data-refreshing" not in verdict.text
    assert "HX-Refresh" not in verdict
    assert "Version 1 active" in post(client, "/bots/own/versions/1/activate/")


def test_a_benched_bot_says_why_and_comes_back(world, ada):
    bots.bench(world.own, "It forfeited five in a row.")
    client = visitor(ada)
    assert "Benched: It forfeited five" in words(client.get("/bots/own/"))
    assert "Benched" not in post(client, "/bots/own/unbench/")


def test_a_descriptions_line_ends_count_once(world, ada):
    post(visitor(ada), "/bots/own/describe/", description="a\r\n" * 999 + "bc")
    assert Bot.objects.get(name="own").description == "a\n" * 999 + "bc"


def test_withdrawing_and_entering(world, ada):
    client = visitor(ada)
    assert "own is withdrawn" in post(client, "/ladders/main/withdraw/", bot="own")
    assert entry_of(world.own).status == "withdrawn"
    post(client, "/ladders/main/enter/", bot="own")
    assert entry_of(world.own).status == "active"
    assert "have one owner" in post(client, "/tournaments/coming/enter/", bot="far")
    post(client, "/tournaments/coming/withdraw/", bot="own")
    post(client, "/tournaments/coming/enter/", bot="far")
    assert world.coming.entries.listed().get().bot == world.remote


def test_a_button_leads_back_to_its_page_but_never_to_another_site(world, ada):
    client, address = visitor(ada), "/ladders/main/enter/"
    for referer, target in [("/bots/own/", "/bots/own/"), ("//example.org/", "/ladders/main/")]:
        assert client.post(address, {"bot": "own"}, headers={"Referer": referer}).url == target


def test_a_challenge_takes_names_in_any_case_and_options(world, ada):
    client, address = visitor(ada), f"/games/{GAME}/challenge/"
    assert "There is no bot called ghost." in post(client, address, seat0="own", seat1="ghost")
    assert "far is offline." in post(client, address, seat0="own", seat1="far")
    cap = {f"options-{GAME}-round_cap": " 7 "}
    post(client, address, seat0=" OWN", seat1="rival", seat3="own", **cap)
    match = Match.objects.latest("pk")
    assert [seat.bot.name for seat in match.seats.all()] == ["own", "rival", "own"]
    assert match.options == {"round_cap": 7}


def test_a_waiting_match_says_why_and_reloads_when_it_starts(world, client):
    Worker.objects.all().delete()
    address = f"/matches/{world.queued.pk}/"
    assert "Waiting to start. No worker is running." in words(client.get(address, headers=POLL))
    begin(world.queued)
    assert client.get(address, headers=POLL)["HX-Refresh"] == "true"
    assert "data-live" in client.get(address).text
