import gzip
import io
import re
from html import unescape
from types import SimpleNamespace

import pytest
from allauth.account.models import EmailAddress
from django.contrib.sessions.models import Session
from django.db import connection
from typer.testing import CliRunner

from engines.replay import ReplayError
from engines.verify import verify
from ladder.access import SITE
from ladder.accounts.models import User
from ladder.accounts.services import notify
from ladder.cli.errors import Refusal
from ladder.cli.main import app
from ladder.ladders import services as ladders
from ladder.matches.challenges import challenge
from ladder.matches.services import create_match
from ladder.runtime import boot
from tests.ladder.ladders import running
from tests.ladder.removal import steps
from tests.ladder.removal.steps import call, download, read, tidy, uploaded_bot, verified_names
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import post, visitor
from tests.support.rows import GAME, PASSWORD, client_of, make_user

# In the name of the person, of each of their bots, and of their address.
MARK = "zelda"


@pytest.fixture
def zelda(db):
    return make_user("Zelda")


@pytest.fixture
def pair(zelda, bob):
    return [uploaded_bot(zelda, "zelda-one"), uploaded_bot(bob, "rival")]


def erase(person):
    assert call(person, "POST me/erase/", password=PASSWORD).status_code == 204


def begun(pair):
    return steps.start(challenge(pair[1].owner, GAME, pair))


@pytest.fixture
def life(zelda, bob, organiser, pair):
    """A record that has left the person's names wherever the site puts any."""
    User.objects.filter(pk=zelda.pk).update(email="zelda@example.org")
    ladder, admin = running.new_ladder(paused=True), visitor(organiser)
    for bot in pair:
        ladders.enter(SITE, ladder, bot)
    versions = [bot.active_version for bot in pair]
    rated, void = (
        steps.start(create_match(ladder, order, "ladder", season=1))()
        for order in (versions, versions[::-1])
    )
    running.tick()
    call(organiser, "POST ladders/main/void/", match=void.pk, reason="Zelda's zelda-one hung.")
    ladders.freeze_season(SITE, ladder)
    call(zelda, "PATCH bots/zelda-one/", name="zelda-two")
    playing.started([*pair, *playing.entrants(1)])
    call(organiser, "POST tournaments/cup/entries/zelda-two/disqualify/", reason="zelda-two lied.")
    call(organiser, "POST bots/zelda-two/bench/", reason="Ask zelda@example.org.")
    earlier = uploaded_bot(zelda, "zelda-gone")
    playing.schedule([earlier], slug="invited", invitation_only=True)
    begun([earlier, pair[1]])()
    call(zelda, "DELETE bots/zelda-gone/")
    same = {"password1": PASSWORD, "password2": PASSWORD}
    post(admin, f"/admin/accounts/user/{zelda.pk}/password/", **same)
    zelda.refresh_from_db()
    EmailAddress.objects.create(user=zelda, email="zelda-next@example.org")
    pair[0].refresh_from_db()
    return SimpleNamespace(rated=rated, report=begun(pair), admin=admin)


def tables_that_name_them():
    def dump(table):
        cursor.execute(f'SELECT * FROM "{table}"')
        return repr(cursor.fetchall()).lower()

    with connection.cursor() as cursor:
        return {table for table in connection.introspection.table_names() if MARK in dump(table)}


def files_that_name_them(files):
    stored = [path for path in files.rglob("*") if path.is_file()]
    replays = [path for path in stored if path.suffix != ".zip"]
    return [path for path in replays if MARK.encode() in gzip.decompress(path.read_bytes())]


def pages(client):
    """Every page that links lead to. Each must open."""
    wanted = re.compile(r'href="(/(?:bots|matches|ladders|tournaments)/[^"#?]*)["?]')
    waiting = ["/", "/account/notices/", "/organise/", "/admin/", "/admin/accounts/user/"]
    seen = set(waiting)
    while waiting:
        response = client.get(address := waiting.pop(), follow=True)
        assert response.status_code in (200, 403 if address.endswith("/logs/") else 200), address
        yield address, response.text
        links = set(map(unescape, wanted.findall(response.text))) - seen
        seen |= links
        waiting += links


def test_no_table_page_or_file_names_an_erased_person(life, zelda, bob, files):
    api, browser = client_of(zelda), visitor(zelda)
    assert tables_that_name_them() >= {
        *("accounts_notice", "django_admin_log", "matches_match", "matches_seatlog"),
        *("rulings_ruling", "bots_formername", "account_emailaddress"),
    }
    assert len(files_that_name_them(files)) == 3
    ratings = running.ledger_ratings()
    assert "Your account is erased" in post(visitor(zelda), "/account/erase/", password=PASSWORD)
    late = life.report()
    for _ in range(10):
        tidy()
    assert tables_that_name_them() == set()
    assert files_that_name_them(files) == []
    assert len(steps.sources(files)) == 1
    seen = dict(pages(life.admin))
    assert len(seen) > 20
    assert [address for address, text in seen.items() if MARK in text.lower()] == []
    assert "_erased" not in seen["/organise/"] + seen["/admin/accounts/user/"]
    for match in (life.rated, late):
        seats = read(f"matches/{match.pk}/")["seats"]
        assert verified_names(download(match)) == [seat["bot"] for seat in seats]
    assert running.ledger_ratings() == ratings
    assert "I am rival" in call(bob, f"GET matches/{late.pk}/logs/").text
    assert api.get("/api/v1/me/").status_code == 401
    assert Session.objects.count() == 1
    assert browser.get("/account/").status_code == 302
    assert make_user("zelda").pk != zelda.pk


def test_a_replay_that_is_asked_for_is_rewritten_first(zelda, bob, organiser, pair):
    match = begun(pair)()
    erase(zelda)
    assert verified_names(download(match)) == [f"_deleted-{pair[0].pk}", "rival"]
    assert call(organiser, "DELETE users/BOB/").status_code == 204
    assert verified_names(download(match)) == [f"_deleted-{bot.pk}" for bot in pair]


def test_the_scheduler_rewrites_in_batches(zelda, pair, files, monkeypatch):
    for _ in range(3):
        begun(pair)()
    erase(zelda)
    monkeypatch.setattr("ladder.removal.leftovers.REWRITE_SECONDS", 0)
    remaining = [(tidy(), len(files_that_name_them(files)))[1] for _ in range(4)]
    assert remaining == [2, 1, 0, 0]
    assert zelda.bots.get().rewrite_from is None


def test_an_altered_replay_is_not_made_to_verify(zelda, pair):
    def slower(replay):
        return gzip.compress(gzip.decompress(replay).replace(b'"time_ms":', b'"time_ms":1', 1))

    altered, unreadable = begun(pair)(slower), begun(pair)(lambda replay: replay[:-9])
    erase(zelda)
    replay = download(altered).read()
    assert MARK.encode() not in gzip.decompress(replay)
    with pytest.raises(ReplayError, match="checksum fails"):
        verify(io.BytesIO(replay))
    assert call(None, f"GET matches/{unreadable.pk}/replay/").status_code == 404


def test_a_name_that_is_a_common_word_leaves_other_texts_alone(zelda, bob, organiser, pair):
    call(organiser, "POST bots/zelda-one/bench/", reason="It was copied.")
    call(zelda, "PATCH bots/zelda-one/", name="copied")
    notify(bob, "Yours was copied.", "/bots/rival/")
    erase(zelda)
    assert read(f"bots/_deleted-{pair[0].pk}/rulings/")[0]["reason"] == "It was copied."
    assert bob.notices.get().text == "Yours was copied."


def test_it_takes_the_password_and_guesses_are_limited(zelda):
    assert "not your password" in post(visitor(zelda), "/account/erase/", password="guess")
    statuses = [call(zelda, "POST me/erase/", password="guess").status_code for _ in range(5)]
    assert statuses == [400] * 4 + [429]
    assert User.objects.get().username == "Zelda"


def test_an_erased_person_is_given_no_address_or_right(zelda, organiser):
    api, erased = client_of(organiser), f"/api/v1/users/_erased-{zelda.pk}"
    assert api.delete("/api/v1/users/zelda/").status_code == 204
    assert api.put(f"{erased}/email/", {"email": "z@example.org"}).status_code == 404
    assert api.put(f"{erased}/convener/", {"convener": True}).status_code == 404


def test_the_admins_delete_button_erases(zelda, organiser, pair):
    admin, address = visitor(organiser), f"/admin/accounts/user/{zelda.pk}/delete/"
    assert "Results stay" in admin.get(address).text
    post(admin, address, post="yes")
    assert tables_that_name_them() == set()


def test_the_last_organiser_stays(organiser):
    assert call(organiser, "DELETE users/olive/").status_code == 409
    both = [organiser.pk, make_user("otto", organiser=True).pk]
    chosen = {"action": "delete_selected", "_selected_action": both, "post": "yes"}
    assert "no organiser" in post(visitor(organiser), "/admin/accounts/user/", **chosen)
    erase(organiser)
    assert list(User.objects.filter(is_organiser=True).values_list("pk", flat=True)) == both[1:]


def test_the_command_asks_and_then_erases(zelda, pair, monkeypatch):
    monkeypatch.setattr(boot, "prepare_site", lambda: None)
    assert isinstance(CliRunner().invoke(app, "user erase zelda", input="n\n").exception, Refusal)
    assert read("bots/zelda-one/")["owner"] == "Zelda"
    assert "Zelda is erased" in CliRunner().invoke(app, "user erase zelda --yes").output
    assert tables_that_name_them() == set()
