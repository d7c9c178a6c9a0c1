import gzip
import io
import json
import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from engines.verify import verify
from ladder.accounts.models import User
from ladder.friendlies import playing
from ladder.friendlies.models import Chair, Friendly
from ladder.matches.challenges import challenge
from ladder.matches.models import Match
from ladder.operations import retention
from ladder.removal import people
from ladder.web import studies
from tests.ladder.competitions.course import Course
from tests.ladder.friendlies.seats import GAME, Seated, ask_for, sit
from tests.ladder.web.pages import visitor, words
from tests.support.rows import client_of, hosted_bot, house_bot, remote_bot
from tests.support.workers import Caller

GREEDY = f"{GAME}-greedy"


def invitation_on(seated):
    return re.search(r"/invitations/[\w-]+/", seated.client.get(seated.address).text)[0]


def lines_of(response):
    return [json.loads(line) for line in gzip.decompress(response.content).splitlines()]


def test_a_game_against_greedy_outlives_its_process_and_ends_in_a_replay_that_verifies(ada):
    seated = sit(ada, "@you", GREEDY, **{f"options-{GAME}-round_cap": "4"})
    seed, answer = Friendly.objects.get().seed, seated.sight()
    while answer["asked"]:
        assert seed not in json.dumps(answer) and seated.replay().status_code == 404
        assert [company["hand"] is None for company in answer["view"]["companies"]] == [False, True]
        answer = seated.move(len(answer["asked"]["moves"]) - 1)
        whole = seated.sight()
        playing._recent.clear()
        assert seated.sight() == whole
    found = verify(io.BytesIO(seated.replay().content))
    assert [(s.bot, s.kind) for s in found.header.seats] == [("ada", "human"), (GREEDY, "house")]
    assert found.outcome.scores == answer["scores"] and found.faults == [None, None]
    assert answer["verdict"] and not Match.objects.exists()
    assert "Over" in words(seated.client.get("/account/"))


def test_a_move_counts_once_and_only_for_the_position_that_it_was_made_in(ada):
    seated = sit(ada, "@you", GREEDY)
    at = seated.sight()["at"]
    for wrong, status in [(999, 409), (None, 409), (-1, 400), ("0", 400)]:
        assert seated.post("move", index=wrong).status_code == status
    after = seated.move()["at"]
    for route in ("move", "hint"):
        again = seated.post(route, at=at, index=0)
        assert again.status_code == 409 and "moved on" in again.json()["detail"]
    assert seated.sight()["at"] == after > at
    assert seated.post("hint").json()["index"] in range(len(seated.sight()["asked"]["moves"]))


def test_of_two_moves_worked_out_at_once_only_the_first_is_kept(ada):
    seated = sit(ada, "@you", GREEDY)
    stale, at = Friendly.objects.with_chairs().get(), seated.sight()["at"]
    kept = seated.move(0)["view"]
    with pytest.raises(playing.Conflict):
        playing.move(stale.chairs.all()[0], playing.Asking(at, 1))
    assert seated.sight()["view"] == kept


def test_the_first_friend_to_accept_gets_the_seat_and_the_inviter_never_sees_its_hand(ada, bob):
    host = sit(ada, "@you", "@friend")
    link, guest = invitation_on(host), visitor()
    assert "ada has kept seat 1" in words(guest.get(link))
    assert "every hand" not in words(guest.get(link))
    friend = Seated(guest, guest.post(link).url)
    assert guest.get(link).url == guest.post(link).url == friend.address
    for other in (host.client, visitor(bob)):
        page = other.post(link, follow=True)
        assert "This seat is taken" in words(page) and friend.address not in page.text
    assert friend.address not in host.client.get(host.address).text
    sights = [host.sight(), friend.sight()]
    assert sights[1]["names"] == ["ada", "Guest 1"]
    for seat, sight in enumerate(sights):
        assert sight["view"]["companies"][1 - seat]["contracts"] is None
        assert bool(sight["asked"]) == (sight["to_act"] == seat)
    waiting = [host, friend][1 - sights[0]["to_act"]]
    assert waiting.post("move", index=0).status_code == waiting.post("hint").status_code == 409


def test_whoever_resigns_or_stays_away_forfeits_and_the_game_is_deleted_a_month_later(ada):
    resigned, idle = sit(ada, "@you", GREEDY), sit(ada, GREEDY, "@you", f"{GAME}-random")
    assert resigned.post("resign").json()["outcome"]["places"] == [2, 1]
    playing.tick(timezone.now() + timedelta(hours=23))
    assert idle.sight()["asked"]
    playing.tick(timezone.now() + timedelta(hours=25))
    while (friendly := Friendly.objects.open().with_chairs().first()) is not None:
        playing.carry_on(friendly)
    assert verify(io.BytesIO(idle.replay().content)).faults == [None, "timed-out", None]
    for days, kept in [(29, 200), (31, 404)]:
        retention.tick(timezone.now() + timedelta(days=days))
        assert idle.replay().status_code == kept


def test_quotas_bound_the_games_under_way_those_begun_and_the_hints(ada, settings, monkeypatch):
    settings.OPEN_FRIENDLIES_PER_USER, settings.FRIENDLIES_PER_HOUR = 1, 2
    first = sit(ada, "@you", "@friend")
    assert "You may have 1 games under way" in words(ask_for(ada, "@you", GREEDY)[1])
    first.post("resign")
    second = sit(ada, "@you", GREEDY)
    monkeypatch.setattr(studies.Throttle, "rate", "1/minute")
    assert [second.post("hint").status_code for _ in "ab"] == [200, 429]
    second.post("resign")
    assert "You may start 2 games within the hour" in words(ask_for(ada, "@you", GREEDY)[1])


def test_only_its_owner_meets_an_uploaded_bot_until_it_is_opened_to_people(ada, bob):
    hosted_bot(ada, "mine", GAME), remote_bot(ada, "far", GAME, capacity=1)
    for user, seats, refusal in [
        (bob, ["@you", "mine"], "has not opened it to people"),
        (ada, ["@you", "far"], "far is remote"),
        (ada, ["@you", "@you"], "exactly one"),
        (ada, ["@friend", GREEDY], "exactly one"),
        (ada, ["@you", "manila-greedy"], "Select a valid choice"),
    ]:
        assert refusal in words(ask_for(user, *seats)[1])
    assert "Play against it" not in words(visitor(bob).get("/bots/mine/"))
    sit(ada, "@you", "mine")
    opened = {"open_to_people": True}
    assert client_of(bob).patch("/api/v1/bots/mine/", opened).status_code == 403
    assert client_of(ada).patch("/api/v1/bots/far/", opened).status_code == 409
    visitor(ada).post("/bots/mine/people/", {"open": "yes"})
    assert "Play against it" in words(visitor(bob).get("/bots/mine/"))
    sit(bob, "@you", "mine")


def test_play_goes_on_from_any_position_of_a_match(ada):
    bots = [house_bot("random", GAME)] * 2
    match = Caller().play(challenge(ada, GAME, bots, {"round_cap": 5}, rules_version=1))
    _, *positions = lines_of(visitor().get(f"/matches/{match.pk}/positions/?seat=1"))
    move = [index for index, each in enumerate(positions) if "asked" in each][7]
    address = f"/matches/{match.pk}/play/?move="
    seated = sit(ada, GREEDY, "@you", address=f"{address}{move}")
    sight = seated.sight()
    assert (sight["view"], sight["asked"]) == (positions[move]["view"], positions[move]["asked"])
    link = invitation_on(sit(ada, "@friend", "@you", address=f"{address}{move}"))
    assert "ada can see every hand" in words(visitor().get(link))
    seated.post("resign")
    assert verify(io.BytesIO(seated.replay().content)).header.rules_version == 1
    for wrong, refusal in [
        (len(positions) - 1, "is over there"),
        (9999, "go from 0"),
        ("x", "whole"),
    ]:
        assert refusal in words(seated.client.get(f"{address}{wrong}", follow=True))
    assert visitor().get(f"/matches/{match.pk}/positions/?seat=2").status_code == 409
    match.replay.save("broken", ContentFile(b"broken"))
    assert "cannot be played again" in visitor().get(f"/matches/{match.pk}/positions/").text


def test_an_erased_person_resigns_and_their_name_leaves_their_friends_replay(ada, bob, organiser):
    host, guest = sit(ada, "@you", "@friend"), visitor(bob)
    friend = Seated(guest, guest.post(invitation_on(host)).url)
    assert friend.sight()["names"] == ["ada", "bob"]
    while friend.sight()["asked"]:
        friend.move()
    people.erase(organiser, ada)
    assert visitor().get(f"{host.address}sight/").status_code == 404
    playing.tick(timezone.now())
    found = verify(io.BytesIO(friend.replay().content))
    assert found.header.seats[0].bot.startswith("_erased")
    assert found.faults == ["disconnected", None]


def test_a_late_friend_gets_the_whole_idle_time_and_none_gets_a_seat_after_the_end(ada):
    links = []
    for host in (sit(ada, "@you", "@friend") for _ in "ab"):
        while host.sight()["asked"]:
            host.move()
        links.append(invitation_on(host))
    Friendly.objects.update(moved_at=timezone.now() - timedelta(hours=23))
    guest = visitor()
    friend = Seated(guest, guest.post(links[0]).url)
    playing.tick(timezone.now() + timedelta(hours=2))
    assert friend.sight()["asked"]
    assert "This game is over" in words(guest.post(links[1], follow=True))
    assert Chair.objects.filter(secret="").count() == 1


def test_a_game_that_bots_play_out_after_a_resignation_is_still_under_way(ada, settings):
    settings.OPEN_FRIENDLIES_PER_USER = 1
    sit(ada, "@you", *[f"{GAME}-search"] * 2).post("resign")
    assert "games under way" in words(ask_for(ada, "@you", GREEDY)[1])


def test_a_competitions_bot_meets_only_members_and_no_bot_from_outside(ada):
    course = Course(game=GAME, visibility="public")
    course.team("reds", "mia")
    course.upload("mia", "ours")
    mia, ours = User.objects.get(username="mia"), "ours@cs101"
    hosted_bot(mia, "outside", GAME)
    assert "may set up a match in" in words(ask_for(ada, "@you", ours)[1])
    for seats in ([ours, "outside"], ["outside", ours]):
        assert "outside is not in" in words(ask_for(mia, "@you", *seats)[1])
    seated = sit(mia, "@you", ours)
    assert Friendly.objects.get().competition == course.row
    while not seated.post("resign").json().get("outcome"):
        playing.carry_on(Friendly.objects.with_chairs().get(), playing.Step(0))
    sit(ada, "@you", f"{GAME}-search", address=f"{seated.address}replay/play/?move=0")
    assert Friendly.objects.latest("pk").competition is None
