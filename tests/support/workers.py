"""A worker's calls, through the real routes, with a key of its own or the shared token."""

from uuid import uuid4

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from ladder.access import SITE
from ladder.operations import worker_keys
from tests.support.playing import play_ticket
from tests.support.rows import hello
from workers.tickets import Ticket


class Caller:
    def __init__(self, name=None, competition=None, **described):
        self.key, self.secret = None, settings.WORKER_TOKEN
        if name:
            self.key, self.secret = worker_keys.add(SITE, name, competition)
        self._client = APIClient(headers={"Authorization": f"Bearer {self.secret}"})
        self._hello = hello(**{"takes_any_broker_queue": True} | described)
        self.welcome = self.say_hello()

    def post(self, route, body=None, form="json"):
        return self._client.post(f"/worker/v1/{route}/", body, format=form)

    def say_hello(self):
        return self.post("hello", msgspec.to_builtins(self._hello))

    def try_claim(self, match):
        self.attempt = uuid4()
        wanted = {"match": match.pk, "worker": self._hello.name}
        return self.post(f"attempts/{self.attempt}/claim", wanted)

    def claim(self, match):
        return msgspec.json.decode(self.try_claim(match).content, type=Ticket)

    def report(self, report, replay, **more):
        parts = {"report": msgspec.json.encode(report), "replay": replay} | more
        files = {name: ContentFile(data, name) for name, data in parts.items()}
        return self.post(f"attempts/{self.attempt}/report", files, "multipart")

    def play(self, match, **how):
        assert self.report(*play_ticket(self.claim(match), **how)).status_code == 200
        match.refresh_from_db()
        return match
