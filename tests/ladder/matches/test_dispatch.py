import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from ladder.bots import presence
from ladder.bots.models import Gateway, Presence, Worker
from ladder.matches import dispatch, recovery, services, waiting
from ladder.matches.models import Match
from tests.support.rows import GAME, add_workers, begin, finish, hello, house_bot, remote_bot


def queue(*bots, purpose=Match.Purpose.LADDER):
    versions = [bot.active_version for bot in (*bots, house_bot("random"), house_bot("random"))]
    return services.create_match(services.default_terms(GAME), versions, purpose)


def release(after_seconds=0):
    now, sent = timezone.now() + timedelta(seconds=after_seconds), []
    Worker.objects.update(seen_at=now)
    Gateway.objects.update(seen_at=now)
    dispatch.release(now, lambda *task: sent.append(task))
    return sent


def released_ids(after_seconds=0):
    return [match_id for match_id, _, _ in release(after_seconds)]


def start_gateway(after_seconds=0):
    now = timezone.now() + timedelta(seconds=after_seconds)
    presence.note_gateway("127.0.0.1:1", now, now)


def why(match):
    return waiting.why_waiting(Match.objects.get(pk=match.pk), timezone.now())


def test_nothing_is_released_until_a_worker_runs(match):
    assert (release(), why(match)) == ([], "No worker is running.")
    add_workers()
    assert released_ids() == [match.pk]


def test_the_window_is_bounded_and_refills_as_matches_are_claimed(db):
    add_workers(slots=1)
    backlog = [queue() for _ in range(dispatch.WINDOW_PER_SLOT + 1)]
    assert released_ids() == [match.pk for match in backlog[:-1]]
    assert released_ids() == []
    assert why(backlog[-1]) == "Every worker is busy."
    backlog[0].status = Match.Status.RUNNING
    backlog[0].save()
    assert released_ids() == [backlog[-1].pk]


def test_validations_and_tournaments_pass_a_backlog_of_ladder_matches(db):
    add_workers(slots=1)
    for _ in range(10):
        queue()
    ladder_priority = release()[0][2]
    urgent = [queue(purpose=purpose) for purpose in ("tournament", "validation")]
    sent = release()
    assert [task[0] for task in sent] == [urgent[1].pk, urgent[0].pk]
    assert sent[0][2] < sent[1][2] < ladder_priority


def test_a_task_that_the_broker_lost_is_released_again(match, settings):
    add_workers()
    release()
    assert released_ids(settings.LEASE_SECONDS + 1) == [match.pk]
    begin(match)
    assert released_ids(3 * settings.LEASE_SECONDS) == []


def test_a_held_match_waits(match):
    add_workers()
    Match.objects.update(paused=True)
    assert (release(), why(match)) == ([], "Its tournament is paused.")


def test_a_remote_bot_is_given_no_more_matches_than_it_offers(ada):
    add_workers()
    bot = remote_bot(ada, "far", capacity=1)
    first, second = queue(bot), queue(bot)
    assert [task[:2] for task in release()] == [(first.pk, "remote")]
    assert release() == []
    assert "as many matches as it offers" in why(second)
    finish(first, [1, 2, 3])
    assert released_ids() == [second.pk]


def test_an_offline_bot_holds_up_only_its_own_match_and_not_for_ever(ada, settings):
    add_workers()
    start_gateway()
    gone = queue(remote_bot(ada, "gone", capacity=1))
    Presence.objects.all().delete()
    other = queue(remote_bot(ada, "here", capacity=1))
    assert released_ids() == [other.pk]
    assert "gone is offline" in why(gone)
    assert gone.pk in released_ids(settings.NO_SHOW_SECONDS + 1)


def test_a_short_absence_does_not_forfeit_a_match_that_has_waited_long(ada, settings):
    add_workers()
    start_gateway()
    match = queue(remote_bot(ada, "busy", capacity=1))
    presence.depart(["busy"], timezone.now() + timedelta(seconds=600))
    assert released_ids(605) == []
    assert released_ids(605 + settings.NO_SHOW_SECONDS) == [match.pk]


def test_the_time_to_show_up_runs_only_while_a_gateway_does(ada, settings):
    add_workers()
    match = queue(remote_bot(ada, "away"))
    assert released_ids(3600) == []
    assert why(match) == "No gateway is running, so away cannot connect."
    start_gateway(3600)
    assert released_ids(3600 + settings.NO_SHOW_SECONDS - 5) == []
    assert released_ids(3600 + settings.NO_SHOW_SECONDS + 5) == [match.pk]


def test_a_bot_that_was_lost_with_its_gateway_is_waited_for_until_it_is_forgotten(ada):
    add_workers()
    start_gateway()
    match = queue(remote_bot(ada, "lost", capacity=1))
    Presence.objects.update(expires_at=timezone.now())
    assert released_ids(3600) == []
    presence.forget_lost(timezone.now(), timezone.now() + timedelta(hours=1))
    assert released_ids(3600) == [match.pk]


def test_a_match_that_no_worker_can_host_leaves_the_window_to_others(match):
    recovery.greet(hello(languages={"rust": "1"}))
    playable = queue(purpose=match.purpose)
    assert released_ids() == [playable.pk]


def test_a_task_that_could_not_be_sent_goes_out_at_the_next_tick(match):
    def broker_is_down(*task):
        raise ConnectionRefusedError

    add_workers()
    with pytest.raises(ConnectionRefusedError):
        dispatch.release(timezone.now(), broker_is_down)
    assert released_ids() == [match.pk]


def test_a_broker_that_fails_half_way_is_sent_only_the_rest_again(db):
    def send(match_id, *where):
        if match_id != first:
            raise ConnectionRefusedError

    first, *rest = (queue().pk for _ in range(3))
    add_workers()
    with pytest.raises(ConnectionRefusedError):
        dispatch.release(timezone.now(), send)
    assert released_ids() == rest


@pytest.mark.django_db(transaction=True)
def test_two_schedulers_that_choose_the_same_matches_send_each_once(monkeypatch):
    queued, sent, now = [queue().pk for _ in range(5)], [], timezone.now()
    add_workers()
    together, mark_released = threading.Barrier(2, timeout=60), dispatch._mark_released

    def once_both_have_chosen(*arguments):
        together.wait()
        return mark_released(*arguments)

    def scheduler(_):
        with closing(connection):
            dispatch.release(now, lambda match_id, *where: sent.append(match_id))

    monkeypatch.setattr(dispatch, "_mark_released", once_both_have_chosen)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(scheduler, range(2)))
    assert sorted(sent) == queued


def test_workers_that_share_a_name_both_count_and_an_earlier_run_is_forgotten(db):
    for instance in "ab":
        recovery.greet(hello(slots=1, instance=instance))
    for _ in range(3 * dispatch.WINDOW_PER_SLOT):
        queue()
    assert len(release()) == 2 * dispatch.WINDOW_PER_SLOT
    Worker.objects.filter(instance="a").update(seen_at=timezone.now() - timedelta(minutes=1))
    recovery.greet(hello(instance="c"))
    assert set(Worker.objects.values_list("instance", flat=True)) == {"b", "c"}
