"""Playing again, overriding and releasing."""

import pytest

from ladder.matches.models import Match
from tests.ladder.competitions.course import V1, ok, team_loses, time_passes

WHY = {"reason": "A worker was overloaded."}


@pytest.fixture
def url(course):
    """Of a milestone in which every team has lost both its games."""
    url = course.milestone()
    time_passes(hours=2)
    course.first = course.play(team_loses)
    return url


def points(course):
    return [row["m1_points"] for row in course.marks().values()]


@pytest.mark.parametrize(
    ("what", "matches", "expected"),
    [
        ("match", 1, ["0.5", "0.5", "0"]),
        ("team", 2, ["1", "1", "0"]),
        ("all", 4, ["1", "1", "1"]),
    ],
)
def test_the_newest_run_counts_and_the_earlier_stay(course, url, what, matches, expected):
    which = {"match": course.first[0].pk, "team": "Red", "all": True}[what]
    course.upload("ann", "red")
    assert course.api("tara").post(f"{url}play-again/", {what: which}).status_code == 400
    ok(course.api("tara").post(f"{url}play-again/", WHY | {what: which}), 201)
    assert (points(course)[0], ok(course.host.get(url))["status"]) == ("", "running")
    again = course.play()
    assert [m.seed for m in again] == [m.seed for m in course.first[:matches]]
    assert points(course) == expected and course.marks()["ann"]["m1_version"] == "red@cs101 v1"
    old = ok(course.host.get(f"{V1}matches/{course.first[0].pk}/"))
    assert old["replaced"] and old["replay"]
    assert any(line.endswith(WHY["reason"]) for line in course.log())
    stale = course.host.post(f"{url}play-again/", WHY | {"match": course.first[0].pk})
    assert stale.status_code == 409


def test_all_can_be_played_again_on_fresh_deals(course, url):
    ok(course.host.post(f"{url}play-again/", WHY | {"all": True, "fresh_deals": True}))
    again = course.open_matches()
    assert len({m.seed for m in again}) == 1 and again[0].seed != course.first[0].seed
    assert all(match.withheld for match in again)


def test_a_lost_match_holds_the_mark_until_it_is_played_again(course):
    url = course.milestone()
    time_passes(hours=2)
    for match in course.open_matches()[1:3]:
        ok(course.host.post(f"{V1}matches/{match.pk}/cancel/"))
    course.play()
    assert (points(course), course.marks()["ann"]["m1_note"]) == ([""] * 3, "incomplete")
    assert Match.objects.filter(withheld=False).count() == 0
    assert course.api("tara").get(f"{V1}notices/").text.count("has no result") == 1
    assert ok(course.api("tara").post(f"{url}play-again/", WHY | {"missing": True}))["matches"] == 2
    course.play()
    assert (points(course), ok(course.host.get(url))["status"]) == (["1"] * 3, "finished")


def test_an_override_stands_until_it_is_lifted_and_a_persons_beats_the_teams(course, url):
    def override(**fields):
        return course.host.post(f"{url}overrides/", WHY | fields)

    ok(override(team="Red", points=0.75))
    ok(override(user="abe", points=0))
    ok(course.host.post(f"{url}play-again/", WHY | {"all": True}))
    course.play()
    assert points(course) == ["0.75", "0", "1"]
    assert course.marks()["ann"]["m1_note"] == f"overridden: {WHY['reason']}"
    ok(override(team="Red", points=None))
    assert points(course) == ["1", "0", "1"]
    assert len(ok(course.api("tara").get(f"{url}overrides/"))["results"]) == 3
    for wrong in ({"points": 1}, {"team": "Red", "points": -1}, {"team": "Red", "points": "nan"}):
        assert override(**wrong).status_code == 400


def test_teams_hear_nothing_of_their_marks_before_the_release(course, url):
    ok(course.host.post(f"{url}overrides/", WHY | {"team": "Red", "points": 5}))
    assert "m1@" not in course.api("ann").get(f"{V1}notices/").text
    for _ in range(2):
        ok(course.host.post(f"{url}release/"))
    assert course.api("ann").get(f"{V1}notices/").text.count("are released") == 1
    assert ok(course.api("ann").get(f"{url}submission/"))["mark"]["points"] == 5


def test_results_can_be_released_as_the_last_team_is_played(course):
    url = course.milestone(release_when_finished=True)
    assert course.host.post(f"{url}release/").status_code == 409
    time_passes(hours=2)
    course.play()
    assert ok(course.api("bea").get(f"{url}submission/"))["mark"]["points"] == 1

    ok(course.host.post(f"{url}hold/"))
    ok(course.api("tara").post(f"{url}play-again/", WHY | {"all": True, "fresh_deals": True}))
    course.play()
    assert ok(course.api("bea").get(f"{url}submission/"))["mark"] is None


def test_a_host_can_play_all_again_against_a_mended_reference_bot(course):
    course.upload("hana", "ref")
    url = course.milestone(opponents=["ref"])
    time_passes(hours=2)
    course.play()
    course.upload("hana", "ref")
    asked = WHY | {"all": True, "new_opponents": True}
    assert course.api("tara").post(f"{url}play-again/", asked).status_code == 403
    ok(course.host.post(f"{url}play-again/", asked))
    assert str(course.play()[0].seats.all()[1].version) == "ref@cs101 v2"
    kept = ok(course.host.get(f"{url}runs/?team=Red"))["results"]
    assert [run["results"][0]["opponent_version"] for run in kept] == [2, 1]
