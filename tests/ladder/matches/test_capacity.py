"""What one user can take of the workers, and what a waiting author is told."""

from datetime import timedelta

from django.utils import timezone

from ladder.bots import services as bots
from ladder.bots.models import Bot, Worker
from ladder.matches import attempts, challenges, validation
from ladder.matches.models import Match
from tests.ladder.matches.test_dispatch import queue, released_ids, why
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import (
    GAME,
    add_workers,
    begin,
    client_of,
    finish,
    hosted_bot,
    house_bot,
    make_user,
)
from workers.tickets import Live


def several(user, count):
    return [challenges.challenge(user, GAME, [house_bot("random")] * 2) for _ in range(count)]


def upload(user, name):
    house_bot("random")
    bot, _ = bots.register_bot(user, name, GAME, "hosted")
    version = bots.add_version(bot, language="python", sha256="0" * 64)
    validation.tick(timezone.now())
    return version.seats.get().match


def test_challenges_leave_a_slot_for_validations_and_contests(ada, bob):
    add_workers(slots=2)
    (first, second), (bobs,) = several(ada, 2), several(bob, 1)
    assert released_ids() == [first.pk]
    begin(first)
    assert released_ids() == []
    assert "as many under way as one owner may" in why(second)
    assert "all the workers that they may take" in why(bobs)
    rated, trial = queue(), upload(ada, "new")
    assert released_ids() == [trial.pk, rated.pk]


def test_owners_take_turns_however_many_each_has_asked_for(ada, bob):
    add_workers(slots=2)
    adas, bobs = several(ada, 3), several(bob, 2)
    order = []
    while sent := released_ids():
        order += sent
        finish(Match.objects.get(pk=sent[0]), [1, 2])
    assert order == [match.pk for match in (adas[0], bobs[0], adas[1], bobs[1], adas[2])]


def test_one_owner_gets_half_of_the_slots_for_challenges_and_for_validations(ada, bob):
    add_workers(slots=4)
    asked, trials = several(ada, 5), [upload(ada, f"a{n}") for n in range(5)]
    bobs = upload(bob, "b")
    assert released_ids() == [m.pk for m in (trials[0], bobs, trials[1], *asked[:2])]


def test_a_lost_task_is_sent_again_and_takes_no_second_place(ada, settings):
    add_workers(slots=2)
    first, _ = several(ada, 2)
    assert released_ids() == released_ids(settings.LEASE_SECONDS + 1) == [first.pk]


def test_a_challenge_that_can_no_longer_be_sent_gives_up_its_place(match, bob, settings):
    add_workers(slots=2)
    (bobs,) = several(bob, 1)
    assert released_ids() == [match.pk]
    Worker.objects.update(languages={})
    assert released_ids(settings.LEASE_SECONDS + 1) == [bobs.pk]


def test_those_who_ask_for_a_match_at_a_time_do_not_pass_another_for_ever(ada, bob):
    add_workers(slots=2)
    _, second = several(ada, 2)
    several(bob, 1), several(make_user("cy"), 1)
    for _ in range(3):
        (match,) = Match.objects.filter(pk__in=released_ids())
        finish(match, [1, 2])
        several(match.challenger, match.challenger != ada)
    assert released_ids() == [second.pk]


def test_a_fault_at_one_seat_counts_against_that_bot_alone(ada, bob):
    table = hosted_bot(ada, "killed"), hosted_bot(bob, "rival")
    attempts.abort(begin(queue(*table)), "It was killed from outside.", seat=0)
    assert [Bot.objects.get(pk=bot.pk).demerits for bot in table] == [4, 0]


def test_a_challenges_rounds_are_bounded_and_the_answer_says_so(ada):
    table = {"game": "manifest", "bots": [house_bot("random", "manifest").name] * 5}
    options = {"length": "long", "mode": "expert", "round_cap": 10_000}
    made = client_of(ada).post("/api/v1/matches/", table | {"options": options}).json()
    assert made["options"] == options | {"round_cap": 180}
    seats = {"seat0": "manifest-random", "seat1": "manifest-random"}
    form = seats | {"options-manifest-round_cap": "10000"}
    assert "after 180 rounds at the latest" in post(
        visitor(ada), "/games/manifest/challenge/", **form
    )


def test_a_challenge_that_runs_too_long_is_stopped_and_no_other_match_is(match, settings):
    rated = queue()
    begin(match), begin(rated)
    allowed = settings.CHALLENGE_SECONDS + 2 * 30
    for seconds, status in [(allowed - 5, "running"), (allowed + 5, "cancelled")]:
        challenges.stop_long(timezone.now() + timedelta(seconds=seconds))
        match.refresh_from_db(), rated.refresh_from_db()
        assert (match.status, rated.status) == (status, "running")
    assert "over 660 s" in match.reason


def test_a_lost_challenge_counts_against_its_makers_bots_alone(ada, bob):
    table = hosted_bot(ada, "bait"), hosted_bot(bob, "rival")
    attempts.abort(begin(challenges.challenge(ada, GAME, table)), "Its worker gave up.")
    assert [Bot.objects.get(pk=bot.pk).demerits for bot in table] == [4, 0]


def test_only_its_maker_and_organisers_cancel_a_challenge(ada, bob):
    (match,) = several(bob, 1)
    begin(match)
    page = f"/matches/{match.pk}/"
    assert "Cancel this match" not in words(visitor(ada).get(page))
    assert client_of(ada).post(f"/api/v1{page}cancel/").status_code == 403
    assert "Cancel this match" in words(visitor(bob).get(page))
    assert "Its maker cancelled it." in post(visitor(bob), f"{page}cancel/")


def test_a_waiting_author_sees_the_stage_and_their_place(ada, bob):
    add_workers(slots=1)
    queue(), [upload(bob, f"b{n}") for n in range(3)], upload(make_user("cy"), "c")
    trial = upload(ada, "mine")

    def progress(user=ada):
        shown = client_of(user).get("/api/v1/bots/mine/versions/1/").json()["progress"]
        assert not shown or shown["text"] in words(visitor(user).get("/bots/mine/"))
        return shown and (shown["stage"], shown["place"])

    assert (progress(), progress(bob)) == (("queued", 3), None)
    assert "It is number 3 in the queue." in words(visitor().get(f"/matches/{trial.pk}/"))
    attempt = begin(trial)
    assert progress() == ("building", None)
    attempts.heartbeat(attempt, Live({}, [0, 0], 1, []))
    assert progress() == ("playing", None)
