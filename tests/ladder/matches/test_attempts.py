from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from engines.faults import Cause
from ladder.access import SITE
from ladder.api.errors import Conflict
from ladder.bots import presence
from ladder.bots.models import Bot, Worker
from ladder.matches import attempts, challenges, demerits, recovery, services
from ladder.matches.models import Attempt
from tests.support.rows import (
    GAME,
    begin,
    finish,
    hello,
    hosted_bot,
    house_bot,
    remote_bot,
    report,
)

WORKER = hello().name


def status(match):
    match.refresh_from_db()
    return match.status


def let_leases_run_out():
    Attempt.objects.update(lease_expires_at=timezone.now() - timedelta(seconds=1))


def lapse():
    let_leases_run_out()
    recovery.reopen_lapsed(timezone.now())


def test_a_repeated_claim_gets_the_same_ticket_and_any_other_is_refused(match):
    attempt = begin(match)
    ticket = attempts.claim(attempt, match.pk, WORKER)
    assert (ticket.name, ticket.seed) == (f"{match.pk}-1", match.seed)
    assert [seat.program for seat in ticket.seats] == ["0" * 64, "random"]
    with pytest.raises(Conflict):
        attempts.claim(uuid4(), match.pk, WORKER)


def at_once(job, times=6):
    def run(_):
        try:
            job()
        except Conflict:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(run, range(times)))


@pytest.mark.django_db(transaction=True)
def test_of_claims_at_once_one_wins_and_reports_at_once_give_one_result(match, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    recovery.greet(hello())
    assert sum(at_once(lambda: attempts.claim(uuid4(), match.pk, WORKER))) == 1
    attempt = match.attempts.get().pk
    assert all(at_once(lambda: report(attempt, [2, 1], faults={0: Cause.CRASHED})))
    assert status(match) == "finished"
    assert match.challenger.notices.count() == 1
    assert len(list(tmp_path.rglob("*.gz"))) == 1
    assert default_storage.exists(match.replay.name)


def test_a_second_report_changes_nothing(match):
    attempt = begin(match)
    report(attempt, [1, 2])
    report(attempt, [2, 1])
    assert [seat.place for seat in match.seats.all()] == [1, 2]


def test_a_heartbeat_keeps_the_lease(match):
    attempt = begin(match)
    let_leases_run_out()
    attempts.heartbeat(attempt, None)
    recovery.reopen_lapsed(timezone.now())
    assert status(match) == "running"


def test_a_late_report_stands_unless_another_attempt_has_begun(match):
    first = begin(match)
    lapse()
    assert status(match) == "queued"
    second = begin(match)
    for late in (lambda: report(first, [1, 2]), lambda: attempts.heartbeat(first, None)):
        with pytest.raises(Conflict):
            late()
    lapse()
    report(second, [2, 1])
    assert status(match) == "finished"
    assert [seat.place for seat in match.seats.all()] == [2, 1]


def test_a_new_attempt_keeps_the_deal_unless_a_remote_bot_saw_it(ada, match):
    seen = challenges.challenge(
        ada, GAME, [remote_bot(ada, "far", capacity=1), house_bot("random")]
    )
    seeds = {}
    for each in (match, seen):
        attempts.abort(begin(each), "lost")
        first_seed = each.seed
        begin(each)
        seeds[each] = {first_seed, each.seed}
    assert (len(seeds[match]), len(seeds[seen])) == (1, 2)


def test_attempts_are_bounded_and_running_out_is_no_result(match, settings):
    for _ in range(settings.MAX_ATTEMPTS):
        attempts.abort(begin(match), "lost")
    assert status(match) == "failed"
    assert {(seat.place, seat.fault) for seat in match.seats.all()} == {(None, "")}


def test_the_services_own_downtime_spends_no_attempt(match, settings):
    settings.MAX_ATTEMPTS = 1
    begin(match)
    Worker.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    lapse()
    assert status(match) == "running"
    recovery.greet(hello())
    recovery.reopen_lapsed(timezone.now())
    assert status(match) == "running"
    lapse()
    assert status(match) == "queued"
    assert Bot.objects.get(name="mine").demerits == 0


def test_a_restart_of_one_machine_requeues_its_matches_at_once(match, settings):
    settings.MAX_ATTEMPTS = 1
    begin(match)
    recovery.forget_workers([WORKER])
    assert status(match) == "queued"


def test_a_bot_that_dodges_every_other_match_is_benched(ada, match):
    bots = [seat.bot for seat in match.seats.all()]
    for _ in range(12):
        dodged = challenges.challenge(ada, GAME, bots)
        attempts.abort(begin(dodged), "lost")
        finish(dodged, [1, 2])
    assert list(Bot.objects.exclude(benched="")) == [bots[0]]


def test_a_cancelled_match_takes_no_result(match):
    attempt = begin(match)
    services.cancel(SITE, match)
    with pytest.raises(Conflict):
        report(attempt, [1, 2])
    assert status(match) == "cancelled"


def test_a_worker_that_has_not_said_hello_claims_nothing(match):
    with pytest.raises(Conflict, match="not been admitted"):
        attempts.claim(uuid4(), match.pk, WORKER)


def test_a_worker_is_told_what_it_lacks_and_gets_no_bot_that_needs_it(match):
    recovery.greet(hello())
    assert recovery.greet(hello(name="bare", languages={})).lacking == ["python"]
    with pytest.raises(Conflict, match="python"):
        attempts.claim(uuid4(), match.pk, "bare")
    assert not match.attempts.exists()


def test_one_dead_worker_is_one_mishap_however_many_matches_it_held(ada, match):
    bots = [seat.bot for seat in match.seats.all()]
    for _ in range(12):
        begin(challenges.challenge(ada, GAME, bots))
    lapse()
    mine = Bot.objects.get(name="mine")
    assert (mine.demerits, mine.benched) == (demerits.DEMERITS_PER_ABORT, "")


def test_an_attempt_lost_while_every_gateway_is_down_is_not_spent(ada, settings):
    settings.MAX_ATTEMPTS = 1
    match = challenges.challenge(
        ada, GAME, [remote_bot(ada, "far", capacity=1), house_bot("random")]
    )
    attempts.abort(begin(match), "the gateway was lost")
    assert (status(match), Bot.objects.get(name="far").demerits) == ("queued", 0)
    presence.note_gateway("127.0.0.1:1", timezone.now() - timedelta(hours=1), timezone.now())
    attempts.abort(begin(match), "something else")
    assert status(match) == "failed"


def test_an_old_task_cannot_give_a_remote_bot_more_matches_than_it_offers(ada):
    bots = [remote_bot(ada, "far", capacity=1), house_bot("random")]
    first, second = (challenges.challenge(ada, GAME, bots) for _ in range(2))
    attempt = begin(first)
    with pytest.raises(Conflict, match="as many matches as it offers"):
        begin(second)
    report(attempt, [1, 2])
    begin(second)


def test_a_very_late_repeat_of_a_claim_is_refused(match):
    first = begin(match)
    lapse()
    attempts.abort(begin(match), "lost")
    with pytest.raises(Conflict):
        attempts.claim(first, match.pk, WORKER)


def test_a_report_replaces_the_half_written_replay_of_one_that_failed(match, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    default_storage.save(f"replays/{match.pk // 1000}/{match.pk}.jsonl.gz", ContentFile(b"rep"))
    finish(match, [1, 2])
    assert [path.read_bytes() for path in tmp_path.rglob("*.gz")] == [b"replay"]


@pytest.mark.django_db(transaction=True)
def test_reports_with_the_same_bots_in_other_seats_do_not_deadlock(ada, bob):
    bots = [hosted_bot(ada, "one"), hosted_bot(bob, "other")]
    Bot.objects.update(demerits=20)
    running = [begin(challenges.challenge(ada, GAME, bots[::order])) for order in (1, -1) * 6]
    assert all(at_once(lambda: report(running.pop(), [1, 2]), times=12))
    assert set(Bot.objects.values_list("demerits", flat=True)) == {8}
