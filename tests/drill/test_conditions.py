"""The drill proves nothing unless each of its conditions can fail."""

from pathlib import Path
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from ladder.access import SITE
from ladder.bots.models import Bot
from ladder.ladders import services as ladders
from ladder.ladders.models import Entry
from ladder.matches import attempts, recovery
from ladder.matches.models import Attempt, Match, Seat
from ladder.matches.services import create_match
from ladder.operations import worker_keys
from ladder.tournaments.services import create_tournament
from tests.drill import conditions
from tests.drill.liar import LIAR
from tests.support.playing import play_ticket
from tests.support.rows import GAME, hello, house_bot


@pytest.fixture
def rated(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    versions = [house_bot(policy).active_version for policy in ("random", "greedy")]
    ladder = ladders.create_ladder(SITE, "short", GAME, 2, options={"round_cap": 2}, paused=True)
    match = create_match(ladder, versions, Match.Purpose.LADDER, season=ladder.season.number)
    recovery.greet(hello())
    attempt = uuid4()
    ticket = attempts.claim(attempt, match.pk, hello().name)
    report, replay = play_ticket(ticket)
    attempts.report(attempt, report, ContentFile(replay))
    ladders.tick(timezone.now())
    match.refresh_from_db()
    return match


def report_twice(match):
    status, now = Attempt.Status.REPORTED, timezone.now()
    match.attempts.create(id=uuid4(), number=2, status=status, lease_expires_at=now)


def reject_an_honest_report(match):
    status, now = Attempt.Status.REJECTED, timezone.now()
    match.attempts.create(id=uuid4(), number=2, status=status, lease_expires_at=now)


def believe_a_liar(match):
    match.attempts.update(key=worker_keys.add(SITE, LIAR)[0])


def leave_a_tournament(match):
    fields = {"game": GAME, "format": "knockout", "table_size": 2, "starts_at": timezone.now()}
    create_tournament(SITE, slug="cup", **fields)


@pytest.mark.parametrize(
    ("damage", "condition"),
    [
        (report_twice, conditions.one_result_each),
        (lambda _: Match.objects.update(applied=False), conditions.none_stuck),
        (lambda _: Seat.objects.update(fault="timed-out"), conditions.no_bot_blamed),
        (lambda _: Bot.objects.update(benched="Why"), conditions.no_bot_blamed),
        (lambda _: Entry.objects.update(elo=1499), conditions.ratings_equal_a_rebuild),
        (lambda match: Path(match.replay.path).write_bytes(b""), conditions.replays_verify),
        (lambda _: Match.objects.update(seed="another"), conditions.replays_verify),
        (reject_an_honest_report, conditions.only_liars_blamed),
        (believe_a_liar, conditions.no_lie_counts),
        (leave_a_tournament, conditions.tournaments_finished),
    ],
)
def test_damage_fails_its_condition_and_no_other(rated, damage, condition):
    assert not any(conditions.problems().values())
    damage(rated)
    assert [each for each in conditions.CONDITIONS.values() if list(each())] == [condition]
