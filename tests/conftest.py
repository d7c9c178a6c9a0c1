import gc
import os
import signal

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# A run started in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The cores are full, so a library's threads would only spin. Child processes inherit this.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A test process holds Django, SciPy and every test, which the collector need not walk so often.
gc.set_threshold(50_000)

pytest_plugins = ["tests.support.fixtures", "tests.support.games", "tests.support.tiny"]

# `make test-long` runs these, and `make test` the rest. Each starts a whole site of its own, and
# breaks it, moves it or goes through it in a browser. The longest come first.
LONG = (
    "tests/drill/test_drill.py",
    "tests/release/test_installed.py",
    "tests/drill/test_one_machine.py",
    "tests/ladder/competitions/test_a_term_in_a_browser.py",
    "tests/ladder/runtime/test_up.py",
    "tests/engines/test_adding_a_game.py",
    "tests/ladder/web/test_in_a_browser.py",
    "tests/drill/test_many_machines.py",
    "tests/deploy/test_compose.py",
    "tests/ladder/web/test_workers_in_a_browser.py",
    "tests/ladder/operations/test_backup.py",
    "tests/ladder/friendlies/test_on_a_site.py",
    "tests/ladder/web/test_removal_in_a_browser.py",
    "tests/ladder/web/test_match_filters_in_a_browser.py",
    "tests/ladder/accounts/test_in_a_browser.py",
)
# The longest of the rest.
EARLY = (
    "tests/ladder/web/test_taking_a_seat.py",
    "tests/ladder/access/test_every_route.py",
    "tests/ladder/web/test_accessibility.py",
    "tests/engines/test_conformance.py",
    "tests/workers/hosting/",
)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Its tables are made straight from the models, and it should pass for a migrated one."""
    with django_db_blocker.unblock():
        for app, name in MigrationLoader(None).disk_migrations:
            MigrationRecorder(connection).record_applied(app, name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every program that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("LADDER_TESTS_MAY_NOT_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which CI does not allow: {report.longrepr[2]}"
    return report


def place_in_a_run(item):
    first = (*LONG, *EARLY)
    return next((n for n, file in enumerate(first) if item.nodeid.startswith(file)), len(first))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that touches the database, or a running site, is one of the service's."""
    # So that no run ends with one process on a long file.
    items.sort(key=place_in_a_run)
    for item in items:
        if item.nodeid.startswith(LONG):
            item.add_marker(pytest.mark.long)
        uses_service = {"db", "transactional_db", "site"} & set(item.fixturenames)
        if uses_service or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.service)
        database = item.get_closest_marker("django_db")
        if database and database.kwargs.get("transaction"):
            item.add_marker(pytest.mark.concurrent)
