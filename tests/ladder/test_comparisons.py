import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from engines.faults import Cause
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.comparisons import services
from ladder.matches import challenges, dispatch
from ladder.matches.models import Match
from ladder.rating.sprt import Sprt
from ladder.removal import bots as removal
from ladder.removal import people
from tests.support.rows import GAME, add_workers, client_of, finish, hosted_bot, house_bot

URL = "/api/v1/bots/mine/comparisons/"


@pytest.fixture
def mine(ada):
    bot = hosted_bot(ada, "mine")
    bots.accept(bots.add_version(bot, go_live=False, language="python", sha256="1" * 64))
    return bot


@pytest.fixture
def api(ada, mine):
    return client_of(ada)


def tick():
    services.tick(timezone.now())


def begin(api, **fields):
    answer = api.post(URL, {"new": 2, "old": 1} | fields, format="json")
    tick()
    return answer


def latest(api):
    return api.get(URL).json()["results"][0]


def play(match, winner, forfeits=False):
    seated = [seat.version.number for seat in match.seats.all()]
    faults = {n: Cause.CRASHED for n, version in enumerate(seated) if version != winner}
    places = [1 if version == winner else 2 for version in seated]
    finish(match, places, faults=faults if forfeits else None, log="Oops.")


def play_out(api, winner):
    while not latest(api)["finished_at"]:
        for match in Match.objects.open():
            play(match, winner)
        tick()
    return latest(api)


@pytest.mark.parametrize(("winner", "verdict"), [(2, "stronger"), (1, "not-stronger")])
def test_it_stops_where_the_local_test_would_and_leaves_no_match(api, ada, winner, verdict):
    begin(api, elo1=100)
    first, second = Match.objects.order_by("pk")[:2]
    assert first.seed == second.seed
    assert [match.seats.get(version__number=2).number for match in (first, second)] == [0, 1]
    result, test = play_out(api, winner), Sprt(elo1=100)

    def after(sets):
        return test.verdict(test.llr([0, 0, 0, 0, sets] if winner == 2 else [sets, 0, 0, 0, 0]))

    sets = result["games"] // 2
    assert (after(sets - 1), after(sets), result["verdict"]) == ("undecided", verdict, verdict)
    assert not Match.objects.exists()
    assert not default_storage.exists(f"replays/0/{first.pk}.jsonl.gz")
    assert result["text"] in ada.notices.get().text


def test_sets_count_in_their_order_and_it_ends_at_its_last_game(api):
    begin(api, max_games=5)
    queued = list(Match.objects.order_by("pk"))
    assert len(queued) == 4
    for match in queued[1:]:
        play(match, 2)
    tick()
    assert latest(api)["games"] == 0
    result = play_out(api, 2)
    assert (result["games"], result["verdict"]) == (4, "undecided")


def test_a_version_that_forfeits_everything_ends_it_and_keeps_its_logs(api, ada):
    begin(api)
    for match in Match.objects.order_by("pk")[:2]:
        play(match, 1, forfeits=True)
    tick()
    result = latest(api)
    assert "mine v2 forfeited every game of the first set" in result["text"]
    assert (result["new_forfeits"], result["old_forfeits"], ada.notices.count()) == (2, 0, 1)
    assert sorted(result["forfeited_matches"]) == sorted(Match.objects.values_list("pk", flat=True))
    assert "Oops." in api.get(f"/api/v1/matches/{result['forfeited_matches'][0]}/logs/").text


def test_erasing_its_owner_takes_the_bots_name_out_of_it(api, ada, mine):
    begin(api)
    for match in Match.objects.order_by("pk")[:2]:
        play(match, 1, forfeits=True)
    tick()
    people.erase(SITE, ada)
    assert mine.comparisons.get().stopped_because.startswith(f"_deleted-{mine.pk} v2 forfeited")


def test_its_owner_is_told_when_a_version_goes_between_two_sets(api, ada, mine):
    api.post(URL, {"new": 2, "old": 1}, format="json")
    mine.versions.filter(number=2).update(status="removed")
    tick()
    assert "One of its versions was removed" in ada.notices.get().text


def test_an_owner_runs_one_at_a_time_within_a_quota(api, settings):
    settings.COMPARISON_GAMES_PER_DAY = 10
    assert "10 are left" in begin(api, max_games=12).json()["detail"]
    running = begin(api).json()
    assert running["max_games"] == 10
    assert begin(api).status_code == 409
    for _ in range(2):
        assert "It was stopped" in api.post(f"{URL}{running['id']}/stop/").json()["text"]
    assert not Match.objects.exists()
    assert begin(api).json()["max_games"] == 8
    play_out(api, 2)
    assert begin(api).status_code == 429


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"old": 2}, "two different"),
        ({"new": 7}, "no version 7"),
        ({"players": 6}, "seats 2 to 5"),
        ({"max_games": 1}, "Allow one set"),
        ({"rules_version": 9}, "no version 9"),
    ],
)
def test_what_cannot_be_compared_is_refused(api, wrong, cause):
    assert cause in begin(api, **wrong).json()["detail"]


def test_it_ends_with_its_bot(api, ada, mine):
    begin(api)
    removal.delete(SITE, mine)
    tick()
    assert mine.comparisons.get().finished_at
    assert not Match.objects.exists()


def test_it_takes_half_the_slots_at_most_and_gives_way_to_a_challenge(api, ada, mine):
    def released():
        sent = []
        dispatch.release(timezone.now(), lambda pk, _, priority: sent.append((pk, priority)))
        return [(Match.objects.get(pk=pk).purpose, priority) for pk, priority in sent]

    add_workers(slots=4)
    begin(api)
    assert released() == [("comparison", 9)] * 2
    mine.refresh_from_db()
    challenges.challenge(ada, GAME, [mine, house_bot("random")], games=2)
    assert released() == [("challenge", 6)] * 2
    for match in Match.objects.filter(purpose="comparison").exclude(released_at=None):
        play(match, 2)
    add_workers(slots=4)
    assert released() == [("comparison", 9)]
