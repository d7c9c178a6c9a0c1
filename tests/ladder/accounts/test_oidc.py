"""Sign-in through a real OpenID Connect provider on loopback."""

import os
import subprocess
import sys

import httpx
import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import get_user
from django.utils import timezone

from ladder.accounts import services
from ladder.accounts.models import User
from tests.ladder.accounts.steps import NEW, NEW_PASSWORD, OLD, change_email, signed_up
from tests.ladder.web.pages import post, visitor, words
from tests.support.oidc import DISCOVERY, oidc_provider
from tests.support.rows import PASSWORD, client_of, make_user

LOGIN, CALLBACK = "/account/oidc/login/", "/account/oidc/callback/"
CONNECT, DISCONNECT = "/account/oidc/connect/", "/account/oidc/disconnect/"


def way_back(leaving):
    return httpx.get(leaving["Refresh"].removeprefix("0; url=")).headers["Location"]


def press(client, button=LOGIN, **data):
    """The page on which the visit to the provider ends."""
    response = client.post(button, data)
    if "Refresh" not in response:
        return response
    return client.get(httpx.URL(way_back(response)).raw_path.decode(), follow=True)


def signed_in():
    """Whom a new browser is logged in as afterwards; None for nobody."""
    client = visitor()
    assert press(client).status_code < 500
    return User.objects.filter(pk=get_user(client).pk).first()


def made_ahead(name="student", email=OLD, **fields):
    user = User(username=name, email=email, **fields)
    user.set_unusable_password()
    user.save()
    return user


def ordinary(name="grace", *, confirmed):
    signed_up(name)
    EmailAddress.objects.filter(user__username=name).update(verified=confirmed)
    return User.objects.get(username=name)


def test_without_a_provider_there_is_no_button_and_no_route(db):
    client = visitor(make_user("ada"))
    pages = [visitor().get("/account/login/"), visitor().get("/account/signup/")]
    assert not any("/oidc/" in page.text for page in [*pages, client.get("/account/")])
    for route in (LOGIN, CALLBACK, CONNECT, DISCONNECT):
        assert client.post(route).status_code == 404


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ({"URL": "https://127.0.0.1:1"}, "Set all of"),
        ({"CLIENT_ID": "ladder", "SECRET": "$ecret"}, "Set all of"),
        ({"URL": "127.0.0.1:1", "CLIENT_ID": "ladder", "SECRET": "$ecret"}, "https:// address"),
    ],
)
def test_unfit_settings_are_refused_in_one_line(given, refusal):
    env = os.environ | {f"LADDER_OIDC_{name}": value for name, value in given.items()}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, "-m", "ladder", "manage", "check"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode and refusal in line


def test_a_newcomer_gets_an_account_and_comes_back_to_it(provider):
    user = signed_in()
    assert (user.username, user.email, user.has_usable_password()) == ("hopper", OLD, False)
    assert EmailAddress.objects.get(user=user, primary=True).verified
    provider.claims["email"] = NEW
    assert signed_in() == user


def test_the_same_subject_at_another_issuer_is_someone_else(provider, settings):
    first = signed_in()
    with oidc_provider() as other:
        settings.OIDC_URL, other.claims = other.url, {"sub": provider.claims["sub"]}
        assert signed_in() not in (first, None)


@pytest.mark.parametrize(
    ("asked", "reached"), [("/bots/?page=1", "/bots/?page=1"), ("//example.org/", "/account/")]
)
def test_next_is_followed_within_the_site(provider, asked, reached):
    assert press(visitor(), next=asked).redirect_chain == [(reached, 302)]


def test_the_redirect_uri_is_on_the_configured_address(provider, settings):
    leaving = visitor().post(LOGIN, headers={"Host": "localhost"})
    assert way_back(leaving).startswith(f"{settings.SITE_URL}{CALLBACK}?")


@pytest.mark.parametrize("name", ["ADA", "_erased-1", "é.ü/ß", "李", "x" * 300, "a\0b", "", None])
def test_a_new_name_is_valid_and_unique(provider, name):
    taken = [make_user("ada"), make_user("x" * 40)]
    provider.claims = {"sub": "7", "preferred_username": name}
    user = signed_in()
    user.full_clean()
    assert user not in taken


def test_a_newcomer_waits_for_approval(provider, settings):
    settings.SIGNUP, organiser = "approval", make_user("olga", organiser=True)
    assert "Waiting for an organiser" in words(press(visitor()))
    assert signed_in() is None
    assert organiser.notices.get().text == "hopper has signed up, and waits for approval."
    post(visitor(organiser), "/organise/sign-ups/hopper/approve/")
    assert signed_in().username == "hopper"


def test_a_closed_site_makes_no_account(provider, settings):
    settings.SIGNUP = "closed"
    assert "Sign-up is closed" in words(press(visitor()))
    assert not User.objects.exists()


@pytest.mark.parametrize("signup", ["open", "approval", "closed"])
def test_an_account_made_ahead_is_claimed(provider, settings, signup):
    settings.SIGNUP, student = signup, made_ahead(email="GRACE@example.ORG")
    assert signed_in() == student


def test_a_confirmed_address_links_and_keeps_its_password(provider):
    grace = ordinary(confirmed=True)
    user = signed_in()
    assert user == grace and user.check_password(PASSWORD)


def test_an_unconfirmed_address_leads_to_another_account(provider):
    squatter = ordinary(confirmed=False)
    assert signed_in() not in (squatter, None)


@pytest.mark.parametrize("use", ["login", "token", "provider"])
def test_an_account_that_someone_has_used_is_not_taken_for_one_made_ahead(provider, use):
    used = made_ahead(last_login=timezone.now() if use == "login" else None)
    if use == "token":
        services.issue_token(used)
    if use == "provider":
        SocialAccount.objects.create(user=used, provider=provider.url, uid="other")
    assert signed_in() not in (used, None)


def test_one_address_on_several_accounts(provider):
    ordinary("typist", confirmed=False)
    ordinary(confirmed=True)
    made_ahead("off", is_active=False)
    older, _ = made_ahead("older"), made_ahead("newer")
    assert signed_in() == older


@pytest.mark.parametrize("claim", [{}, {"email_verified": False}, {"email_verified": "false"}])
@pytest.mark.parametrize("trusted", [False, True])
def test_an_unverified_address_counts_only_if_trusted(provider, settings, claim, trusted):
    settings.OIDC_TRUST_EMAIL, student = trusted, made_ahead()
    provider.claims = {"sub": "7", "email": OLD} | claim
    user = signed_in()
    assert (user == student, user.email) == ((True, OLD) if trusted else (False, ""))


def test_no_address_matches_no_account_that_has_none(provider):
    blank, provider.claims = made_ahead(email=""), {"sub": "7", "email_verified": True}
    assert signed_in() not in (blank, None)


def test_the_id_token_vouches_only_for_its_own_address(provider):
    made_ahead()
    provider.claims = {"sub": "7", "email": OLD}
    provider.in_token = {"email": NEW, "email_verified": True}
    assert signed_in().email == NEW


@pytest.mark.parametrize("account", [made_ahead, signed_in, lambda: ordinary(confirmed=True)])
def test_a_switched_off_account_stays_out(provider, account):
    account()
    User.objects.update(is_active=False)
    assert signed_in() is None
    assert User.objects.count() == 1


def test_connecting_and_disconnecting(provider):
    client = signed_up(email=NEW)
    assert "Campus is connected" in words(press(client, CONNECT))
    user = signed_in()
    assert (user.username, user.email) == ("grace", NEW)
    assert "belongs to another account" in words(press(signed_up("ada", ""), CONNECT))
    assert "Not connected" in post(client, DISCONNECT)
    assert signed_in() != user


def test_connecting_takes_a_login_and_the_password(provider):
    assert visitor().post(CONNECT).url.startswith("/account/login/")
    assert visitor().post(DISCONNECT).url.startswith("/account/login/")
    assert visitor(make_user("ada")).post(CONNECT).url.startswith("/account/reauthenticate/")


def test_a_link_starts_nothing(provider):
    client = signed_up()
    assert {client.get(route).status_code for route in (LOGIN, CONNECT, DISCONNECT)} == {405}


def test_the_way_back_works_once_and_in_one_browser(provider):
    client = visitor()
    back = way_back(client.post(LOGIN))
    assert "Start again" in words(visitor().get(back))
    assert client.get(back).status_code == 302
    assert "Start again" in words(client.get(back))


@pytest.mark.parametrize(
    ("error", "said"), [("access_denied", "cancelled"), ("server_error", "answered with an error")]
)
def test_a_login_that_the_provider_turns_down(provider, error, said):
    provider.error = error
    page = press(visitor(), next="/bots/")
    assert said in words(page) and "/account/login/?next=/bots/" in page.text


@pytest.mark.parametrize("path", [DISCOVERY, "/token", "/userinfo"])
@pytest.mark.parametrize("trouble", [(500, {}), (200, b"<html>"), (200, {}), (200, [1]), "hangs"])
def test_a_provider_in_trouble(provider, settings, path, trouble):
    if trouble == "hangs":
        settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.5
    provider.trouble[path] = trouble
    page = press(visitor())
    said = "did not answer" if trouble == "hangs" else "answered with an error"
    assert page.status_code == 502 and f"Campus {said}" in words(page)
    assert not User.objects.exists()


def test_a_provider_that_is_down(provider):
    client = visitor()
    back = way_back(client.post(LOGIN))
    provider.stop()
    assert "Campus did not answer" in words(client.get(back))
    assert "Campus did not answer" in words(client.post(LOGIN))


def test_a_provider_that_hung_is_left_alone(provider, settings):
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT, provider.trouble[DISCOVERY] = 0.5, "hangs"
    assert [press(visitor()).status_code for _ in range(2)] == [502, 502]
    assert provider.asked == [DISCOVERY]


@pytest.mark.parametrize("wrong", [{"aud": "other"}, {"iss": "other"}, {"exp": 1}, {"sub": "8"}])
def test_an_unfit_id_token_logs_nobody_in(provider, wrong):
    provider.in_token = wrong
    assert press(visitor()).status_code == 502
    assert not User.objects.exists()


def test_life_without_a_password(provider, smtp):
    client = visitor()
    press(client)
    assert "Copy it now" in post(client, "/account/tokens/")
    change_email(client, NEW)
    post(client, smtp.link(NEW))
    assert get_user(client).email == NEW
    assert "Set a password first" in post(client, DISCONNECT)
    assert "Set a password first" in words(client.get("/account/erase/"))
    by_api = client_of(get_user(client)).post("/api/v1/me/erase/", {"password": "none"})
    assert "Set a password first" in by_api.json()["detail"]
    assert client.get("/account/password/change/").url == "/account/password/set/"
    post(client, "/account/password/set/", **NEW_PASSWORD)
    assert "is erased" in post(client, "/account/erase/", password=NEW_PASSWORD["password1"])
    assert not SocialAccount.objects.exists()
