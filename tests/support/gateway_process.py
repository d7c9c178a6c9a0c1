"""The body of a test's gateway. A fork server imports it once, so that each start is quick."""

from ladder.runtime.boot import load_django

load_django()

from django.conf import settings  # noqa: E402
from django.db import connection  # noqa: E402

from ladder.gateway import roster, server  # noqa: E402


def serve(database, worker_token, options, *arguments):
    connection.settings_dict["NAME"] = database
    settings.WORKER_TOKEN = worker_token
    # Ten times as often, so that tests wait less.
    roster.REVIEW_EVERY_SECONDS /= 10
    server._OPTIONS = [*(dict(server._OPTIONS) | options).items()]
    server.serve(*arguments)
