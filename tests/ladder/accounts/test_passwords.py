"""A new password, by whichever door, says what becomes of the tokens."""

import pytest

from ladder.accounts.models import User
from tests.ladder.accounts.steps import NEW_PASSWORD, OLD, ask_for_reset, signed_up
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import PASSWORD, client_of


def log_in(password):
    given = {"name": "grace", "password": password}
    return client_of(None).post("/api/v1/tokens/", given).status_code


@pytest.fixture(params=["change", "reset", "admin"])
def form(request, smtp, organiser):
    """A client, and the address of a form that replaces Grace's password."""
    grace = signed_up()
    if request.param == "change":
        return grace, "/account/password/change/"
    if request.param == "admin":
        pk = User.objects.get(username="grace").pk
        return visitor(organiser), f"/admin/accounts/user/{pk}/password/"
    ask_for_reset(OLD)
    stranger = visitor()
    return stranger, stranger.get(smtp.link(OLD)).url


@pytest.mark.parametrize(
    ("choice", "said", "status"),
    [({}, "still work", 200), ({"revoke_tokens": "on"}, "are revoked", 401)],
    ids=["kept", "revoked"],
)
def test_a_new_password_offers_to_revoke_the_tokens(form, bob, choice, said, status):
    client, address = form
    assert "API token" not in words(client.get(address))
    scripts = [client_of(User.objects.get(username="grace")) for _ in range(2)]
    bystander = client_of(bob)
    assert "revoke the account's 2 API tokens" in words(client.get(address))
    page = post(client, address, oldpassword=PASSWORD, **NEW_PASSWORD, **choice)
    assert f"2 API tokens {said}" in page
    assert [script.get("/api/v1/me/").status_code for script in scripts] == [status] * 2
    assert bystander.get("/api/v1/me/").status_code == 200
    assert [log_in(PASSWORD), log_in(NEW_PASSWORD["password1"])] == [401, 201]


def test_a_new_password_lifts_the_lock_on_the_name(form):
    assert [log_in("guess") for _ in range(6)][-1] == 429
    post(*form, oldpassword=PASSWORD, **NEW_PASSWORD)
    assert log_in(NEW_PASSWORD["password1"]) == 201


def test_an_organisers_own_password_is_changed_on_the_sites_page(organiser):
    assert visitor(organiser).get("/admin/password_change/").url == "/account/password/change/"
