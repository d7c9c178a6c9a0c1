import re

import pytest

from ladder.accounts.models import User
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import PASSWORD

pytestmark = pytest.mark.django_db


def sign_up(client, name="grace", email="grace@example.org"):
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    return post(client, "/account/signup/", username=name, email=email, **passwords)


def log_in(client, name, password=PASSWORD):
    return post(client, "/account/login/", login=name, password=password)


def test_open_sign_up_logs_the_newcomer_in_and_needs_no_email(client):
    assert "Your account grace" in sign_up(client, email="")
    assert not User.objects.get().is_organiser


@pytest.mark.parametrize("name, problem", [("ADA", "already exists"), ("<b>", "Use letters")])
def test_a_name_that_is_taken_or_not_plain_is_refused(client, ada, name, problem):
    assert problem in sign_up(client, name)
    assert User.objects.count() == 1


def test_closed_sign_up_is_neither_offered_nor_possible(client, settings):
    settings.SIGNUP = "closed"
    assert "/account/signup/" not in client.get("/account/login/").text
    assert "Sign-up is closed" in sign_up(client)
    assert not User.objects.exists()


def test_sign_up_by_approval_waits_for_an_organiser(client, settings, organiser, mailoutbox):
    settings.SIGNUP = "approval"
    assert "Waiting for an organiser" in sign_up(client)
    assert "Waiting for an organiser" in log_in(client, "grace")
    desk = visitor(organiser)
    assert "grace has signed up" in words(desk.get("/account/notices/"))
    assert "grace@example.org" in words(desk.get("/organise/"))
    post(desk, "/organise/sign-ups/grace/approve/")
    assert mailoutbox[-1].to == ["grace@example.org"]
    assert "Your account grace" in log_in(client, "Grace")


def test_declining_deletes_a_sign_up_but_never_an_account_in_use(client, settings, organiser, ada):
    log_in(visitor(), "ada")
    User.objects.filter(username="ada").update(is_active=False)
    settings.SIGNUP = "approval"
    sign_up(client)
    desk = visitor(organiser)
    assert desk.post("/organise/sign-ups/ada/decline/").status_code == 404
    post(desk, "/organise/sign-ups/grace/decline/")
    assert {user.username for user in User.objects.all()} == {"ada", "olive"}


def test_guessing_a_password_locks_the_name_for_a_while(client, ada):
    for _ in range(5):
        assert "is wrong" in log_in(client, "ada", "guess")
    assert "Too many failed logins" in log_in(client, "ada")


def test_failed_logins_count_against_the_address_that_the_proxy_saw(client, settings, ada):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    settings.ACCOUNT_RATE_LIMITS = {"login_failed_from_network": "10/m/ip"}
    for number in range(10):
        client.defaults["HTTP_X_FORWARDED_FOR"] = f"198.51.100.{number}, 192.0.2.1"
        log_in(client, f"nobody{number}")
    assert "Too many failed logins" in log_in(client, "ada")
    client.defaults["HTTP_X_FORWARDED_FOR"] = "192.0.2.2"
    assert "Your account ada" in log_in(client, "ada")


def test_a_password_is_reset_by_email(client, mailoutbox):
    sign_up(visitor())
    post(client, "/account/password/reset/", email="Grace@Example.org")
    link = re.search(r"http://\S+", mailoutbox[0].body)[0]
    post(client, client.get(link).url, password1="a new phrase", password2="a new phrase")
    assert "Your account grace" in log_in(client, "grace", "a new phrase")


def test_a_user_with_no_email_can_add_one(client, ada, mailoutbox):
    client.force_login(ada)
    asked = client.post("/account/email/", {"email": "ada@example.org", "action_add": ""})
    assert "Confirmation email sent" in post(client, asked.url, password=PASSWORD)
    post(client, re.search(r"http://\S+", mailoutbox[0].body)[0])
    assert User.objects.get().email == "ada@example.org"


def test_a_token_is_shown_once_and_works(ada, client):
    own = visitor(ada)
    shown = own.post("/account/tokens/")
    token = re.search(r'id="secret">(\w+)', shown.text)[1]
    assert "no-store" in shown["Cache-Control"]
    assert token not in own.get("/account/").text
    me = client.get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"})
    assert me.json()["name"] == "ada"


def test_notices_are_counted_until_they_are_marked_read(world, ada):
    client = visitor(ada)
    assert "unread notice" in client.get("/").text
    assert "A notice." in post(client, "/account/notices/")
    assert "unread notice" not in client.get("/").text
