import pytest
from django.core.exceptions import ValidationError
from knox.models import AuthToken

from ladder.accounts import services
from tests.support.rows import PASSWORD, client_of, make_user


def log_in(name, password):
    return client_of(None).post("/api/v1/tokens/", {"name": name, "password": password})


def test_a_password_buys_a_token_that_is_kept_only_as_a_hash(ada):
    token = log_in("ADA", PASSWORD).json()["token"]
    me = client_of(None).get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {token}")
    assert me.json() == {"name": "ada", "organiser": False}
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
