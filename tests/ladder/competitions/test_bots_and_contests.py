"""A competition's own names, limits, ladders and tournaments."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.ladders.models import Ladder
from ladder.matches import dispatch, validation
from ladder.matches.models import Match
from ladder.matches.services import create_match, default_terms
from ladder.tournaments import services as tournaments
from ladder.tournaments.models import Tournament
from tests.ladder.competitions.course import V1, Course, later, ok, time_passes
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import match_numbers, visitor
from tests.support.rows import GAME, client_of, finish, hosted_bot, house_bot

MAIN = {"slug": "main", "table_size": 2}


def challenge(course, who, *bots):
    return course.api(who).post(f"{V1}matches/", {"game": GAME, "bots": bots})


def test_each_competition_has_names_of_its_own(course, ada, organiser):
    club = Course("club", host="otto")
    club.add("cy")
    hosted_bot(ada, "agent")
    assert ok(course.register("ann", "agent"))["name"] == "agent@cs101"
    assert ok(club.register("cy", "agent"))["name"] == "agent@club"
    assert "Another bot has that name" in course.register("bea", "Agent").text
    ok(client_of(organiser).post(f"{V1}ladders/", MAIN | {"game": GAME}))
    for each in (course, club):
        made = ok(each.host.post(f"{V1}ladders/", MAIN | {"competition": each.slug}))
        assert ok(each.host.get(f"{V1}ladders/{made['slug']}/"))["competition"] == each.slug
    for name in ("red@cs101", "nobody@cs101"):
        refused = client_of(ada).post(f"{V1}bots/", {"name": name, "game": GAME, "kind": "hosted"})
        assert "Use letters" in refused.text
    renamed = ok(course.api("abe").patch(f"{V1}bots/agent@cs101/", {"name": "agent2"}))
    assert ok(course.api("abe").get(f"{V1}bots/AGENT@cs101/"))["name"] == renamed["name"]
    assert renamed["name"] == "agent2@cs101"


def test_bots_play_only_where_they_belong(course, ada, organiser):
    course.add("ada")
    hosted_bot(ada, "outside")
    running.new_ladder()
    ok(course.host.post(f"{V1}ladders/", MAIN | {"competition": "cs101"}))
    for who, ladder, bot in [("ann", "main", "red@cs101"), ("ada", "main@cs101", "outside")]:
        assert (
            "belongs to"
            in course.api(who).post(f"{V1}ladders/{ladder}/entries/", {"bot": bot}).text
        )
    assert "is not in cs101" in challenge(course, "ada", "outside", "red@cs101").text
    cup = {
        "slug": "cup",
        "game": GAME,
        "format": "swiss",
        "table_size": 2,
        "starts_at": later(days=1),
    }
    seeded = client_of(organiser).post(f"{V1}tournaments/", cup | {"seed_from": "main@cs101"})
    assert "not part of the arena" in seeded.text
    ok(course.host.delete(f"{V1}ladders/main@cs101/entries/{GAME}-search/"))
    assert course.host.delete(f"{V1}ladders/main/entries/{GAME}-search/").status_code in (403, 404)


def test_its_languages_kinds_and_uploads_are_limited_by_team(course):
    ok(course.host.patch(course.url, {"kinds": ["hosted"], "uploads_per_day": 2}))
    assert "only hosted bots" in course.register("ann", "far", "remote").text
    ok(course.host.patch(course.url, {"languages": ["java"]}))
    assert "takes only java" in course.send("abe", "red").text
    course.upload("hana", "ref")
    ok(course.host.patch(course.url, {"languages": []}))
    course.upload("abe", "second")
    assert course.send("ann", "red").status_code == 429
    ok(course.send("bea", "blue"))


def test_the_sites_quotas_go_by_team(course, settings):
    settings.BOTS_PER_OWNER = 1
    assert course.register("abe", "another").status_code == 429
    ok(course.api("abe").post(f"{V1}bots/", {"name": "own", "game": GAME, "kind": "hosted"}))


def test_its_clock_and_memory_are_those_of_all_that_it_plays(course):
    ok(course.host.patch(course.url, {"clock": {"bank_ms": 7000}, "memory_mb": 300}))
    version = course.upload("ann", "red", validated=False)
    validation.tick(timezone.now())
    played = [
        ok(course.api("abe").get(f"{V1}matches/{version.seats.get().match_id}/")),
        ok(challenge(course, "ann", "red@cs101", "blue@cs101")),
        ok(course.host.post(f"{V1}ladders/", MAIN | {"competition": "cs101"})),
        ok(course.host.get(course.milestone())),
    ]
    assert {(each["clock"]["bank_ms"], each["memory_mb"]) for each in played} == {(7000, 300)}
    assert course.api("bea").get(f"{V1}matches/{played[0]['id']}/").status_code == 404


def test_members_meet_a_reference_bot_only_where_hosts_allow(course):
    course.upload("hana", "ref")
    assert "have not opened" in challenge(course, "ann", "red@cs101", "ref@cs101").text
    tried = ok(challenge(course, "hana", "red@cs101", "ref@cs101"))
    finish(Match.objects.get(pk=tried["id"]), [2, 1], faults={0: "crashed"})
    assert course.api("ann").get(f"{V1}matches/{tried['id']}/").status_code == 404
    assert "forfeited" not in course.api("ann").get(f"{V1}notices/").text

    assert (
        course.api("ann").patch(f"{V1}bots/ref@cs101/", {"open_to_challenges": True}).status_code
        == 403
    )
    ok(course.host.patch(f"{V1}bots/ref@cs101/", {"open_to_challenges": True}))
    match = Match.objects.get(pk=ok(challenge(course, "ann", "red@cs101", "ref@cs101"))["id"])
    finish(match, [1, 2], log="Its plan.")
    logs = ok(course.api("ann").get(f"{V1}matches/{match.pk}/logs/"))["seats"]
    assert [seat["bot"] for seat in logs] == ["red@cs101"]


def test_a_reference_bots_page_offers_a_challenge_only_to_those_who_may_make_it(course):
    course.upload("hana", "ref")
    User.objects.filter(username="bea").update(is_organiser=True)
    for who, may in {"tara": True, "ann": False, "bea": False}.items():
        page = visitor(User.objects.get(username=who)).get("/bots/ref@cs101/")
        made = challenge(course, who, "red@cs101", "ref@cs101").status_code == 201
        assert (">Challenge</a>" in page.text, made) == (may, may), who


def test_challenges_and_practice_share_a_teams_daily_allowance(course):
    ok(course.host.patch(course.url, {"practice_per_day": 2}))
    practice = f"{course.milestone()}practice/"
    ok(challenge(course, "ann", "red@cs101", "blue@cs101"))
    ok(course.api("abe").post(practice))
    assert course.api("ann").post(practice).status_code == 429
    assert challenge(course, "abe", "red@cs101", "blue@cs101").status_code == 429
    ok(course.api("bea").post(practice))


def test_a_team_is_one_owner_at_a_table_and_in_a_tournament(course):
    course.upload("abe", "red2")
    bots = ["red@cs101", "red2@cs101", "blue@cs101"]
    ok(course.host.post(f"{V1}ladders/", MAIN | {"competition": "cs101", "kinds": ["hosted"]}))
    for bot in bots:
        ok(course.host.post(f"{V1}ladders/main@cs101/entries/", {"bot": bot}))
    running.tick()
    tables = [playing.names(match) for match in Ladder.objects.get().matches.with_seats()]
    assert tables and all("blue@cs101" in table for table in tables)

    cup = {"slug": "cup", "competition": "cs101", "format": "swiss", "table_size": 2}
    ok(course.host.post(f"{V1}tournaments/", cup | {"starts_at": later(hours=1)}))
    entries = f"{V1}tournaments/cup@cs101/entries/"
    ok(course.api("ann").post(entries, {"bot": bots[0]}))
    assert "have one owner" in course.api("abe").post(entries, {"bot": bots[1]}).text


def test_a_tournament_waits_for_an_extension_and_its_places_reach_the_marks(course):
    cup = {"slug": "cup", "competition": "cs101", "format": "round-robin", "table_size": 2}
    ok(
        course.host.post(
            f"{V1}tournaments/", cup | {"starts_at": later(hours=1), "bots": ["red@cs101"]}
        )
    )
    time_passes(hours=2)
    Tournament.objects.update(starts_at=later(hours=-1), created_at=later(hours=-2))
    url = f"{V1}tournaments/cup@cs101/"
    assert course.api("bea").post(f"{url}entries/", {"bot": "blue@cs101"}).status_code == 409
    ok(course.host.post(f"{url}extensions/", {"team": "bea", "due_at": later(hours=1)}))
    for who, bot in [("ann", "red"), ("bea", "blue")]:
        course.upload(who, bot)
    ok(course.api("bea").post(f"{url}entries/", {"bot": "blue@cs101"}))
    tournaments.tick(timezone.now())
    assert ok(course.host.get(url))["note"] == "Waiting for a team that has an extension."
    assert [e["chosen_version"] for e in ok(course.host.get(f"{url}entries/"))["results"]] == [1, 2]
    bea = visitor(User.objects.get(username="bea"))
    assert "· version 2" in bea.get("/bots/blue@cs101/").text

    tournaments.tick(later(hours=2))
    rows = playing.play_out(Tournament.objects.get())
    assert [(row.owner, row.version) for row in rows] == [("Blue", 2), ("Red", 1)]
    assert [row["cup_place"] for row in course.marks().values()] == ["2", "2", "1"]
    assert (
        course.host.post(f"{url}extensions/", {"team": "Red", "due_at": later(days=1)}).status_code
        == 409
    )
    ok(course.host.post(f"{url}entries/blue@cs101/disqualify/", {"reason": "Copied."}))
    assert [row["cup_place"] for row in course.marks().values()] == ["1", "1", ""]
    assert course.log()[1].startswith("blue@cs101 was disqualified")


def test_hidden_matches_leave_no_gap_in_anyone_elses_pages(course, ada, monkeypatch):
    monkeypatch.setattr("ladder.matches.search.LOOK_BACK", 20)
    house = [house_bot("greedy").active_version] * 2
    public = create_match(default_terms(GAME), house, "challenge")
    course.milestone(games=70)
    time_passes(hours=2)
    course.open_matches()
    assert len(course.open_matches()) == 140
    for page in ("/matches/", f"/matches/?bot={GAME}-greedy", f"/bots/{GAME}-greedy/"):
        shown = visitor(ada).get(page)
        assert match_numbers(shown) == [public.pk] and "before=" not in shown.text, page


@pytest.mark.parametrize(
    ("share", "seconds", "expected"), [(1, 10, 0.5), (1, 40, 0.5), (3, 10, 0.75)]
)
def test_a_deadline_gets_its_share_of_the_workers_time_and_no_more(
    course, share, seconds, expected
):
    """Two workers take tasks as the broker gives them: by priority, and then in order."""
    type(course.row).objects.update(share=share)
    blue = [Bot.objects.get(name="blue@cs101").active_version] * 2
    for _ in range(40):
        create_match(default_terms(GAME, competition=course.row), blue, "milestone")
    for _ in range(40):
        create_match(default_terms(GAME), [house_bot("random").active_version] * 2, "ladder")
    broker, spent, now = [], Counter(), timezone.now()
    for turn in range(40):
        dispatch.release(
            now, lambda pk, _, priority, turn=turn: broker.append((priority, turn, pk))
        )
        broker.sort()
        match = Match.objects.get(pk=broker.pop(0)[2])
        length = seconds if match.competition_id else 10
        ended = {"status": "finished", "replay": "r", "finished_at": now}
        Match.objects.filter(pk=match.pk).update(
            started_at=now - timedelta(seconds=length), **ended
        )
        # The first few are played before their lengths are known.
        spent[bool(match.competition_id)] += length * (turn >= 10)
    assert spent[True] / spent.total() == pytest.approx(expected, abs=0.1)
