import pytest

from engines import get_game
from engines.contract import Game
from ladder.competitions.models import Competition
from ladder.matches import summary
from ladder.matches.challenges import challenge
from ladder.matches.models import Match
from tests.ladder.web.pages import visitor, words
from tests.support.rows import GAME, client_of, finish, hosted_bot, house_bot
from tests.support.workers import Caller


def get(route, user=None):
    return client_of(user).get(f"/api/v1/matches/{route}").json()


@pytest.fixture
def played(ada):
    bots = [hosted_bot(ada, "mine", "manila"), house_bot("random", "manila")]
    return Caller().play(challenge(ada, "manila", bots))


def test_points_are_stored_with_the_result_or_else_worked_out_from_the_replay(played):
    stored = played.points
    totals = [sum(row["points"][seat] for row in stored) for seat in (0, 1)]
    assert totals == [seat.score for seat in played.seats.all()] and any(totals)
    for read in (f"{played.pk}/", "summary/?bot=mine"):
        Match.objects.update(points=None)
        assert len(get(read)["points"]) == len(stored)
        assert Match.objects.get().points == stored
    Match.objects.update(replay="")
    assert get(f"{played.pk}/")["points"] == stored
    for page in (f"/matches/{played.pk}/", "/bots/mine/"):
        assert "Fields placed" in words(visitor().get(page))


def test_points_are_only_for_those_who_may_watch(played, ada, bob):
    def shown(user):
        pages = (visitor(user).get(page) for page in (f"/matches/{played.pk}/", "/bots/mine/"))
        answers = (get(route, user)["points"] for route in (f"{played.pk}/", "summary/?bot=mine"))
        return {"Fields placed" in page.text for page in pages} | set(map(bool, answers))

    club = Competition.objects.create(
        slug="club",
        game="manila",
        rules_version=played.rules_version,
        team_size=1,
        visibility="public",
        replays="players",
    )
    Match.objects.update(competition=club)
    assert (shown(ada), shown(bob)) == ({True}, {False})
    Match.objects.update(withheld=True)
    assert shown(ada) == {False}
    assert get("summary/?bot=mine")["matches"] == 1


@pytest.mark.parametrize(
    "account", [Game.points_by_cause, lambda *_: {"Luck": [99, 99]}], ids=["none", "wrong"]
)
def test_a_game_without_true_points_still_gets_its_results(account, ada, monkeypatch):
    monkeypatch.setattr(type(get_game(GAME)), "points_by_cause", account)
    match = challenge(ada, GAME, [house_bot("random")] * 2, {"round_cap": 2})
    assert Caller().play(match).status == "finished"
    assert get(f"{match.pk}/")["points"] is None
    assert "Points by cause" not in words(visitor().get(f"/matches/{match.pk}/"))
    page = words(visitor().get(f"/bots/{GAME}-random/"))
    assert "Its losses" in page and "Where its points come from" not in page


@pytest.fixture
def result(ada):
    bots = {"m": hosted_bot(ada, "mine"), "r": house_bot("random"), "g": house_bot("greedy")}

    def play(seating, places, scores=None, faults=None, **columns):
        match = challenge(ada, GAME, [bots[letter] for letter in seating])
        finish(match, places, scores=scores, faults=faults)
        Match.objects.filter(pk=match.pk).update(**columns)

    return play


def test_a_summary_tallies_by_opponent_seat_version_and_cause(result):
    result("mrg", [1, 2, 3], [9, 4, 2], points=[{"cause": "Bombs", "points": [9, 4, 2]}])
    result("rm", [1, 1], [5, 5], points=[{"cause": "Bombs", "points": [5, 5]}])
    result("gm", [1, 2], [3, 7], faults={1: "crashed"})
    found = get("summary/?bot=mine")
    assert [list(row.values()) for row in found["by_opponent"]] == [
        [f"{GAME}-greedy", 2, 2, 1, 0, 1, 5.5],
        [f"{GAME}-random", 1, 2, 1, 1, 0, 2.5],
    ]
    seats = [(row["players"], row["seat"], row["played"], row["won"]) for row in found["by_seat"]]
    assert seats == [(2, 1, 2, 0), (3, 0, 1, 1)]
    tally = {"played": 3, "won": 1, "tied": 1, "lost": 1, "forfeited": 1, "score": 7}
    assert found["by_version"] == [{"version": 1, **tally}]
    assert found["points"] == [{"cause": "Bombs", "own": 7, "rivals": 4, "difference": 3}]
    assert (found["matches"], found["matches_with_points"]) == (3, 2)
    assert get("summary/?bot=mine&result=lost")["matches"] == 1
    assert get("summary/?bot=ghost")["warnings"] == ["There is no bot called ghost."]
    assert "Name the bot" in get("summary/")["detail"]


def test_a_summary_counts_only_the_latest_matches_that_tell(result, monkeypatch):
    for places in ([1, 2], [2, 1], [2, 1]):
        result("mr", places)
    for columns in [
        *({"annulled": why} for why in ("void", "struck")),
        *({"purpose": purpose} for purpose in ("validation", "comparison")),
        {"seed_was_chosen": True},
        {"unreleased": True},
    ]:
        result("mr", [1, 2], **columns)
    assert get("summary/?bot=mine")["matches"] == 3
    assert get("summary/?bot=mine&purpose=validation")["matches"] == 0
    monkeypatch.setattr(summary, "WINDOW", 2)
    (row,) = get("summary/?bot=mine")["by_version"]
    assert (row["won"], row["lost"]) == (0, 2)
