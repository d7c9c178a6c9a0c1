"""Organisers act while two schedulers tick and a worker reports. CI runs it on PostgreSQL too."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from django.db.models import Count

from ladder import scheduler
from ladder.api.errors import Conflict
from ladder.ladders import corrections
from ladder.ladders.models import Season
from ladder.matches.models import Match
from ladder.milestones.models import Game
from ladder.rulings.models import Ruling
from ladder.tournaments import progress
from ladder.tournaments.models import Fixture, Table, Tournament
from ladder.tournaments.standings import standings
from tests.drill.conditions import ratings_equal_a_rebuild
from tests.ladder.competitions.course import V1, class_of_two_teams, later, time_passes
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.support.rows import client_of, finish, make_user

pytestmark = pytest.mark.django_db(transaction=True)

ACTS_EACH = 25
WHY = {"reason": "Why."}
STEPS = scheduler.steps(send=lambda *task: None)


def play_what_is_queued():
    for match in Match.objects.open().filter(status="queued", paused=False).with_seats()[:4]:
        # It may be paused or called off at any moment.
        with suppress(Conflict):
            finish(match, playing.by_name(match))


def race(act):
    """Two organisers each call `act` at least so many times."""
    organisers = [client_of(make_user(f"olive{n}", organiser=True)) for n in range(2)]
    done = threading.Event()

    def keep_on(work):
        while not done.wait(0.01):
            work()
        connection.close()

    def organise(number):
        chance, statuses = random.Random(number), []
        try:
            # How many are refused is up to the race, so go on until enough have been carried out.
            while len(statuses) < (ACTS_EACH if statuses.count(200) >= 5 else 10 * ACTS_EACH):
                statuses.append(act(organisers[number], chance).status_code)
            return statuses
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        work = [lambda: scheduler.run_once(STEPS)] * 2 + [play_what_is_queued]
        others = [pool.submit(keep_on, each) for each in work]
        try:
            statuses = Counter(status for each in pool.map(organise, range(2)) for status in each)
        finally:
            done.set()
        for other in others:
            other.result()
    assert statuses.keys() <= {200, 201, 204, 404, 409} and statuses[200] >= 10, statuses


def any_of(rows, chance):
    """One draw, however many rows the race has left, so that the later acts stay the same."""
    ids = list(rows.values_list("pk", flat=True)) or [0]
    return ids[int(chance.random() * len(ids))]


def test_rulings_and_seasons_on_a_ladder(monkeypatch):
    monkeypatch.setattr(corrections, "LINES_PER_BATCH", 6)
    ladder = running.new_ladder(kinds=["hosted"], matches_per_hour=1_000_000)
    running.random_results(ladder, running.entrants(ladder, "abcde"), 10)

    def act(api, chance):
        bot, ruling = chance.choice("abc"), any_of(Ruling.objects.in_force(), chance)
        route, body = chance.choice(
            [
                ("void/", WHY | {"match": any_of(ladder.matches, chance)}),
                (f"entries/{bot}/disqualify/", WHY),
                *[(f"rulings/{ruling}/reverse/", WHY)] * 2,
                ("rebuild/", {}),
                (chance.choice(["close/", "open/", "open/"]), {}),
            ]
        )
        return api.post(running.URL + route, body)

    race(act)
    while Season.objects.exclude(correct_from=None).exists() or Match.objects.to_take_up():
        running.tick()
    assert list(ratings_equal_a_rebuild()) == []
    for match in ladder.matches.filter(status="finished").annotate(lines=Count("ledger")):
        line, in_force = match.ledger.first(), Ruling.objects.in_force().filter(season=match.season)
        cheats = in_force.filter(bot__in=match.seats.values("bot"))
        void = cheats.exists() or in_force.filter(match=match).exists()
        assert (match.lines, line.season.number, line.void) == (2, match.season, void), match
        assert match.annulled == ("void" if void else "")


def test_rulings_and_pauses_in_a_tournament_end_as_if_there_had_been_none(monkeypatch):
    monkeypatch.setattr(progress, "TABLES_REVISED_AT_ONCE", 1)
    cup, url = playing.started(playing.entrants(4)), "/api/v1/tournaments/cup/"

    def act(api, chance):
        ruling = any_of(Ruling.objects.in_force(), chance)
        matches = cup.matches.filter(annulled="") or cup.matches.all()
        route, body = chance.choice(
            [
                (f"entries/b{chance.randint(1, 4)}/disqualify/", WHY),
                *[(f"rulings/{ruling}/reverse/", WHY)] * 2,
                ("replay-match/", {"match": any_of(matches, chance)}),
                (chance.choice(["pause/", "resume/", "resume/"]), {}),
            ]
        )
        return api.post(url + route, body)

    race(act)
    api = client_of(make_user("olive", organiser=True))
    for ruling in Ruling.objects.in_force().filter(kind="disqualification"):
        assert api.post(f"{url}rulings/{ruling.pk}/reverse/", WHY).status_code == 200
    api.post(f"{url}resume/")
    while Tournament.objects.get().is_being_corrected:
        playing.tick(cup)
    playing.tick(cup)
    playing.play_out(cup)
    assert [(row.bot, row.points, row.games) for row in standings(cup)] == [
        (f"b{n}", 4 - n, 6) for n in range(1, 5)
    ]
    assert Fixture.objects.filter(match__annulled="").count() == 2 * Table.objects.count()
    assert not Match.objects.filter(applied=False) and not Match.objects.filter(withheld=True)


def test_rulings_extensions_and_uploads_in_a_milestone():
    course = class_of_two_teams(practice_per_day=1000)
    url = course.milestone(games=4, practice_games=1)
    time_passes(hours=2)
    course.play()

    def act(api, chance):
        team, game = chance.choice(["Red", "Blue"]), any_of(Match.objects.all(), chance)
        graded = Game.objects.filter(match=game).exists()
        return chance.choice(
            [
                lambda: api.post(f"{url}play-again/", WHY | {"team": team}),
                lambda: api.post(f"{url}play-again/", WHY | {"all": True, "fresh_deals": True}),
                lambda: api.post(
                    f"{url}play-again/", WHY | ({"match": game} if graded else {"all": True})
                ),
                lambda: api.post(f"{url}extensions/", {"team": team, "due_at": later(minutes=-1)}),
                lambda: api.post(f"{V1}matches/{game}/cancel/"),
                lambda: course.api("ann").post(f"{url}practice/"),
                lambda: course.api("abe").post(f"{V1}bots/red@cs101/versions/1/activate/"),
                *[lambda: api.post(url + chance.choice(["release/", "hold/"]))] * 3,
            ]
        )()

    race(act)
    course.play()
    course.host.post(f"{url}play-again/", WHY | {"missing": True})
    course.play()
    assert [row["m1_played"] for row in course.marks().values()] == ["4"] * 3
    counting = Match.objects.filter(purpose="milestone", annulled="")
    assert counting.count() == counting.filter(withheld=False, status="finished").count() == 8
