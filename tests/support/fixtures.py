import fcntl
import os
import subprocess
import sys

import pytest
from django.core.cache import cache

from ladder import isolation
from tests.support.mail import mail_server
from tests.support.site import new_site


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A new site's, made once for all of a run's processes, as migrating takes several seconds."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "empty"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            # Paused, or the house bots would start playing before `quieten` could stop them.
            script = "from ladder.runtime import boot; boot.load_django(); boot.prepare_site()\n"
            script += (
                "from ladder.ladders.models import Ladder; Ladder.objects.update(paused=True)\n"
            )
            script += "from django.db import connection; connection.close()"
            own = {"LADDER_DATA": str(folder), "DJANGO_SETTINGS_MODULE": "ladder.settings"}
            settings = os.environ | own | {"DATABASE_URL": ""}
            subprocess.run([sys.executable, "-c", script], env=settings, check=True)
    return folder / "ladder.sqlite3"


@pytest.fixture(scope="module")
def site(tmp_path_factory, empty_database):
    """A running `ladder up`, shared by a module's tests."""
    with new_site(tmp_path_factory.mktemp("site")) as running:
        running.start_quietly(empty_database)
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
    monkeypatch.setattr(isolation, "_seldom", isolation.Seldom())
    monkeypatch.setattr(
        isolation.logger, "filters", [lambda r: failures.append(r.getMessage()) or r]
    )
    yield failures
    assert failures == []


@pytest.fixture(autouse=True)
def no_limits_left_behind(request):
    """The cache's table has no model, so the flush after a test that commits would skip it."""
    commits = request.node.get_closest_marker("concurrent")
    if commits or {"transactional_db", "live_server"} & set(request.fixturenames):
        request.getfixturevalue("transactional_db")
        request.addfinalizer(cache.clear)


@pytest.fixture
def smtp(db, settings):
    with mail_server() as mailbox:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
        yield mailbox
