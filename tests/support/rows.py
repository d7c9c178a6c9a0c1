"""Users, bots and results for tests of the Django apps, made through the real services."""

from datetime import timedelta
from uuid import uuid4

from django.core.files.base import ContentFile
from django.utils import timezone
from rest_framework.test import APIClient

from engines import game_ids, get_game
from engines.faults import Fault
from engines.records import Outcome
from ladder.accounts import services as accounts
from ladder.bots import services as bots
from ladder.bots.models import Bot, Presence
from ladder.matches import attempts, recovery
from workers.tickets import Hello, Queue, Report, SeatReport

GAME = "manhattan-project"
PASSWORD = "correct horse battery"


def make_user(name, organiser=False):
    return accounts.create_user(name, PASSWORD, organiser=organiser)


def client_of(user):
    """An API client with the user's token; for None, a stranger's."""
    client = APIClient()
    if user:
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {accounts.issue_token(user)}")
    return client


def house_bot(policy, game=GAME):
    bots.ensure_house_bots()
    return Bot.objects.get(name=f"{game}-{policy}")


def hosted_bot(owner, name, game=GAME):
    """With a first version that counts as validated, though it has no file."""
    bot, _ = bots.register_bot(owner, name, game, "hosted")
    bots.accept(bots.add_version(bot, language="python", sha256="0" * 64))
    return Bot.objects.get(pk=bot.pk)


def remote_bot(owner, name, game=GAME, capacity=None):
    """Offline, unless it is given a capacity."""
    bot, _ = bots.register_bot(owner, name, game, "remote")
    if capacity is not None:
        Presence.objects.create(
            bot=bot,
            connection=name,
            gateway="127.0.0.1:1",
            capacity=capacity,
            expires_at=timezone.now() + timedelta(days=1),
        )
    return Bot.objects.get(pk=bot.pk)


def hello(queue=Queue.CORE, slots=2, **changes):
    described = {
        "name": f"{queue}@test",
        "rules_versions": {game: get_game(game).rules_versions for game in game_ids()},
        "languages": {"python": "3.11"},
        "builders": ["projects"],
        "packages": {"numpy": "2.0"},
        "hosting_problem": "",
    }
    return Hello(queue=queue, slots=slots, **described | changes)


def add_workers(slots=2):
    for queue in Queue:
        recovery.greet(hello(queue, slots))


def begin(match):
    """Claim the match as a worker would, and return the attempt's id."""
    recovery.greet(hello())
    attempt = uuid4()
    attempts.claim(attempt, match.pk, hello().name)
    match.refresh_from_db()
    return attempt


def report(attempt, places, scores=None, faults=None, log=""):
    """`faults` maps seats to causes."""
    seats = [
        SeatReport(Fault(faults[seat], "detail") if seat in (faults or {}) else None, 10, 100, log)
        for seat in range(len(places))
    ]
    outcome = Outcome(list(places), scores or [100 - 10 * place for place in places], "goal")
    attempts.report(attempt, Report(outcome, seats), ContentFile(b"replay"))


def finish(match, places, **details):
    report(begin(match), places, **details)
    match.refresh_from_db()
