"""What the workers, between them, can do."""

from collections import defaultdict
from collections.abc import Collection, Set
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

import msgspec
from django.conf import settings
from django.db.models import Max, Q, QuerySet

from ladder.bots.models import BotVersion, Worker, WorkerKey
from ladder.terms import Terms
from workers.hosting.languages import BUILD_TOOLS, builder_title
from workers.tickets import Hello, Queue

# A worker that has been away for this much longer than the others no longer counts.
FORGOTTEN_AFTER = timedelta(hours=1)


class Hosting(NamedTuple):
    # Language ids, and Python packages, with their versions.
    languages: dict[str, str]
    packages: dict[str, str]
    # Why uploads are refused, and how to mend that; empty while they are taken.
    problem: str
    builders: Set[str] = frozenset()

    @property
    def tools(self) -> list[str]:
        return [tool for tool in BUILD_TOOLS if tool in self.builders]


class Crew(NamedTuple):
    """The live workers that take their tasks from one queue of the broker."""

    queue: str
    broker_queue: str
    # If set, they play only this competition's matches.
    competition_id: int | None
    slots: int
    languages: set[str]
    builders: set[str]
    # Pairs of a game and a version of its rules.
    rules: set[tuple[str, int]]

    @property
    def is_limited(self) -> bool:
        return self.competition_id is not None


def live_workers(now: datetime) -> QuerySet[Worker]:
    """Those that have called within half a lease. Each calls six times a lease."""
    since = now - timedelta(seconds=settings.LEASE_SECONDS / 2)
    return Worker.objects.filter(seen_at__gt=since, key__revoked_at=None)


def name_of(given: str, key: WorkerKey | None) -> str:
    """A worker with a key goes by the key's name, so that it cannot pass for another."""
    if key is None:
        return given
    return f"{Queue.REMOTE if given.startswith(Queue.REMOTE) else Queue.CORE}@{key.name}"


def serving(competition_id: int | None) -> Q:
    """The workers that may play a competition's matches, or the arena's."""
    return Q(key__competition=None) | Q(key__competition=competition_id)


def rules_in(by_game: dict[str, list[int]]) -> set[tuple[str, int]]:
    return {(game, version) for game, versions in by_game.items() for version in versions}


def broker_queue(hello: Hello, competition_id: int | None) -> str:
    """A worker must not swallow tasks that it cannot play, so only equals share a queue."""
    if not hello.takes_any_broker_queue:
        return hello.queue
    tools = sorted([*hello.languages, *hello.builders])
    abilities = [competition_id, sorted(rules_in(hello.rules)), tools]
    return f"{hello.queue}.{sha256(msgspec.json.encode(abilities)).hexdigest()[:16]}"


def friendly_queue(worker: Worker) -> str:
    return f"friendlies.{worker.name}"


def is_of_first_release(workers: Worker | Crew) -> bool:
    """Those are the ones on the plain queue. They have no data folders, simulator or friendlies."""
    return workers.broker_queue == workers.queue


def what_it_lacks(worker: Worker, terms: Terms, versions: Collection[BotVersion]) -> str:
    """What the worker would have to do for these, and cannot; empty if there is nothing."""
    if terms.rules_version not in worker.rules.get(terms.game, ()):
        return f"play version {terms.rules_version} of {terms.game}"
    hosted = [] if worker.hosting_problem else worker.languages
    if lacking := {version.language for version in versions} - {"", *hosted}:
        return f"host a bot in {min(lacking)}"
    lacking = {version.builder for version in versions} - {"", *worker.builders}
    return f"build a bot with {builder_title(min(lacking))}" if lacking else ""


def crews(now: datetime) -> list[Crew]:
    """The narrower come first, so that the others are left for what only they can play."""
    members = defaultdict(list)
    for worker in live_workers(now).select_related("key"):
        limit = worker.key.competition_id if worker.key else None
        members[worker.queue, worker.broker_queue, limit].append(worker)
    found = [
        Crew(
            *shared,
            slots=sum(worker.slots for worker in workers),
            languages={language for worker in workers for language in worker.languages},
            builders={builder for worker in workers for builder in worker.builders},
            rules={pair for worker in workers for pair in rules_in(worker.rules)},
        )
        for shared, workers in members.items()
    ]
    # Workers that are draining offer none.
    return sorted(
        (crew for crew in found if crew.slots),
        key=lambda crew: (
            not crew.is_limited,
            len(crew.rules),
            len(crew.languages | crew.builders),
        ),
    )


def hosting(competition_id: int | None = None) -> Hosting:
    workers = Worker.objects.filter(serving(competition_id), queue=Queue.CORE)
    latest = workers.aggregate(latest=Max("seen_at"))["latest"]
    if latest is None:
        return Hosting({}, {}, "No worker has joined this site yet. Run `ladder serve worker`.")
    recent = list(workers.filter(seen_at__gt=latest - FORGOTTEN_AFTER).order_by("seen_at"))
    able = [worker for worker in recent if not worker.hosting_problem]
    if not able:
        return Hosting({}, {}, recent[-1].hosting_problem)
    languages = {name: version for worker in able for name, version in worker.languages.items()}
    if settings.LANGUAGES_OFFERED:
        languages = {name: languages.get(name, "") for name in settings.LANGUAGES_OFFERED}
    packages = {name: version for worker in able for name, version in worker.packages.items()}
    return Hosting(languages, packages, "", {name for worker in able for name in worker.builders})
