"""`ladder login` and `ladder user`, and the addresses in a database from before them."""

import socket

import pytest
from allauth.account.models import EmailAddress
from django.core.management import call_command
from django.db import connection
from typer.testing import CliRunner

from ladder.accounts.api import LoginSerializer
from ladder.cli.errors import Refusal
from ladder.cli.main import app
from tests.ladder.accounts.steps import NEW, OLD, can_reset, signed_up
from tests.ladder.web.pages import visitor
from tests.support.rows import PASSWORD, client_of

pytestmark = pytest.mark.django_db(transaction=True)


def ladder(*arguments, typed=None):
    result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def log_in(live_server, tmp_path, monkeypatch):
    monkeypatch.setenv("LADDER_CONFIG", str(tmp_path))
    # Otherwise each idle HTTP connection would hold on to the test database.
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    return lambda *flags: ladder("login", live_server.url, "--name=ada", *flags, typed=PASSWORD)


def test_login_names_its_token(ada, log_in):
    log_in()
    log_in("--token-name=lab")
    with pytest.raises(Refusal, match="no more than 60"):
        log_in("--token-name", "x" * 61)
    tokens = visitor(ada).get("/api/v1/tokens/").json()["results"]
    own = f"ladder login on {socket.gethostname()[:40]}"
    assert [token["name"] for token in tokens] == ["lab", own]


def test_login_works_on_a_site_whose_tokens_have_no_names(ada, log_in, monkeypatch):
    monkeypatch.delitem(LoginSerializer._declared_fields, "token_name")
    assert "as ada" in log_in()


def test_an_address_is_set_on_the_sites_machine(smtp):
    signed_up()
    assert NEW in ladder("user", "email", "GRACE", NEW)
    assert can_reset(smtp, NEW) and not can_reset(smtp, OLD)
    with pytest.raises(Refusal, match="valid email"):
        ladder("user", "email", "grace", "nonsense")
    with pytest.raises(Refusal, match="no user"):
        ladder("user", "email", "nobody", NEW)


def test_a_password_is_replaced_on_the_sites_machine(ada):
    script = client_of(ada)
    assert "1 API token still works" in ladder("user", "password", "ada")
    assert script.get("/api/v1/me/").status_code == 200
    password = ladder("user", "password", "ada", "--revoke-tokens").split()[3]
    assert script.get("/api/v1/me/").status_code == 401
    given = {"name": "ada", "password": password}
    assert client_of(None).post("/api/v1/tokens/", given).status_code == 201


def test_whoever_could_reset_before_the_upgrade_still_can(smtp, ada, bob):
    signed_up()
    call_command("migrate", "accounts", "0002", verbosity=0)
    # Ada's only address was never confirmed. Bob has confirmed one, and is changing it.
    EmailAddress.objects.create(user=ada, email="ada@example.org")
    EmailAddress.objects.create(user=bob, email="bob@example.org", verified=True).set_as_primary()
    EmailAddress.objects.create(user=bob, email="bob@example.ogr")
    call_command("migrate", verbosity=0)
    assert all(can_reset(smtp, address) for address in (OLD, "ada@example.org", "bob@example.org"))
    assert not can_reset(smtp, "bob@example.ogr")
