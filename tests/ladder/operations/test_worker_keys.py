from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from ladder.access import SITE
from ladder.accounts.models import User
from ladder.bots import services as bots
from ladder.bots import uploads
from ladder.bots.models import Bot, BotVersion, Worker
from ladder.ladders import rulings
from ladder.ladders import services as ladders
from ladder.matches import challenges, recovery, services
from ladder.matches.models import Attempt, Match
from ladder.operations import recall, worker_keys
from tests.ladder.competitions.course import class_of_two_teams, ok, time_passes
from tests.ladder.ladders import running
from tests.ladder.matches.test_dispatch import queue, release
from tests.ladder.tournaments import playing
from tests.support.playing import play_ticket
from tests.support.rows import GAME, client_of, house_bot, make_user, remote_bot
from tests.support.workers import Caller

pytestmark = pytest.mark.django_db
SHORT = {"round_cap": 2}


def uploaded(owner, name):
    bot, _ = bots.register_bot(owner, name, GAME, "hosted")
    bots.accept(uploads.submit_version(SITE, bot, ContentFile(f"# {name}".encode(), "bot.py")))
    return Bot.objects.get(pk=bot.pk)


def reach(worker, hosted, remote):
    routes = f"archives/{hosted.active_version.sha256}", f"bots/{remote.pk}/whereabouts"
    return [worker.post(route).status_code for route in routes]


def test_a_key_opens_only_the_attempt_that_it_holds(ada):
    lab, other, shared = Caller("lab"), Caller("other"), Caller()
    table = uploaded(ada, "near"), remote_bot(ada, "far", capacity=2)
    match = challenges.challenge(ada, GAME, table, SHORT)
    assert (reach(lab, *table), reach(shared, *table)) == ([404, 404], [200, 200])
    played = play_ticket(lab.claim(match))
    assert (reach(lab, *table), reach(other, *table)) == ([200, 200], [404, 404])
    for intruder in (other, shared):
        intruder.attempt = lab.attempt
        assert intruder.report(*played).status_code == 404
        for call, body in [("heartbeat", {"live": None}), ("abort", {"detail": "Mine now."})]:
            assert intruder.post(f"attempts/{lab.attempt}/{call}", body).status_code == 404
        again = {"match": match.pk, "worker": "core@test"}
        assert intruder.post(f"attempts/{lab.attempt}/claim", again).status_code == 409
    assert lab.report(*played).status_code == 200
    assert reach(lab, *table) == [404, 404]


def test_a_late_worker_keeps_its_reach_until_another_takes_over(ada):
    late, other = Caller("late"), Caller("other")
    table = uploaded(ada, "near"), remote_bot(ada, "far", capacity=2)
    match = challenges.challenge(ada, GAME, table)
    late.claim(match)
    Attempt.objects.update(lease_expires_at=timezone.now())
    recovery.reopen_lapsed(timezone.now())
    assert reach(late, *table) == [200, 200]
    other.claim(match)
    assert reach(late, *table) == [404, 404]


def test_a_revoked_worker_is_turned_away_and_its_match_goes_to_another(ada, organiser):
    lab, other = Caller("lab"), Caller("other")
    match = challenges.challenge(ada, GAME, [uploaded(ada, "near"), house_bot("random")], SHORT)
    played = play_ticket(lab.claim(match))
    assert ok(client_of(organiser).post("/api/v1/workers/LAB/revoke/"))["revoked_at"]
    for answer in (lab.report(*played), lab.say_hello(), lab.try_claim(match)):
        assert (answer.status_code, "revoked" in answer.json()["detail"]) == (401, True)
    assert other.play(match).status == "finished"
    assert Bot.objects.get(name="near").demerits == 0
    assert list(Worker.objects.values_list("name", flat=True)) == ["core@other"]


def test_a_keys_name_is_plain_and_is_never_used_twice(organiser):
    api = client_of(organiser)
    assert len(ok(api.post("/api/v1/workers/", {"name": "Lab"}), 201)["key"]) >= 50
    api.post("/api/v1/workers/lab/revoke/")
    for name in ("lab", "core@lab", "", "x" * 61):
        assert "name" in ok(api.post("/api/v1/workers/", {"name": name}), 400)
    assert "key" not in ok(api.get("/api/v1/workers/"))["results"][0]


def test_a_worker_that_is_limited_to_a_competition_gets_its_matches_first_and_no_others():
    course = class_of_two_teams()
    own = Caller("own", course.row, slots=1)
    own_queue = own.welcome.json()["broker_queue"]
    arenas = queue()
    course.milestone(games=2)
    time_passes(hours=2)
    graded = course.open_matches()
    # The site's own workers are of 1.0.0 here, and get only bots that are as old.
    BotVersion.objects.update(entry="")
    sent = {match_id: to for match_id, to, _ in release()}
    assert [sent[match.pk] for match in graded] == [own_queue] * 3 + ["core"]
    assert sent[arenas.pk] == "core" != own_queue
    assert [own.try_claim(match).status_code for match in (arenas, graded[0])] == [404, 200]
    old = Caller("old", course.row, takes_any_broker_queue=False).welcome
    assert "too old" in ok(old, 409)["detail"]


def recall_all(organiser, name, **more):
    order = {"reason": "It cheated.", **more}
    ok(client_of(organiser).post(f"/api/v1/workers/{name}/play-again/", order))
    while Attempt.objects.filter(recall="due").exists():
        recall.tick(timezone.now())
    return ok(client_of(organiser).get(f"/api/v1/workers/{name}/"))["attempts"]


def test_a_workers_ladder_matches_are_voided_and_played_again_where_they_can_be(organiser):
    lab, other = Caller("lab"), Caller("other")
    ladder = running.new_ladder(options=SHORT, paused=True)
    a, b, c = running.entrants(ladder, "abc")

    def play(worker, *table):
        versions = [bot.active_version for bot in table]
        return worker.play(services.create_match(ladder, versions, "ladder", season=1), framing=0)

    early, honest = play(lab, b, a), play(other, a, c)
    Match.objects.filter(pk=early.pk).update(finished_at=timezone.now() - timedelta(days=2))
    framed, left = play(lab, a, b), play(lab, c, b)
    ladders.withdraw(SITE, running.entry_of(c))
    record = recall_all(organiser, "lab", since=timezone.now() - timedelta(days=1))
    assert (record["played_again"], record["void"], record["stands"]) == (1, 1, 0)
    assert set(Match.objects.filter(annulled="void")) == {framed, left}
    assert set(Match.objects.filter(status="finished", annulled="")) == {early, honest}
    (again,) = running.unfinished()
    assert (running.seated(again), again.seed != framed.seed) == (["a", "b"], True)
    other.play(again)
    running.tick()
    assert running.entry_of(a).games == 3
    rulings.reverse(organiser, framed.rulings.get(), "It was honest after all.")
    assert set(Match.objects.filter(annulled="void")) == {again, left}
    assert recall_all(organiser, "lab")["played_again"] == 2


def test_a_recall_that_lost_its_organiser_can_be_ordered_again(organiser):
    lab, leaver = Caller("lab"), make_user("leaver", organiser=True)
    ladder = running.new_ladder(options=SHORT, paused=True)
    versions = [bot.active_version for bot in running.entrants(ladder, "ab")]
    lab.play(services.create_match(ladder, versions, "ladder", season=1))
    worker_keys.play_again(leaver, lab.key, "It cheated.")
    User.objects.filter(pk=leaver.pk).update(is_active=False)
    recall.tick(timezone.now())
    assert worker_keys.record_of(lab.key)["stands"] == 1
    assert recall_all(organiser, "lab")["played_again"] == 1


def test_a_settled_round_stands_and_is_listed_and_the_final_is_played_again(organiser):
    lab = Caller("lab")
    cup = playing.started(playing.entrants(4), format="knockout", options=SHORT, deals_per_table=1)
    while matches := playing.open_matches(cup):
        for match in matches:
            lab.play(match, framing=playing.by_name(match).index(2))
        playing.tick(cup)
    assert cup.status == "finished"
    record = recall_all(organiser, "lab")
    assert (record["stands"], record["played_again"]) == (4, 2)
    assert "next round was drawn" in lab.key.attempts.filter(recall="stands")[0].detail
    cup.refresh_from_db()
    assert (cup.status, len(playing.open_matches(cup))) == ("running", 2)


def test_a_milestones_games_are_played_again_on_the_same_deals(organiser):
    course = class_of_two_teams(options=SHORT)
    lab = Caller("lab", course.row)
    course.milestone()
    time_passes(hours=2)
    first = [lab.play(match) for match in course.open_matches()]
    assert course.open_matches() == []
    assert recall_all(organiser, "lab")["played_again"] == len(first) == 4
    assert [match.seed for match in course.open_matches()] == [match.seed for match in first]


def test_a_recall_with_no_reason_revokes_nothing(organiser):
    lab = Caller("lab")
    ok(client_of(organiser).post("/api/v1/workers/lab/play-again/", {"reason": " "}), 400)
    assert worker_keys.find(SITE, "lab").revoked_at is None
    assert lab.say_hello().status_code == 200
