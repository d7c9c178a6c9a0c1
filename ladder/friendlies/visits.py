"""Workers answer for the bots in friendlies, one visit for each run of the bots' decisions.

The site stays the referee, so a worker learns only the bot's own view, and has nothing to verify.
An answer names the position that it is for, which makes a second one harmless.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

import msgspec
from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from engines import game_ids
from ladder.api.errors import Conflict
from ladder.bots import fleet
from ladder.bots.models import Bot, BotVersion, Worker, WorkerKey
from ladder.friendlies import playing
from ladder.friendlies.models import Friendly
from ladder.isolation import isolated
from ladder.matches.attempts import ticket_seat
from workers.tickets import Question, Queue, Visit

SUMMON_AGAIN_AFTER = timedelta(seconds=15)

# Takes a friendly's id, and the broker's queue.
Summon = Callable[[int, str], None]


def summon_workers(now: datetime, summon: Summon) -> None:
    due = Q(summoned_at=None) | Q(summoned_at__lt=now - SUMMON_AGAIN_AFTER)
    waiting = Friendly.objects.open().filter(due, waits_for_bot=True, game__in=game_ids())
    for friendly in waiting.defer("steps").with_chairs():
        with isolated("Sending for a friendly's bot"):
            version = friendly.acting.version
            assert version is not None
            if version.is_removed or version.bot.deleted_at:
                playing.stop(friendly, "One of its bots was removed.")
                continue
            unmoved = waiting.filter(pk=friendly.pk, at=friendly.at)
            if not (able := _able_workers(friendly, version, now)):
                unmoved.exclude(summoned_at=None).update(summoned_at=None)
            elif unmoved.update(summoned_at=now):
                # The same one each time, as it keeps the bots running, until it fails.
                worker = able[(friendly.pk + friendly.failures) % len(able)]
                summon(friendly.pk, fleet.friendly_queue(worker))


def _able_workers(friendly: Friendly, version: BotVersion, now: datetime) -> list[Worker]:
    """The threads of a machine's `remote` pool, which can run what its `core` pool can."""
    live = fleet.live_workers(now).filter(fleet.serving(friendly.competition_id), slots__gt=0)
    by_name = {worker.name: worker for worker in live.order_by("name")}
    able = []
    for name, worker in by_name.items():
        sibling = by_name.get(Queue.CORE + name.removeprefix(Queue.REMOTE))
        runner = sibling if version.bot.kind == Bot.Kind.HOSTED else worker
        takes_visits = worker.queue == Queue.REMOTE and not fleet.is_of_first_release(worker)
        if takes_visits and runner and not fleet.what_it_lacks(runner, friendly, [version]):
            able.append(worker)
    return able


def _waiting(key: WorkerKey | None, friendly_id: int) -> Friendly | None:
    own = {"competition": key.competition_id} if key and key.competition_id else {}
    waiting = Friendly.objects.open().filter(pk=friendly_id, waits_for_bot=True, **own)
    return waiting.with_chairs().first()


def source(key: WorkerKey | None, friendly_id: int) -> BotVersion:
    """That of the bot to act, and of no other."""
    friendly = _waiting(key, friendly_id)
    if not (friendly and (version := friendly.acting.version) and version.file):
        raise Conflict(f"No hosted bot is to act in friendly {friendly_id}.")
    return version


def visit(key: WorkerKey | None, friendly_id: int, said: Visit) -> Question | None:
    """Takes the worker's answer, if it has one, and gives the next question for a bot."""
    if not (friendly := _waiting(key, friendly_id)):
        return None
    row = Friendly.objects.filter(pk=friendly_id)
    if said.failed:
        row.update(failures=F("failures") + 1)
        if friendly.failures + 1 >= settings.MAX_ATTEMPTS:
            playing.stop(friendly, "The workers could not run one of its bots.")
        return None
    if said.answer and said.at == friendly.at:
        # The detail may quote the bot's output.
        playing.carry_on(friendly, msgspec.structs.replace(said.answer, detail=""))
    if said.leaving or friendly.ended_at or not friendly.waits_for_bot:
        return None
    row.filter(at=friendly.at).update(summoned_at=timezone.now())
    chair = friendly.acting
    assert chair.version is not None
    with playing.sitting_of(friendly) as sitting:
        question = sitting.question(said.heard.get(chair.number, 0))
        start = sitting.match.start_message(chair.number)
        return Question(
            ticket_seat(chair.version), start, msgspec.Raw(msgspec.json.encode(question))
        )
