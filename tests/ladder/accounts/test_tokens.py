from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from knox.models import AuthToken

from ladder.accounts import services
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import PASSWORD, client_of, make_user


def log_in(name, password, **more):
    return client_of(None).post("/api/v1/tokens/", {"name": name, "password": password} | more)


def test_a_password_buys_a_token_that_is_kept_only_as_a_hash(ada):
    token = log_in("ADA", PASSWORD).json()["token"]
    me = client_of(None).get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {token}")
    assert me.json() == {"name": "ada", "organiser": False, "convener": False}
    assert token not in str(list(AuthToken.objects.values()))


def test_a_wrong_password_and_an_unapproved_user_are_refused(ada):
    assert log_in("ada", "guess").status_code == 401
    ada.is_active = False
    ada.save()
    assert log_in("ada", PASSWORD).status_code == 401


def test_a_flood_of_guesses_is_cut_off(ada):
    statuses = [log_in("ada", f"guess {number}").status_code for number in range(12)]
    assert statuses[0] == 401
    assert statuses[-1] == 429


def tokens_of(user):
    return visitor(user).get("/api/v1/tokens/").json()["results"]


def test_a_token_is_named_on_the_page_or_by_the_api_or_not_at_all(ada):
    post(visitor(ada), "/account/tokens/", name="<b>laptop</b>")
    log_in("ada", PASSWORD, token_name="nightly build")
    log_in("ada", PASSWORD)
    assert [token["name"] for token in tokens_of(ada)] == ["", "nightly build", "<b>laptop</b>"]
    assert "&lt;b&gt;laptop" in visitor(ada).get("/account/").text


@pytest.mark.parametrize("name", ["x" * 61, "two\nlines", "\x1b[2J"])
def test_an_unfit_name_makes_no_token(ada, name):
    assert "token_name" in log_in("ada", PASSWORD, token_name=name).json()
    assert "flash-error" in visitor(ada).post("/account/tokens/", {"name": name}, follow=True).text
    assert tokens_of(ada) == []


def test_even_a_token_with_no_details_has_its_use_noted_every_five_minutes(ada, monkeypatch):
    bearer = {"Authorization": f"Bearer {AuthToken.objects.create(user=ada)[1]}"}

    def use():
        assert visitor().get("/api/v1/me/", headers=bearer).status_code == 200

    assert [(token["name"], token["last_used_at"]) for token in tokens_of(ada)] == [("", None)]
    assert "No use recorded" in words(visitor(ada).get("/account/"))
    use()
    first = tokens_of(ada)[0]["last_used_at"]
    assert "Last used" in words(visitor(ada).get("/account/"))
    with CaptureQueriesContext(connection) as queries:
        use()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    later = timezone.now() + timedelta(minutes=6)
    monkeypatch.setattr(timezone, "now", lambda: later)
    use()
    assert tokens_of(ada)[0]["last_used_at"] > first


def test_only_its_holder_can_revoke_a_token(ada, bob):
    client = client_of(ada)
    (listed,) = client.get("/api/v1/tokens/").json()["results"]
    assert client_of(bob).delete(f"/api/v1/tokens/{listed['prefix']}/").status_code == 404
    assert client.delete(f"/api/v1/tokens/{listed['prefix']}/").status_code == 204
    assert client.get("/api/v1/me/").status_code == 401


@pytest.mark.parametrize("name", ["Ada", "", "two words", "<b>", "-flag", "ada\n", "x" * 41])
def test_a_taken_or_unfit_name_is_refused(ada, name):
    with pytest.raises(ValidationError):
        make_user(name)


def test_notices_are_private_and_only_the_newest_are_kept(ada, bob, monkeypatch):
    monkeypatch.setattr(services, "NOTICES_KEPT", 2)
    for text in "abc":
        services.notify(ada, text)
    notices = client_of(ada).get("/api/v1/notices/").json()["results"]
    assert [notice["text"] for notice in notices] == ["c", "b"]
    assert client_of(bob).get("/api/v1/notices/").json()["results"] == []
