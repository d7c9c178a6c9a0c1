from datetime import timedelta

from django.utils import timezone

from ladder.bots.models import Presence, Worker
from ladder.matches import dispatch, services
from ladder.matches.models import Match
from tests.support.rows import GAME, add_workers, begin, finish, house_bot, remote_bot


def queue(*bots, purpose=Match.Purpose.LADDER):
    versions = [bot.active_version for bot in (*bots, house_bot("random"), house_bot("random"))]
    return services.create_match(services.default_terms(GAME), versions, purpose)


def release(after_seconds=0):
    now, sent = timezone.now() + timedelta(seconds=after_seconds), []
    Worker.objects.update(seen_at=now)
    dispatch.release(now, lambda *task: sent.append(task))
    return sent


def released_ids(after_seconds=0):
    return [match_id for match_id, _, _ in release(after_seconds)]


def why(match):
    return dispatch.why_waiting(Match.objects.get(pk=match.pk), timezone.now())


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
    Match.objects.update(held=True)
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
    gone = queue(remote_bot(ada, "gone", capacity=1))
    Presence.objects.all().delete()
    other = queue(remote_bot(ada, "here", capacity=1))
    assert released_ids() == [other.pk]
    assert "gone is offline" in why(gone)
    assert gone.pk in released_ids(settings.NO_SHOW_SECONDS + 1)
