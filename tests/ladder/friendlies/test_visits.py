"""A worker's real `Visitor` and real bot processes, through the real routes."""

import io
import json
from datetime import timedelta

import httpx
import psutil
import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from engines.verify import verify
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.bots.models import Bot
from ladder.competitions.models import Competition
from ladder.friendlies import visits
from ladder.friendlies.models import Friendly
from ladder.removal import bots as removal
from tests.ladder.competitions.course import Course
from tests.ladder.friendlies.seats import GAME, sit
from tests.support.workers import Caller
from workers import visits as worker_visits
from workers.hosting.host import Host
from workers.service import Service
from workers.tickets import Queue

BOT = """
import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    with open({record!r}, "a") as record:
        print(json.dumps(dict(message, pid=os.getpid())), file=record)
    if message["type"] == "start":
        print(json.dumps(dict(type="ready")), flush=True)
    elif os.path.exists({record!r} + ".crash"):
        sys.exit("a secret")
    else:
        print(json.dumps(dict(type="move", id=message["id"], index=0)), flush=True)
"""


def through_django(request):
    answer = Client().post(
        request.url.path, request.read(), "application/json", headers=dict(request.headers)
    )
    return httpx.Response(answer.status_code, headers=answer.headers, content=answer.getvalue())


@pytest.fixture
def visitor(tmp_path, settings):
    service = Service("http://127.0.0.1", settings.WORKER_TOKEN)
    service._http._transport = httpx.MockTransport(through_django)
    made = worker_visits.Visitor(service, Host(tmp_path / "cache", sandboxed=False))
    yield made
    for friendly in list(made._kept):
        worker_visits._close(made._take(friendly))


@pytest.fixture
def record(ada, tmp_path, settings):
    """What the bot `mine` is sent."""
    # These workers call only once.
    settings.LEASE_SECONDS = 3600
    Caller(), Caller(queue=Queue.REMOTE)
    bot, _ = bots.register_bot(ada, "mine", GAME, "hosted")
    source = BOT.format(record=str(tmp_path / "record")).encode()
    bots.accept(uploads.submit_version(SITE, bot, ContentFile(source, "bot.py")))
    return tmp_path / "record"


def summons(seconds=0):
    sent = []
    visits.summon_workers(timezone.now() + timedelta(seconds=seconds), lambda *s: sent.append(s))
    return sent


def until_the_bots_turn(seated):
    while asked := seated.sight()["asked"]:
        seated.move(len(asked["moves"]) - 1)
    return Friendly.objects.get().pk


def test_a_hosted_bot_is_kept_between_turns_or_else_started_again_and_told_all(
    ada, record, visitor
):
    seated = sit(ada, "@you", "mine")
    for turn in range(3):
        friendly = until_the_bots_turn(seated)
        assert summons() == [(friendly, "friendlies.remote@test")] and summons() == []
        if turn == 2:
            worker_visits._close(visitor._take(friendly))
        visitor.visit(friendly)
        assert seated.sight()["asked"] and summons() == []
    sent = [json.loads(line) for line in record.read_text().splitlines()]
    first, second = (
        [m for m in sent if m["pid"] == s["pid"]] for s in sent if s["type"] == "start"
    )
    assert not psutil.pid_exists(first[0]["pid"])
    for process in (first, second):
        assert [message["id"] for message in process[1:]] == list(range(1, len(process)))
    heard = [event for message in first[1:] for event in message["events"]]
    assert second[1]["events"][: len(heard)] == heard != []
    assert Friendly.objects.get().seed not in record.read_text()

    record.with_suffix(".crash").touch()
    visitor.visit(until_the_bots_turn(seated))
    assert verify(io.BytesIO(seated.replay().content)).faults == [None, "crashed"]
    assert "a secret" not in str(Friendly.objects.get().steps)


def test_search_is_asked_by_a_worker_and_a_lost_summons_is_repeated(ada, visitor, settings):
    settings.LEASE_SECONDS = 100
    seated = sit(ada, "@you", f"{GAME}-search")
    friendly = until_the_bots_turn(seated)
    Caller(queue=Queue.REMOTE, takes_any_broker_queue=False)
    Friendly.objects.update(moved_at=timezone.now() - timedelta(seconds=6))
    assert summons() == [] and "No worker that can run" in seated.sight()["note"]
    Caller(queue=Queue.REMOTE)
    assert [len(summons(seconds)) for seconds in (0, 10, 16)] == [1, 0, 1]
    at = seated.sight()["at"]
    visitor.visit(friendly)
    assert seated.sight()["at"] > at


def test_a_hosted_bot_goes_only_to_a_machine_whose_core_pool_could_run_it(ada, record):
    until_the_bots_turn(sit(ada, "@you", "mine"))
    Caller(languages={"rust": "1"})
    assert summons() == []


def test_a_game_stops_with_no_result_if_the_workers_keep_failing(ada, record):
    seated = sit(ada, "@you", "mine")
    route = f"friendlies/{until_the_bots_turn(seated)}"
    for stopped in (False, False, True):
        Caller().post(route, {"failed": True})
        assert seated.sight()["stopped"] == stopped
    assert seated.replay().status_code == 404


def test_a_game_stops_when_its_bot_is_deleted(ada, record):
    seated = sit(ada, "@you", "mine")
    until_the_bots_turn(seated)
    removal.delete(ada, Bot.objects.get(name="mine"))
    assert summons() == [] and "was removed" in seated.sight()["note"]


def test_a_late_answer_is_ignored_and_another_competitions_worker_learns_nothing(ada, record):
    seated = sit(ada, "@you", "mine")
    route = f"friendlies/{until_the_bots_turn(seated)}"
    at = seated.sight()["at"]
    asked = Caller().post(route, {"at": at - 1, "answer": [0, 1]}).json()
    assert asked["decide"]["id"] == at == seated.sight()["at"]
    Course("club", host="otto")
    limited = Caller("lab", Competition.objects.get())
    assert limited.post(route, {"at": at, "answer": [0, 1]}).json() is None
    assert limited.post(f"{route}/archive").status_code == 409 and seated.sight()["at"] == at
