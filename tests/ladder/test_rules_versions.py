"""Which version of the rules a match is played under, and which worker gets it."""

import io
from datetime import timedelta

import pytest
from django.utils import timezone

from engines import game_ids
from engines.verify import verify
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.competitions import services as competitions
from ladder.ladders import services as ladders
from ladder.matches import challenges, dispatch, services, validation, waiting
from ladder.matches.models import Match
from ladder.milestones import services as milestones
from ladder.tournaments import editions
from ladder.tournaments import services as tournaments
from tests.ladder.access.test_missing_game import take_away
from tests.ladder.competitions.course import class_of_two_teams, time_passes
from tests.ladder.ladders.running import (
    URL,
    entrants,
    entry_of,
    new_ladder,
    played,
    tick,
    unfinished,
)
from tests.support.playing import play_ticket
from tests.support.rows import (
    GAME,
    add_workers,
    client_of,
    hosted_bot,
    house_bot,
    make_user,
)
from tests.support.workers import Caller

pytestmark = pytest.mark.django_db

OF_1_0_0 = {"rules_versions": dict.fromkeys(game_ids(), 1), "takes_any_broker_queue": False}


def tomorrow():
    return timezone.now() + timedelta(days=1)


def new_tournament(slug="cup", **fields):
    fields |= {"game": GAME, "format": "swiss", "table_size": 2, "starts_at": tomorrow()}
    return tournaments.create_tournament(SITE, slug=slug, **fields)


def queue(rules_version, game=GAME, bot=None):
    seated = [bot or house_bot("random", game), house_bot("greedy", game)]
    options = {"round_cap": 2} if game == GAME else {}
    terms = services.default_terms(game, options, rules_version=rules_version)
    return services.create_match(terms, [bot.active_version for bot in seated], "ladder")


def released():
    sent = {}
    dispatch.release(timezone.now(), lambda match, queue, _: sent.update({match: queue}))
    return sent


def queue_of(worker):
    return worker.welcome.json()["broker_queue"]


def test_new_contests_take_the_newest_rules_unless_told_otherwise():
    assert (new_ladder().rules_version, new_tournament().rules_version) == (2, 2)
    assert new_tournament("old", rules_version=1).rules_version == 1
    assert competitions.create(SITE, slug="class", game=GAME).rules_version == 2


def test_a_competition_and_a_series_hand_their_rules_on():
    course = competitions.create(SITE, slug="class", game=GAME, rules_version=1)
    rivals = [house_bot("random").active_version]
    tiers = [{"rate": 0.5, "points": 1}]
    milestone = milestones.create(SITE, course, rivals, slug="one", due_at=tomorrow(), tiers=tiers)
    assert (milestone.rules_version, new_ladder(competition=course).rules_version) == (1, 1)
    weekly = new_tournament(rules_version=1, recurrence="0 9 * * 1")
    editions.schedule_next(weekly, tomorrow())
    assert weekly.next_edition.rules_version == 1


@pytest.mark.parametrize("version", [0, 3, -1, 2**40, "new", None])
def test_rules_that_do_not_exist_are_refused(version):
    api = client_of(make_user("olive", organiser=True))
    ladder = {"slug": "main", "game": GAME, "table_size": 2}
    challenge = {"game": GAME, "bots": [house_bot("random").name] * 2}
    for route, body in [("ladders", ladder), ("matches", challenge)]:
        answer = api.post(f"/api/v1/{route}/", body | {"rules_version": version}, format="json")
        assert answer.status_code == 400
        assert "rules_version" in answer.content.decode()


def test_a_ladder_moves_to_other_rules_only_with_a_new_season():
    api, ladder = client_of(make_user("olive", organiser=True)), new_ladder(rules_version=1)
    entrants(ladder, ["ann"])
    add_workers()
    tick()
    assert "mid-season" in api.patch(URL, {"rules_version": 2}, format="json").content.decode()
    api.post(f"{URL}close/")
    assert api.post(f"{URL}open/").json()["terms"]["rules_version"] == 1
    api.post(f"{URL}close/")
    refused = api.post(f"{URL}open/", {"rules_version": 3}, format="json")
    assert (refused.status_code, ladder.season.number) == (400, 2)
    assert "The versions are: 1, 2." in refused.content.decode()
    api.post(f"{URL}open/", {"rules_version": 2}, format="json")
    tick(60)
    seasons = api.get(f"{URL}seasons/").json()["results"]
    assert [season["terms"]["rules_version"] for season in seasons] == [2, 1, 1]
    assert {(match.season, match.rules_version) for match in unfinished()} == {(3, 2)}
    first = api.get("/api/v1/matches/?ladder=main&season=1").json()["results"]
    assert {match["rules_version"] for match in first} == {1}


def test_validations_and_challenges_follow_the_rules_that_the_bots_compete_under():
    user = make_user("ann")
    bot = hosted_bot(user, "mine")

    def versions():
        upload = bots.add_version(bot, language="python", sha256="1" * 64)
        validation.tick(timezone.now())
        challenge = challenges.challenge(user, GAME, [bot, house_bot("random")])
        return Match.objects.get(seats__version=upload).rules_version, challenge.rules_version

    house_bot("random")
    assert versions() == (2, 2)
    own = ladders.create_ladder(SITE, GAME, GAME, 2, rules_version=1)
    assert versions() == (1, 1)
    new_tournament(bots=[bot])
    assert versions() == (2, 2)
    ladders.enter(SITE, own, bot)
    assert versions() == (1, 1)
    assert challenges.challenge(user, GAME, [bot, bot], rules_version=2).rules_version == 2
    ladders.close_season(SITE, own)
    assert versions() == (2, 2)


def test_an_upload_is_validated_under_the_rules_that_it_will_be_graded_under():
    course = class_of_two_teams()
    course.milestone(rules_version=1)
    course.upload("ann", "new", validated=False)
    validation.tick(timezone.now())
    assert Match.objects.filter(purpose="validation").latest("pk").rules_version == 1


@pytest.mark.parametrize(("version", "wins"), [(1, 1), (2, 0)])
def test_a_draw_that_nobody_wins_is_no_win_on_a_ladder(version, wins):
    ladder = new_ladder(rules_version=version)
    bots = entrants(ladder, ["one", "two"])
    played(ladder, bots, [1, 1]), played(ladder, bots, [1, 2])
    tick()
    assert [entry_of(bot).wins for bot in bots] == [wins + 1, wins]


@pytest.mark.parametrize(("version", "won"), [(1, "1"), (2, "0")])
def test_nor_does_it_earn_marks(version, won):
    course = class_of_two_teams()
    course.milestone(rules_version=version, opponents=["random"], games=2)
    time_passes(hours=1)
    course.play(lambda match: [1, 1])
    assert course.marks()["ann"]["m1_won"] == won


def test_a_report_of_a_game_that_the_site_has_lost_is_not_called_untrue(monkeypatch):
    worker, match = Caller("lab"), queue(2)
    result = play_ticket(worker.claim(match))
    take_away(monkeypatch)
    assert worker.report(*result).status_code == 409
    assert list(match.attempts.values_list("status", "excused")) == [("aborted", True)]


def test_a_worker_is_sent_only_what_it_has_and_is_not_refused_over_the_rest():
    old = Caller("old", **OF_1_0_0)
    assert "version 2 of manila" in old.welcome.json()["lacking"]
    first, second = queue(1), queue(2)
    assert released() == {first.pk: "core"}
    why = waiting.why_waiting(second, timezone.now())
    assert why == f"No running worker can play version 2 of {GAME}."
    assert old.try_claim(second).status_code == 409
    new = Caller("new")
    assert released() == {second.pk: queue_of(new)}
    for worker, match in [(old, first), (new, second)]:
        with worker.play(match).replay.open() as replay:
            assert verify(io.BytesIO(replay.read())).header.rules_version == match.rules_version


def test_workers_share_a_queue_only_with_those_that_can_play_the_same():
    whole, twin = Caller("whole"), Caller("twin")
    manila = Caller("manila", rules_versions={"manila": [1, 2, 3], "chess": [1]})
    no_python = Caller("no-python", languages={"rust": "1.80"}, slots=0)
    assert queue_of(whole) == queue_of(twin)
    assert len({queue_of(each) for each in (whole, manila, no_python)}) == 3
    no_python._hello.slots = 2
    no_python.say_hello()
    hosted, other = queue(2, bot=hosted_bot(make_user("ann"), "mine")), queue(2, "manila")
    assert released() == {hosted.pk: queue_of(whole), other.pk: queue_of(manila)}


def test_a_report_under_other_rules_than_the_ticket_s_is_rejected():
    worker, match = Caller("lab"), queue(2)
    answer = worker.report(*play_ticket(worker.claim(match), rules_version=1))
    assert "another version of the rules than its ticket" in answer.json()["detail"]


def test_the_api_gives_the_components_of_each_version():
    api, route = client_of(None), "/api/v1/games/manila/"
    newest, first = api.get(route).json(), api.get(route, {"rules_version": 1}).json()
    assert (newest["rules_version"], newest["rules_versions"]) == (2, [1, 2])
    assert (first["rules_version"], first["schemas"]) == (1, newest["schemas"])
    assert first["components"] != newest["components"]
    assert api.get(route, {"rules_version": 3}).status_code == 404
