"""A class behind one IP address gets in, and a guesser does not."""

import re
import time

import pytest

from tests.ladder.web.pages import post, visitor
from tests.support.rows import PASSWORD, client_of, make_user

pytestmark = pytest.mark.django_db
CLASS = [f"pupil{number}" for number in range(100)]


def log_in(name, password, **request):
    return visitor().post("/account/login/", {"login": name, "password": password}, **request)


def ask_for_token(name, password, **request):
    given = {"name": name, "password": password}
    return client_of(None).post("/api/v1/tokens/", given, **request).status_code


def sign_up(name, again=PASSWORD):
    given = {"username": name, "email": f"{name}@example.org", "password1": PASSWORD}
    return visitor().post("/account/signup/", given | {"password2": again}).status_code


def reset(name, mailoutbox, typos=0):
    client, new = visitor(), {"password1": "a new phrase", "password2": "a new phrase"}
    for email in [f"{name}@example.ogr"] * typos + [f"{name}@example.org"]:
        assert client.post("/account/password/reset/", {"email": email}).status_code == 302
    form = client.get(re.search(r"http://\S+/key/\S+", mailoutbox[-1].body)[0]).url
    for _ in range(typos):
        assert client.post(form, new | {"password2": "a typo"}).status_code == 200
    assert client.post(form, new).status_code == 302


def test_a_class_logs_in_on_the_site_and_by_the_api_with_two_typos_at_each():
    for name in CLASS:
        make_user(name)
        assert all("is wrong" in log_in(name, "typo").text for _ in range(2))
        assert log_in(name, PASSWORD).status_code == 302
        assert [ask_for_token(name, typed) for typed in ("a", "b", PASSWORD)] == [401, 401, 201]


def test_a_class_signs_up_and_resets_its_passwords_with_typos(mailoutbox):
    for name in CLASS:
        assert [sign_up(name, again) for again in ("a", "b", PASSWORD)] == [200, 200, 302]
        reset(name, mailoutbox, typos=1)
        assert log_in(name, "a new phrase").status_code == 302


def test_a_name_locks_whatever_its_case_the_host_the_address_or_the_door(ada, monkeypatch):
    for number, name in enumerate(["ada", "ADA", "Ada", " aDa ", "adA"], 1):
        guess = log_in if number % 2 else ask_for_token
        guess(name, "guess", HTTP_HOST=f"localhost:{number}", REMOTE_ADDR=f"127.0.0.{number}")
    assert ask_for_token("ada", PASSWORD, HTTP_HOST="127.0.0.1") == 429
    assert "Too many failed logins for this name" in log_in("ada", PASSWORD).text
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert ask_for_token("ada", PASSWORD) == 201


def test_guesses_when_the_password_is_asked_for_again_count_against_the_name():
    sign_up("grace")
    client = visitor()
    post(client, "/account/login/", login="grace", password=PASSWORD)
    for _ in range(5):
        post(client, "/account/reauthenticate/", password="guess")
    assert ask_for_token("grace", PASSWORD) == 429


def test_spraying_stops_at_the_budget_which_neither_a_login_nor_a_reset_refills(ada, mailoutbox):
    sign_up("grace")
    assert {ask_for_token(f"name{number}", "guess") for number in range(499)} == {401}
    assert ask_for_token("ada", PASSWORD) == 201
    reset("grace", mailoutbox)
    assert [ask_for_token(name, "guess") for name in ("one", "more")] == [401, 429]
    assert "from your network" in log_in("ada", PASSWORD, HTTP_HOST="localhost").text
    assert ask_for_token("ada", PASSWORD, REMOTE_ADDR="127.0.0.2") == 201


def test_hammering_a_locked_name_costs_the_neighbours_nothing(ada, bob):
    assert [ask_for_token("ada", "guess") for _ in range(520)] == [401] * 5 + [429] * 515
    assert ask_for_token("bob", PASSWORD) == 201
