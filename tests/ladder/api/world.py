"""A site with a row behind every route."""

from contextlib import contextmanager
from types import SimpleNamespace
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import transaction
from knox.models import AuthToken

from ladder.access import SITE
from ladder.accounts.models import User
from ladder.accounts.services import issue_token, notify
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.comparisons import services as comparisons
from ladder.friendlies import opening, playing
from ladder.friendlies.models import Friendly
from ladder.friendlies.opening import Person
from ladder.ladders import rulings
from ladder.ladders import services as ladders
from ladder.matches.challenges import challenge
from ladder.operations import worker_keys
from ladder.rulings import benching
from ladder.tournaments import services as tournaments
from ladder.tournaments.rulings import disqualify
from tests.ladder.ladders.running import new_ladder, played, tick
from tests.ladder.tournaments.playing import open_matches, schedule, started
from tests.support.rows import (
    GAME,
    add_workers,
    begin,
    finish,
    hosted_bot,
    house_bot,
    make_user,
    remote_bot,
)


def build():
    """The owner has the bots `mine` (hosted) and `dialler` (remote). The other user has none."""
    users = {name: make_user(name, name == "organiser") for name in ("other", "owner", "organiser")}
    owner, rival = users["owner"], hosted_bot(make_user("rival"), "theirs")
    User.objects.create(username="newcomer", is_active=False)
    add_workers()
    worker_keys.add(SITE, "lab")
    mine, _ = bots.register_bot(owner, "mine", GAME, "hosted")
    version = uploads.submit_version(SITE, mine, ContentFile(b"print()\n", "bot.py"))
    bots.accept(version)
    mine.refresh_from_db()
    remote_bot(owner, "dialler")
    notify(owner, "Welcome.")

    ladder = new_ladder()
    for bot in (mine, rival):
        ladders.enter(SITE, ladder, bot)
    finished, void = (played(ladder, [mine, rival], log="Thinking.") for _ in range(2))
    tick()
    voiding = rulings.void_match(users["organiser"], ladder, void, "A test.")
    ladders.close_season(SITE, ladders.create_ladder(SITE, "past", GAME, 2))

    withheld, running = open_matches(started([mine, rival]))
    finish(withheld, [1, 2], log="My hand is…")
    begin(running)
    coming = schedule([mine, rival], slug="coming", entries_per_owner=2)
    disqualification = disqualify(users["organiser"], coming.entries.get(bot=rival), "A test.")
    idler = hosted_bot(owner, "idler")
    bots.accept(bots.add_version(idler, go_live=False, language="python", sha256="1" * 64))
    comparison = comparisons.start(owner, idler, new=2, old=1)
    bench = benching.bench(users["organiser"], idler, "A test.")
    tournaments.pause(SITE, schedule(slug="halted"))
    watched, queued = (challenge(owner, GAME, [mine, house_bot("random")]) for _ in range(2))

    seat = opening.start(owner, GAME, [Person.YOU, Person.FRIEND])
    visited = opening.start(owner, GAME, [mine, Person.YOU]).friendly
    Friendly.objects.filter(pk=visited.pk).update(to_act=0, waits_for_bot=True)
    over = opening.start(owner, GAME, [Person.YOU, house_bot("random")])
    playing.resign(over)

    tokens = {name: issue_token(user) for name, user in users.items()}
    return SimpleNamespace(
        users=users,
        tokens=tokens,
        secret_seeds=[match.seed for match in (running, watched, queued, seat.friendly)],
        # What stands for the braces in a route.
        names={
            "finished": finished.pk,
            "withheld": withheld.pk,
            "running": watched.pk,
            "queued": queued.pk,
            "attempt": begin(watched),
            "void": voiding.pk,
            "bench": bench.pk,
            "comparison": comparison.pk,
            "disqualification": disqualification.pk,
            "fresh": uuid4(),
            "sha256": version.sha256,
            "seat": seat.secret,
            "invitation": seat.friendly.chairs.get(number=1).invitation,
            "over": over.secret,
            "visited": visited.pk,
            "bot_id": mine.pk,
            "prefix": AuthToken.objects.get(user=owner).token_key,
        },
    )


@contextmanager
def undone():
    """So that each call meets the same rows."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
