from uuid import uuid4

import pytest

from engines.faults import Cause
from ladder.matches import attempts, services
from ladder.matches.models import Match
from tests.ladder.ladders.running import new_ladder
from tests.support.rows import GAME, begin, client_of, finish, house_bot, remote_bot
from workers.tickets import Live

RANDOM = f"{GAME}-random"


def challenge(user, bots, **more):
    return client_of(user).post("/api/v1/matches/", {"game": GAME, "bots": bots} | more)


def test_a_challenge_queues_an_unrated_match(ada, match):
    created = challenge(ada, [RANDOM, "mine", RANDOM]).json()
    assert (created["status"], created["ladder"]) == ("queued", None)
    assert [seat["bot"] for seat in created["seats"]] == [RANDOM, "mine", RANDOM]
    assert created["waiting_for"] == "No worker is running."
    assert challenge(None, [RANDOM, RANDOM]).status_code == 401


@pytest.mark.parametrize(
    ("bots", "more", "cause"),
    [
        ([RANDOM], {}, "seats 2 to 5"),
        ([RANDOM, "nobody"], {}, "no bot called nobody"),
        ([RANDOM, "away"], {}, "away is offline"),
        ([RANDOM, RANDOM], {"options": {"colour": "red"}}, "colour"),
        ([RANDOM, RANDOM], {"game": "chess"}, "no game"),
    ],
)
def test_an_impossible_challenge_says_why(ada, match, bots, more, cause):
    remote_bot(ada, "away")
    response = challenge(ada, bots, **more)
    assert response.status_code == 400
    assert cause in response.content.decode()


def test_challenges_have_an_hourly_quota(ada, match, settings):
    settings.CHALLENGES_PER_HOUR = 2
    assert [challenge(ada, [RANDOM, RANDOM]).status_code for _ in range(2)] == [201, 429]


def test_a_finished_match_shows_its_result_and_its_replay_to_anyone(match):
    finish(match, [2, 1], scores=[3, 70], faults={0: Cause.TIMED_OUT})
    shown = client_of(None).get(f"/api/v1/matches/{match.pk}/").json()
    results = [(seat["place"], seat["score"], seat["fault"]) for seat in shown["seats"]]
    assert results == [(2, 3, "timed-out"), (1, 70, None)]
    assert client_of(None).get(shown["replay"]).getvalue() == b"replay"


def test_no_page_holds_the_seed_while_a_match_runs(match, organiser, client):
    attempts.heartbeat(begin(match), Live({"turn": 1}, [0, 0], 3, ["Seat 0 retrieves."]))
    client.force_login(organiser)
    api = f"/api/v1/matches/{match.pk}/"
    pages = ["/api/v1/matches/", api, f"{api}live/", f"{api}logs/"]
    for address in [*pages, f"/admin/matches/match/{match.pk}/change/"]:
        response = client.get(address)
        assert response.status_code == 200
        assert match.seed not in response.content.decode()
    assert client.get(f"{api}replay/").status_code == 404


def test_a_withheld_match_shows_neither_replay_nor_logs_nor_live_view(match, organiser):
    finish(match, [1, 2], log="my hand")
    Match.objects.update(withheld=True)
    for part in ("replay", "logs", "live"):
        response = client_of(organiser).get(f"/api/v1/matches/{match.pk}/{part}/")
        assert response.status_code == 403
        assert "withheld" in response.json()["detail"]


def test_an_owner_reads_only_their_own_bots_logs(match, ada, bob):
    finish(match, [2, 1], faults={0: Cause.CRASHED}, log="Traceback")
    logs = f"/api/v1/matches/{match.pk}/logs/"
    (mine,) = client_of(ada).get(logs).json()["seats"]
    assert (mine["bot"], mine["fault"], mine["log"]) == ("mine", "crashed", "Traceback")
    assert [client_of(user).get(logs).status_code for user in (None, bob)] == [401, 403]


def test_the_list_filters_in_a_fixed_number_of_queries(match, django_assert_max_num_queries):
    versions = [house_bot("random").active_version] * 2
    ladder = new_ladder()
    rated = [services.create_match(ladder, versions, "ladder") for _ in range(5)]
    finish(rated[0], [1, 2])

    def listed(query):
        with django_assert_max_num_queries(4):
            results = client_of(None).get(f"/api/v1/matches/?{query}").json()["results"]
        return [row["id"] for row in results]

    assert listed("bot=mine") == [match.pk]
    assert listed("ladder=main&status=finished") == [rated[0].pk]
    assert listed("tournament=main") == listed("bot=nobody") == []
    assert listed(f"bot={RANDOM}") == [each.pk for each in [*reversed(rated), match]]


def test_the_workers_routes_need_the_worker_token(match, organiser, settings):
    address, body = f"/worker/v1/attempts/{uuid4()}/claim/", {"match": 0, "worker": "w"}
    assert client_of(organiser).post(address, body).status_code == 401
    token = f"Bearer {settings.WORKER_TOKEN}"
    assert client_of(None).post(address, body, HTTP_AUTHORIZATION=token).status_code == 404
