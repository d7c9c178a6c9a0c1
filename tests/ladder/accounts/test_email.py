"""Changing an address and resetting a password, through a real mail server."""

import pytest
from allauth.account.models import EmailAddress

from ladder.accounts.models import User
from tests.ladder.accounts.steps import (
    NEW,
    NEW_PASSWORD,
    OLD,
    ask_for_reset,
    can_reset,
    change_email,
    signed_up,
)
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import PASSWORD, client_of
from tests.support.site import free_port

TYPO = "grace@example.ogr"
TROUBLES = ["is down", "refuses MAIL", "refuses RCPT", "refuses DATA", "hangs EHLO", "hangs DATA"]


def addresses(name="grace"):
    """The current address, which allauth's row must repeat, and then any that waits."""
    rows = EmailAddress.objects.filter(user__username=name)
    current = User.objects.get(username=name).email
    assert "".join(row.email for row in rows if row.primary) == current
    return [current, *(row.email for row in rows if not row.primary)]


@pytest.fixture(params=TROUBLES)
def break_mail(request, smtp, settings):
    def now():
        smtp.trouble = request.param
        if request.param.startswith("hangs"):
            settings.EMAIL_TIMEOUT = 0.5
        if request.param == "is down":
            settings.EMAIL_PORT = free_port()

    return now


@pytest.fixture
def no_mail(db, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"


def test_the_current_address_stays_and_alone_gets_resets_until_the_new_is_confirmed(smtp):
    grace = signed_up()
    page = change_email(grace, TYPO)
    assert f"Current address {OLD}" in page and f"Waiting to be confirmed {TYPO}" in page
    stray = smtp.link(TYPO)
    assert can_reset(smtp, OLD) and not can_reset(smtp, TYPO)
    change_email(grace, NEW.upper())
    assert visitor().post(stray).status_code == 404
    assert addresses() == [OLD, NEW]
    post(grace, smtp.link(NEW))
    assert addresses() == [NEW]
    assert can_reset(smtp, NEW) and not can_reset(smtp, OLD)


def test_an_address_that_waits_cannot_be_promoted_without_its_link(smtp):
    grace = signed_up()
    change_email(grace, TYPO)
    post(grace, "/account/email/", email=TYPO, action_primary="")
    assert addresses() == [OLD, TYPO]


def test_a_change_is_sent_again_or_cancelled_and_an_address_removed(smtp):
    grace = signed_up()
    assert "your address already" in change_email(grace, OLD)
    pages = [change_email(grace, NEW) for _ in range(6)]
    assert len(smtp.to(NEW)) == 5 and "too often" in pages[-1]
    post(grace, "/account/email/", action_cancel=1)
    assert addresses() == [OLD]
    post(grace, "/account/email/", action_remove=1)
    assert addresses() == [""]


def test_a_new_password_ends_a_change_that_someone_else_may_have_begun(smtp):
    grace = signed_up()
    change_email(grace, NEW)
    post(grace, "/account/password/change/", oldpassword=PASSWORD, **NEW_PASSWORD)
    assert visitor().post(smtp.link(NEW)).status_code == 404


def test_a_change_that_cannot_be_mailed_says_so_and_changes_nothing(smtp, break_mail):
    grace = signed_up()
    change_email(grace, NEW)
    link = smtp.link(NEW)
    break_mail()
    for address, button in [(TYPO, "action_add"), (NEW, "action_send")]:
        page = post(grace, "/account/email/", email=address, **{button: ""})
        assert "No email was sent" in page and "Confirmation email sent" not in page
        assert addresses() == [OLD, NEW]
    post(grace, link)
    assert addresses() == [NEW]


@pytest.mark.parametrize("order", [(OLD, TYPO), (TYPO, OLD)], ids=["known", "unknown"])
def test_a_reset_that_cannot_be_mailed_says_the_same_of_any_address(break_mail, order):
    signed_up()
    break_mail()
    first, second = map(ask_for_reset, order)
    assert first == second and "No email was sent" in first


def test_a_server_that_hung_is_left_alone_for_a_while(smtp, settings):
    settings.EMAIL_TIMEOUT, smtp.trouble = 0.5, "hangs DATA"
    ask_for_reset(OLD)
    smtp.trouble = ""
    assert "Try again in a minute" in ask_for_reset(OLD)
    assert smtp.messages == []


def test_signing_up_and_approving_stand_though_mail_is_broken(break_mail, settings, organiser):
    settings.SIGNUP = "approval"
    break_mail()
    signed_up()
    page = post(visitor(organiser), "/organise/sign-ups/grace/approve/")
    assert "grace can log in now. No email was sent" in page
    assert User.objects.get(username="grace").is_active and addresses() == [OLD]


def test_the_admin_approves_as_the_desk_does_and_mails_once(smtp, settings, organiser):
    settings.SIGNUP = "approval"
    signed_up()
    chosen = {"action": "approve", "_selected_action": User.objects.get(username="grace").pk}
    assert "told by email" in post(visitor(organiser), "/admin/accounts/user/", **chosen)
    assert "already" in post(visitor(organiser), "/admin/accounts/user/", **chosen)
    assert len(smtp.to(OLD)) == 1


def test_no_page_shows_that_an_address_has_an_account(smtp):
    signed_up()
    assert ask_for_reset(OLD) == ask_for_reset(TYPO)
    assert "Your account twin" in words(signed_up("twin").get("/account/"))
    assert "Confirmation email sent" in change_email(signed_up("third", ""), OLD)
    assert can_reset(smtp, OLD)
    assert ["account grace" in text for text in smtp.to(OLD)] == [True, False]


def test_emails_name_the_site_and_link_to_it_whatever_the_host(smtp, settings, organiser):
    settings.SITE_URL = "https://ladder.example.org"
    grace, desk = signed_up(), visitor(organiser)
    settings.SIGNUP = "approval"
    signed_up("late", "late@example.org")
    grace.defaults["HTTP_HOST"] = desk.defaults["HTTP_HOST"] = "127.0.0.1:8111"
    change_email(grace, NEW)
    for address in (OLD, TYPO):
        post(grace, "/account/password/reset/", email=address)
    post(desk, "/organise/sign-ups/late/approve/")
    for message in smtp.messages:
        assert message.get_content().startswith("Hello from Tabletop Ladder!")
        assert "127.0.0.1" not in f"{message['Subject']} {message.get_content()}"
    assert len(smtp.messages) == 4
    for address in (OLD, NEW, "late@example.org"):
        assert "https://ladder.example.org/account/" in smtp.to(address)[0]


def test_with_no_mail_an_address_changes_at_once(no_mail):
    page = change_email(signed_up(), NEW)
    assert f"Your address is now {NEW}" in page and "sent" not in page
    assert addresses() == [NEW]


def test_with_no_mail_each_page_says_what_to_do_instead(no_mail, settings, organiser):
    settings.SIGNUP = "approval"
    signed_up()
    assert "Ask an organiser to set a new password" in ask_for_reset(OLD)
    for page in ("signup", "password/reset", "password/reset/done"):
        assert "sends no email" in words(visitor().get(f"/account/{page}/"))
    desk = visitor(organiser)
    assert "sends no email" in words(desk.get("/account/confirm-email/", follow=True))
    assert desk.get("/account/reauthenticate/code/").status_code == 403
    assert "Tell them yourself" in post(desk, "/organise/sign-ups/grace/approve/")


@pytest.mark.parametrize(
    "unfit", ["a" * 250 + "@example.org", "a@b\nBcc: c@example.org", "a\0@b.c"]
)
def test_an_unfit_address_is_refused_at_every_door(smtp, organiser, unfit):
    change_email(signed_up(), unfit)
    ask_for_reset(unfit)
    signed_up("other", unfit)
    answer = client_of(organiser).put("/api/v1/users/grace/email/", {"email": unfit})
    assert answer.status_code == 400
    assert addresses() == [OLD] and smtp.messages == [] and User.objects.count() == 2


def by_the_api(organiser, address):
    client, route = client_of(organiser), "/api/v1/users/Grace/email/"
    assert client.put(route, {"email": address}).status_code == 200
    assert client.get(route).json() == {"email": address.lower()}


def by_the_admin(organiser, address):
    page = f"/admin/accounts/user/{User.objects.get(username='grace').pk}/change/"
    post(visitor(organiser), page, username="grace", email=address, is_active="on")


@pytest.mark.parametrize("set_email", [by_the_api, by_the_admin])
def test_an_organiser_sets_an_address_and_resets_follow_it(smtp, organiser, set_email):
    grace = signed_up()
    change_email(grace, TYPO)
    set_email(organiser, NEW.upper())
    assert addresses() == [NEW]
    assert can_reset(smtp, NEW) and not can_reset(smtp, OLD)
    assert f"set your email address to {NEW}" in words(grace.get("/account/notices/"))
    set_email(organiser, "")
    assert addresses() == [""]
