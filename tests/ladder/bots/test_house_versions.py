"""A house bot plays as the version that belongs to the rules, wherever it is seated."""

import pytest

from engines import get_game
from ladder.access import SITE
from ladder.friendlies import opening
from ladder.ladders import services as ladders
from ladder.milestones import services as milestones
from tests.ladder.competitions.course import class_of_two_teams
from tests.ladder.ladders.running import URL, entrants, entry_of, new_ladder, tick, unfinished
from tests.ladder.tournaments import playing as cups
from tests.ladder.web.pages import visitor, words
from tests.support.rows import (
    GAME,
    add_workers,
    client_of,
    finish,
    hosted_bot,
    house_bot,
    make_user,
)

pytestmark = pytest.mark.django_db

GREEDY = f"{GAME}-greedy"


def statuses(policy):
    return list(house_bot(policy).versions.order_by("number").values_list("number", "status"))


def greedy_versions(matches):
    seats = [seat for match in matches for seat in match.seats.all()]
    return {seat.version.number for seat in seats if seat.bot.name == GREEDY}


def test_a_new_site_starts_at_the_newest_and_random_has_one():
    assert statuses("search") == [(1, "retired"), (2, "active")]
    assert statuses("random") == [(1, "active")]


def test_an_upgrade_leaves_a_season_its_house_bots_until_new_rules_are_chosen(monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(get_game(GAME), "rules_versions", [1])
        ladder = new_ladder(4, rules_version=1)
    entrants(ladder, ["ann"])
    add_workers()
    ladders.ensure_house_bots()
    tick()
    assert statuses("greedy") == [(1, "active"), (2, "ready")]
    assert greedy_versions(unfinished()) == {1}

    ladders.close_season(SITE, ladder)
    ladders.open_season(SITE, ladder, rules_version=2)
    tick(60)
    assert statuses("greedy") == [(1, "retired"), (2, "active")]
    assert greedy_versions(unfinished()) == {2}
    for season in (1, 2):
        rows = client_of(None).get(f"{URL}standings/?season={season}").json()["results"]
        assert [row["version"] for row in rows if row["bot"] == GREEDY] == [season]


def test_nobody_chooses_a_house_bots_version(organiser):
    greedy = house_bot("greedy")
    refused = client_of(organiser).post(f"/api/v1/bots/{greedy}/versions/1/activate/")
    assert refused.status_code == 409 and b"rules decide" in refused.content
    assert "Roll back" not in words(visitor(organiser).get(f"/bots/{greedy}/"))


def test_a_season_on_older_rules_keeps_the_older_version():
    ladder, greedy = new_ladder(), house_bot("greedy")
    ladders.change_ladder(SITE, ladder, rules_version=1)
    tick()
    assert entry_of(greedy).version.number == 1
    entry_of(greedy).delete()
    assert ladders.enter(SITE, ladder, greedy).version.number == 1


@pytest.mark.parametrize("rules", [1, 2])
def test_a_tournament_shows_and_draws_the_version_of_its_rules(rules):
    cup = cups.schedule([house_bot("greedy"), house_bot("random")], rules_version=rules)
    route = f"/api/v1/tournaments/{cup.slug}/entries/"
    rows = client_of(None).get(route).json()["results"]
    assert [row["chosen_version"] for row in rows] == [rules, 1]
    assert f"version {rules}" in words(visitor().get(f"/bots/{GREEDY}/")).rpartition("cup")[2]
    cups.tick(cup)
    assert greedy_versions(cups.open_matches(cup)) == {rules}


def test_a_milestones_opponent_follows_its_rules():
    course = class_of_two_teams()
    course.milestone(rules_version=1, opponents=["greedy"])
    milestone = course.row.milestones.get()
    assert milestone.opponent_versions == [1]
    assert milestones.change(SITE, milestone, rules_version=2).opponent_versions == [2]


def test_challenges_and_summaries_keep_the_versions_apart():
    user, greedy = make_user("ann"), house_bot("greedy")
    hosted_bot(user, "mine")

    def challenge(rival, rules):
        asked = {"game": GAME, "bots": ["mine", rival], "rules_version": rules}
        return client_of(user).post("/api/v1/matches/", asked, format="json")

    refused = challenge(f"{greedy}@2", 1)
    assert refused.status_code == 400 and b"plays version 2 of the rules" in refused.content
    for rival, rules in [(GREEDY, 1), (f"{greedy}@1", 1), (GREEDY, 2)]:
        assert challenge(rival, rules).json()["seats"][1]["version"] == rules
        finish(unfinished()[0], [1, 2])
    rows = client_of(user).get("/api/v1/matches/summary/?bot=mine").json()["by_opponent"]
    assert [(row["version"], row["met"]) for row in rows] == [(1, 2), (2, 1)]


def test_a_person_meets_the_version_of_the_games_rules():
    seats = [opening.Person.YOU, house_bot("greedy")]
    ladders.create_ladder(SITE, GAME, GAME, 2, rules_version=1)
    friendly = opening.start(make_user("ann"), GAME, seats).friendly
    assert (friendly.rules_version, friendly.chairs.get(number=1).version.number) == (1, 1)
