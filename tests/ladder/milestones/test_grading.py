"""Which version is played, on which deals, and what comes of it."""

from collections import defaultdict

import pytest
from django.utils import timezone

from ladder.bots import services as bots
from ladder.matches.models import Match
from ladder.milestones import grading, runs
from tests.ladder.competitions.course import V1, later, ok, team_loses, team_wins, time_passes
from tests.support.rows import finish


def status(course, url):
    return ok(course.host.get(url))["status"]


def playing(course, url, who="ann"):
    version = ok(course.api(who).get(f"{url}submission/"))["version"]
    return version and f"{version['bot']} v{version['version']}"


def cells(course, who, *columns, milestone="m1"):
    return [course.marks()[who][f"{milestone}_{column}"] for column in columns]


def seeds(matches, team):
    return [match.seed for match in matches if match.private_to.name == team]


def test_every_team_gets_the_same_deals_from_every_seat(course, monkeypatch):
    monkeypatch.setattr(runs, "AT_ONCE", 5)
    course.upload("hana", "ref")
    url = course.milestone(opponents=["ref", "random"], games=6, table_size=3)
    course.upload("hana", "ref")
    assert course.open_matches() == []
    time_passes(hours=1)
    tables = defaultdict(list)
    for match in course.play():
        seats = [
            ("us" if s.bot.team == match.private_to else str(s.version)) for s in match.seats.all()
        ]
        tables[match.private_to.name].append((match.seed, seats))
    assert tables["Red"] == tables["Blue"] and len({seed for seed, _ in tables["Red"]}) == 4
    assert [seats.index("us") for _, seats in tables["Red"]] == [0, 1, 2] * 4
    assert tables["Red"][0][1] == ["us", "ref@cs101 v1", "ref@cs101 v1"]
    assert status(course, url) == "finished"
    assert cells(course, "abe", "won", "played", "points") == ["12", "12", "2"]


def test_the_teams_choice_at_the_deadline_is_played_and_shown_beforehand(course):
    url = course.milestone()
    course.upload("abe", "red")
    assert playing(course, url) == "red@cs101 v2"
    ok(course.api("ann").post(f"{V1}bots/red@cs101/versions/1/activate/"))
    assert playing(course, url) == "red@cs101 v1"
    time_passes(hours=2)
    course.upload("abe", "red")
    assert playing(course, url) == "red@cs101 v1"
    assert "is handed in" in course.api("ann").delete(f"{V1}bots/red@cs101/versions/1/").text
    course.play()
    assert cells(course, "ann", "version", "late_minutes") == ["red@cs101 v1", "0"]
    assert "is graded" in course.host.delete(f"{V1}bots/red@cs101/").text


def test_a_version_that_is_handed_in_stands_against_later_uploads(course):
    url, ann = course.milestone(), course.api("ann")
    ok(ann.post(f"{url}hand-in/", {"bot": "red@cs101"}))
    course.upload("abe", "experiment")
    assert playing(course, url) == "red@cs101 v1"
    broken = course.upload("abe", "red", validated=False)
    ok(ann.post(f"{url}hand-in/", {"bot": "red@cs101", "version": 2}))
    bots.reject(broken, "crashed", "")
    assert playing(course, url) == "red@cs101 v1"
    ok(ann.post(f"{url}hand-in/"))
    assert playing(course, url) == "experiment@cs101 v1"
    time_passes(hours=2)
    assert ann.post(f"{url}hand-in/", {"bot": "red@cs101"}).status_code == 409


@pytest.mark.parametrize(("passes", "played"), [(True, "red@cs101 v2"), (False, "red@cs101 v1")])
def test_an_upload_in_time_is_waited_for(course, passes, played):
    url, version = course.milestone(), course.upload("ann", "red", validated=False)
    time_passes(hours=2)
    assert seeds(course.play(), "Red") == [] and status(course, url) == "running"
    bots.accept(version) if passes else bots.reject(version, "crashed", "")
    course.play()
    assert (cells(course, "ann", "version"), status(course, url)) == ([played], "finished")


def test_a_tie_counts_half_a_forfeit_loses_and_an_opponents_fault_voids(course):
    tiers = [{"rate": 0.5, "points": 3}, {"rate": 0.51, "points": 9}]
    url = course.milestone(games=4, tiers=tiers, rules_version=1)
    time_passes(hours=2)
    won, tied, crashed, gift = course.open_matches()[:4]
    finish(won, [1, 2])
    finish(tied, [1, 1])
    finish(crashed, [2, 1], faults={0: "crashed"})
    finish(gift, [2, 1], faults={0: "timed-out"})
    course.play(team_loses)
    red, blue = ok(course.host.get(f"{url}marks/"))["results"]
    (result,) = red["results"]
    assert [result[name] for name in ("won", "played", "void", "rate")] == [1.5, 3, 1, 0.5]
    assert result["interval"] == pytest.approx([0.1253, 0.8747], abs=1e-3)
    assert (red["points"], blue["points"]) == (3, 0)
    assert ok(course.host.get(f"{V1}matches/{gift.pk}/"))["void"]


def test_a_team_with_nothing_gets_nought_and_one_with_only_void_games_gets_no_mark(course):
    course.add("cy")
    course.milestone(games=1)
    time_passes(hours=2)
    finish(course.open_matches()[0], [1, 2], faults={1: "crashed"})
    course.play()
    assert cells(course, "cy", "points", "note") == ["0", "no version"]
    assert cells(course, "ann", "points", "note") == ["", "all void"]


def test_the_late_window_records_lateness_and_never_makes_a_team_late_unasked(course):
    course.team("Green", "cy")
    url = course.milestone(late_hours=24)
    time_passes(hours=2.5)
    for who, bot in [("ann", "red"), ("bea", "blue"), ("cy", "green")]:
        course.upload(who, bot)
    ok(course.api("ann").post(f"{url}hand-in/", {"bot": "red@cs101", "version": 1}))
    time_passes(hours=1)
    course.upload("cy", "green")
    ok(course.api("bea").post(f"{url}hand-in/", {"bot": "blue@cs101", "version": 2}))
    assert course.open_matches() == []
    time_passes(hours=24)
    course.play()
    assert [cells(course, who, "version", "late_minutes") for who in ("ann", "bea", "cy")] == [
        ["red@cs101 v1", "0"],
        ["blue@cs101 v2", "151"],
        ["green@cs101 v1", "91"],
    ]


def test_nothing_of_a_deal_comes_out_until_the_last_team_has_been_played(course):
    url, ann = course.milestone(), course.api("ann")
    ok(course.host.post(f"{url}extensions/", {"team": "Blue", "due_at": later(days=1)}), 201)
    time_passes(hours=2)
    first = course.play()
    match = f"{V1}matches/{first[0].pk}/"
    assert ann.get(match).status_code == 404
    assert (
        ok(ann.get(f"{url}submission/"))["mark"] is None
        and not ok(ann.get(f"{url}runs/"))["results"]
    )
    ok(course.host.post(f"{url}release/"))
    assert ok(ann.get(f"{url}submission/"))["mark"]["points"] == 1
    secrets = [(api, match + rest) for api in (ann, course.host) for rest in ("replay/", "logs/")]
    assert {api.get(route).status_code for api, route in secrets} == {403}

    course.upload("bea", "blue")
    time_passes(days=1)
    assert seeds(course.play(), "Blue") == seeds(first, "Red")
    assert cells(course, "bea", "version", "late_minutes") == ["blue@cs101 v2", "0"]
    assert {api.get(route).status_code for api, route in secrets} == {200}
    ok(course.host.post(f"{url}hold/"))
    assert ann.get(match).status_code == 404


@pytest.mark.parametrize("is_out", [True, False])
def test_an_extension_after_the_fact_has_fresh_deals_once_the_old_are_out(course, is_out):
    url = course.milestone()
    if not is_out:
        ok(course.host.post(f"{url}extensions/", {"team": "Blue", "due_at": later(days=9)}))
    time_passes(hours=2)
    first = course.play(team_loses)
    course.upload("ann", "red")
    ok(course.host.post(f"{url}extensions/", {"team": "abe", "due_at": timezone.now()}))
    assert status(course, url) == "running"
    again = course.play()
    assert set(seeds(again, "Red")).isdisjoint(seeds(first, "Red")) == is_out
    assert cells(course, "ann", "version", "won") == ["red@cs101 v2", "2"]
    kept = ok(course.host.get(f"{url}runs/?team=Red"))["results"]
    assert [(run["counts"], run["results"][0]["won"]) for run in kept] == [(True, 2), (False, 0)]
    assert (
        "before the deadline"
        in course.host.post(f"{url}extensions/", {"team": "Red", "due_at": later(days=-1)}).text
    )


def test_marks_follow_membership_at_each_deadline(course):
    def red_wins(match):
        return (team_wins if match.private_to.name == "Red" else team_loses)(match)

    first = course.milestone()
    course.milestone("m2", due_at=later(days=14))
    time_passes(hours=2)
    ok(course.host.patch(f"{course.url}teams/{course.blue['id']}/", {"members": ["bea", "ann"]}))
    course.team("Late", "cy")
    course.upload("cy", "late")
    ok(course.host.delete(f"{course.url}members/abe/"))
    course.play(red_wins)
    assert cells(course, "cy", "points", "note") == ["", "not played"]
    ok(course.host.post(f"{first}extensions/", {"team": "Late", "due_at": later(days=1)}))
    time_passes(days=14)
    course.play(red_wins)
    assert {
        who: [row[column] for column in ("m1_team", "m1_points", "m2_team", "m2_points")]
        for who, row in course.marks().items()
    } == {
        "ann": ["Red", "1", "Blue", "0"],
        "abe": ["Red", "1", "", ""],
        "bea": ["Blue", "0", "Blue", "0"],
        "cy": ["Late", "0", "Late", "0"],
    }
    ok(course.host.post(f"{first}release/"))
    assert ok(course.api("ann").get(f"{first}submission/"))["mark"]["team"] == "Red"


def test_practice_has_other_deals_and_counts_for_nothing(course):
    url, ann = course.milestone(practice_games=4), course.api("ann")
    run = ok(ann.post(f"{url}practice/"), 201)
    practice = course.play()
    shown = ok(ann.get(f"{url}runs/{run['id']}/"))
    assert (shown["state"], shown["results"][0]["won"]) == ("played", 4)
    replay = f"{V1}matches/{shown['matches'][0]}/replay/"
    assert (ann.get(replay).status_code, course.api("bea").get(replay).status_code) == (200, 404)
    assert cells(course, "ann", "played") == [""]
    ok(course.host.patch(url, {"practice_games": 0}))
    assert ann.post(f"{url}practice/").status_code == 409
    time_passes(hours=2)
    assert set(seeds(course.play(), "Red")).isdisjoint(seeds(practice, "Red"))


def test_a_deadline_is_read_in_the_competitions_zone(course):
    ok(course.host.patch(course.url, {"time_zone": "europe/paris"}))
    url = course.milestone(due_at="2130-07-07T17:00")
    assert ok(course.host.get(url))["due_at"] == "2130-07-07T15:00:00Z"
    ok(course.host.post(f"{url}extensions/", {"team": "Red", "due_at": "2130-12-01T17:00"}))
    assert ok(course.api("ann").get(f"{url}submission/"))["due_at"] == "2130-12-01T16:00:00Z"


def test_what_all_must_meet_alike_stands_once_a_team_is_played(course):
    url = course.milestone()
    assert "no house bot" in course.host.patch(url, {"opponents": ["blue"]}).text
    ok(course.api("ann").post(f"{url}practice/"))
    practice = course.open_matches()
    ok(course.host.patch(url, {"opponents": ["random"], "games": 1}))
    assert Match.objects.get(pk=practice[0].pk).status == "cancelled"
    time_passes(hours=2)
    course.play()
    for change in ({"games": 9}, {"due_at": later(days=1)}, {"opponents": ["greedy"]}):
        assert course.host.patch(url, change).status_code == 409
    assert course.host.delete(url).status_code == 409
    ok(course.host.patch(url, {"tiers": [{"rate": 1, "points": 7}]}))
    assert cells(course, "ann", "points") == ["7"]


def test_a_milestone_that_waits_takes_no_lock(course, django_assert_max_num_queries):
    url = course.milestone()
    ok(course.host.post(f"{url}extensions/", {"team": "Blue", "due_at": later(days=9)}))
    time_passes(hours=2)
    course.play()
    with django_assert_max_num_queries(8) as made:
        grading.tick(timezone.now())
    assert {query["sql"].split()[0] for query in made} == {"SELECT"}


def test_moving_to_a_team_with_an_extension_is_no_second_attempt(course):
    course.add("cy")
    url = course.milestone()
    ok(course.host.post(f"{url}extensions/", {"team": "Blue", "due_at": later(days=1)}))
    time_passes(hours=2)
    blue = {"members": ["bea", "abe", "cy"]}
    ok(course.host.patch(f"{course.url}teams/{course.blue['id']}/", blue))
    time_passes(days=1)
    course.play()
    assert cells(course, "abe", "team") + cells(course, "cy", "team") == ["Red", "Blue"]
