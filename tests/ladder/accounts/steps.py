"""What people do on the account pages."""

from tests.ladder.web.pages import post, visitor
from tests.support.rows import PASSWORD

OLD, NEW = "grace@example.org", "grace@example.net"
NEW_PASSWORD = {"password1": "a new phrase", "password2": "a new phrase"}


def signed_up(name="grace", email=OLD):
    client, passwords = visitor(), {"password1": PASSWORD, "password2": PASSWORD}
    post(client, "/account/signup/", username=name, email=email, **passwords)
    # Or the email page would ask for it.
    post(client, "/account/reauthenticate/", password=PASSWORD)
    return client


def change_email(client, address):
    return post(client, "/account/email/", email=address, action_add="")


def ask_for_reset(address):
    return post(visitor(), "/account/password/reset/", email=address)


def can_reset(smtp, address):
    smtp.messages.clear()
    ask_for_reset(address)
    return bool(smtp.link(address))
