import gzip
import json

import pytest

from engines.messages import Clock
from ladder.accounts.models import Notice
from ladder.bots.models import Bot
from ladder.matches import challenges
from ladder.removal.bots import rename
from tests.ladder.web.pages import visitor, words
from tests.support.playing import LIES, play_ticket
from tests.support.rows import GAME, client_of, hosted_bot, house_bot
from tests.support.workers import Caller
from workers.tickets import Usage


@pytest.fixture
def match(ada):
    bots = [hosted_bot(ada, "mine"), house_bot("random")]
    return challenges.challenge(ada, GAME, bots, {"round_cap": 2})


def with_a_score_raised_throughout(ticket):
    report, replay = play_ticket(ticket)
    *lines, ending = map(json.loads, gzip.decompress(replay).splitlines())
    ending["scores"][0] = report.outcome.scores[0] = 99
    return report, gzip.compress("\n".join(map(json.dumps, [*lines, ending])).encode())


def with_a_number_too_large_to_store(ticket):
    report, replay = play_ticket(ticket)
    report.seats[0].time_ms = 2**40
    return report, replay


def with_a_seat_left_out(ticket):
    report, replay = play_ticket(ticket)
    report.seats.pop()
    return report, replay


def unzipped(ticket):
    report, replay = play_ticket(ticket)
    return report, gzip.decompress(replay)


@pytest.mark.parametrize(
    "lie",
    [
        *LIES,
        with_a_score_raised_throughout,
        with_a_number_too_large_to_store,
        with_a_seat_left_out,
        unzipped,
        lambda ticket: play_ticket(ticket, options={"round_cap": 1}),
        lambda ticket: play_ticket(ticket, clock=Clock(bank_ms=999)),
        lambda ticket: play_ticket(ticket, match="0-1"),
    ],
)
def test_an_untrue_report_counts_against_no_bot_and_the_match_is_played_again(match, lie):
    liar, honest = Caller("liar"), Caller()
    assert liar.report(*lie(liar.claim(match))).status_code == 409
    match.refresh_from_db()
    assert (match.status, str(match.replay)) == ("queued", "")
    assert not match.seats.exclude(place=None).exists()
    assert Bot.objects.get(name="mine").demerits == 0
    assert honest.play(match).status == "finished"
    by_number = match.attempts.order_by("number").values_list("worker", "status")
    assert list(by_number) == [("core@liar", "rejected"), ("core@test", "reported")]


def test_a_lie_is_shown_against_its_worker_and_organisers_are_told_once(match, organiser):
    liar, _ = Caller("liar"), Caller()
    for lie in LIES[:2]:
        liar.report(*lie(liar.claim(match)))
    assert "core@liar did not verify" in Notice.objects.get(user=organiser).text
    desk = visitor(organiser)
    assert "2 recent results did not verify" in words(desk.get("/operations/"))
    page = words(desk.get("/workers/liar/"))
    assert "another outcome than its replay" in page and "another seed than its ticket" in page
    assert client_of(organiser).get("/api/v1/workers/liar/").json()["attempts"]["rejected"] == 2


@pytest.mark.parametrize(
    ("other", "status"), [({}, "queued"), ({"slots": 0}, "failed"), ({"languages": {}}, "failed")]
)
def test_a_liar_uses_up_a_matchs_attempts_only_if_no_other_can_play(match, settings, other, status):
    liar, _ = Caller("liar"), Caller("honest", **other)
    for lie in LIES[: settings.MAX_ATTEMPTS]:
        liar.report(*lie(liar.claim(match)))
    match.refresh_from_db()
    assert (match.status, Bot.objects.get(name="mine").demerits) == (status, 0)


def test_a_true_report_stands_if_it_is_repeated_or_its_bot_was_renamed_meanwhile(match, ada):
    worker = Caller("lab")
    played = play_ticket(worker.claim(match), framing=0)
    rename(ada, Bot.objects.get(name="mine"), "renamed")
    assert [worker.report(*played).status_code for _ in range(2)] == [200, 200]
    assert [(seat.place, seat.fault) for seat in match.seats.all()] == [(2, "crashed"), (1, "")]


def test_usage_and_the_worker_are_shown_to_the_owner_and_to_staff(match, ada, bob, organiser):
    worker = Caller("lab")
    report, replay = play_ticket(worker.claim(match))
    report.seats[0].time_ms, report.seats[0].usage = 1500, Usage(1400, 4200, 37)
    worker.report(report, replay)
    route = f"/matches/{match.pk}/logs/"
    for user in (ada, organiser):
        seat = client_of(user).get(f"/api/v1{route}").json()["seats"][0]
        shown = [
            seat[name] for name in ("time_ms", "cpu_ms", "wall_ms", "peak_memory_mb", "worker")
        ]
        assert shown == [1500, 1400, 4200, 37, "core@lab"]
        figures = "1.50 s CPU time 1.40 s Wall time 4.20 s Peak memory 37 MB of 512 Worker core@lab"
        assert figures in words(visitor(user).get(route))
    assert client_of(bob).get(f"/api/v1{route}").status_code == 403
    assert "core@lab" not in client_of(None).get(f"/api/v1/matches/{match.pk}/").text


def test_what_the_database_could_not_store_is_refused(match):
    for described in [{"hosting_problem": "\0"}, {"instance": "a" * 32 + "\n"}, {"slots": 2**40}]:
        assert Caller(**described).welcome.status_code == 400
    worker = Caller()
    worker.claim(match)
    live = {"view": {"a": "\0"}, "scores": [], "decisions": 1, "text": []}
    assert worker.post(f"attempts/{worker.attempt}/heartbeat", {"live": live}).status_code == 400
