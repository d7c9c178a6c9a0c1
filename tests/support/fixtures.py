import pytest

from ladder import isolation
from tests.support.mail import mail_server
from tests.support.site import new_site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A running `ladder up`, shared by a module's tests. It trusts bots, so needs no sandbox."""
    with new_site(tmp_path_factory.mktemp("site")) as running:
        running.start("--trust-bots")
        running.quieten()
        yield running


@pytest.fixture
def ada(db):
    from tests.support.rows import make_user

    return make_user("ada")


@pytest.fixture
def bob(db):
    from tests.support.rows import make_user

    return make_user("bob")


@pytest.fixture
def organiser(db):
    from tests.support.rows import make_user

    return make_user("olive", organiser=True)


@pytest.fixture(autouse=True)
def isolated_failures(monkeypatch):
    """The scheduler logs a failure and goes on. One that a test leaves in here fails it."""
    failures = []
    monkeypatch.setattr(isolation, "_logged_at", {})
    monkeypatch.setattr(
        isolation.logger, "filters", [lambda r: failures.append(r.getMessage()) or r]
    )
    yield failures
    assert failures == []


@pytest.fixture
def smtp(db, settings):
    with mail_server() as mailbox:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
        yield mailbox
