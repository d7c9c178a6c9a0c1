import re

import pytest
from django.utils import timezone

from ladder.access import SITE
from ladder.bots import presence
from ladder.bots.services import hash_key
from ladder.ladders import services as ladders
from ladder.matches import validation
from ladder.matches.models import Match, SeatLog
from ladder.matches.services import create_match
from tests.ladder.api.routes import client_with
from tests.ladder.ladders import running
from tests.ladder.removal.steps import call, read, send_source, sources, tidy, upload, uploaded_bot
from tests.ladder.tournaments import playing
from tests.ladder.web.pages import post, visitor
from tests.support.rows import GAME, finish, house_bot, make_user

WHY = {"reason": "Why."}


def delete(user, name="mine"):
    assert call(user, f"DELETE bots/{name}/").status_code == 204
    tidy()


def register(user, name):
    return call(user, "POST bots/", name=name, game=GAME, kind="remote")


@pytest.fixture
def pair(ada, bob):
    return [uploaded_bot(ada, "mine"), uploaded_bot(bob, "rival")]


@pytest.fixture
def ladder(pair):
    ladder = running.new_ladder(paused=True)
    for bot in pair:
        ladders.enter(SITE, ladder, bot)
    return ladder


def test_a_deleted_bot_goes_and_others_results_stand(ada, pair, ladder, files):
    match = running.played(ladder, pair, faults={0: "crashed"}, log="Thinking.")
    running.tick()
    totals = running.ledger_ratings()
    assert "mine is deleted" in post(visitor(ada), "/bots/mine/delete/")
    tidy()
    tombstone = read(f"matches/{match.pk}/")["seats"][0]["bot"]
    assert read(f"bots/{tombstone}/")["deleted_at"]
    assert read(f"ladders/main/entries/{tombstone}/")["status"] == "withdrawn"
    assert running.ledger_ratings() == totals
    assert read("bots/?owner=ada") == []
    for page in ("/bots/", "/account/"):
        assert tombstone not in visitor(ada).get(page).text
    assert [log.seat.bot.name for log in SeatLog.objects.all()] == ["rival"]
    assert len(sources(files)) == 1
    assert call(None, "GET bots/mine/").status_code == 404
    assert register(make_user("cleo"), "mine").status_code == 201


def test_a_deleted_bot_takes_no_key_version_name_or_entry(ada, ladder):
    key = register(ada, "far").json()["key"]
    assert presence.key_holders([hash_key(key)])
    delete(ada, "far")
    assert not presence.key_holders([hash_key(key)])
    gone = ada.bots.get(kind="remote").name
    refusals = [
        call(ada, f"POST bots/{gone}/key/"),
        call(ada, f"POST bots/{gone}/versions/"),
        call(ada, f"POST bots/{gone}/versions/1/activate/"),
        call(ada, f"PATCH bots/{gone}/", name="back"),
        call(ada, f"PATCH bots/{gone}/", description="Back."),
        call(ada, "POST ladders/main/entries/", bot=gone),
        call(ada, "POST matches/", game=GAME, bots=[gone, "rival"]),
    ]
    assert [refusal.status_code for refusal in refusals] == [409] * 5 + [400] * 2


def test_its_own_matches_are_called_off_and_a_paired_one_is_played(
    ada, pair, ladder, files, settings
):
    call(ada, "POST matches/", game=GAME, bots=["mine", "rival"])
    upload(ada, "mine", validated=False)
    validation.tick(timezone.now())
    versions = [bot.active_version for bot in pair]
    paired = create_match(ladder, versions[:1] * 2, Match.Purpose.LADDER, season=1)
    delete(ada)
    validation.tick(timezone.now())
    assert [match["status"] for match in read("matches/")] == ["queued", "cancelled", "cancelled"]
    archive = client_with(settings.WORKER_TOKEN).post(f"/worker/v1/archives/{versions[0].sha256}/")
    assert archive.getvalue().startswith(b"PK")
    finish(paired, [1, 2], log="Late.")
    tidy()
    assert (len(sources(files)), SeatLog.objects.count()) == (1, 0)


def test_what_commits_just_after_the_deletion_is_undone(ada, pair, ladder):
    delete(ada)
    ladder.season.entries.update(status="active")
    late = create_match(ladder, [bot.active_version for bot in pair], "ladder", season=1)
    tidy()
    assert read(f"matches/{late.pk}/")["status"] == "cancelled"
    assert running.entry_of(pair[0]).status == "withdrawn"


def test_a_closed_season_keeps_it_and_the_next_does_not(ada, organiser, ladder):
    ladders.close_season(SITE, ladder)
    delete(ada)
    call(organiser, "POST ladders/main/open/")
    owners = [{row["owner"] for row in read(f"ladders/main/standings/?season={n}")} for n in (1, 2)]
    assert owners == [{"ada", "bob", None}, {"bob", None}]


def test_deleting_gives_back_a_place_but_no_hourly_quota(ada, settings):
    settings.BOTS_PER_OWNER = settings.UPLOADS_PER_HOUR = 1
    uploaded_bot(ada, "mine")
    delete(ada)
    uploaded_bot(ada, "mine", versions=0)
    assert send_source(ada, "mine").status_code == 429
    delete(ada)
    assert "within the hour" in register(ada, "mine").json()["detail"]


@pytest.mark.parametrize(
    "ruling",
    [
        "bots/mine/bench/",
        "ladders/main/entries/mine/disqualify/",
        "tournaments/cup/entries/mine/disqualify/",
    ],
)
def test_only_an_organiser_deletes_a_bot_under_a_ruling(ada, organiser, pair, ladder, ruling):
    playing.schedule(pair)
    call(organiser, f"POST {ruling}", **WHY)
    assert "only an organiser" in call(ada, "DELETE bots/mine/").json()["detail"]
    post(visitor(organiser), f"/admin/bots/bot/{pair[0].pk}/delete/", post="yes")
    page = visitor().get(ada.notices.earliest("pk").link)
    assert page.status_code == 200
    record = visitor().get(f"/bots/_deleted-{pair[0].pk}/").text
    assert "Why." in record and "Formerly mine" in record


def test_a_house_bot_is_not_deleted(organiser):
    assert call(organiser, f"DELETE bots/{house_bot('random')}/").status_code == 409


@pytest.mark.parametrize("form", ["round-robin", "swiss", "knockout", "double-elimination"])
def test_a_tournament_plays_on_through_ties(ada, pair, form, files):
    cup = playing.started([*pair, *playing.entrants(2)], format=form)
    begun = next(match for match in playing.open_matches(cup) if "mine" in playing.names(match))
    finish(begun, [1, 2])
    delete(ada)
    assert playing.play_out(cup, playing.by_seat)[-1].status == "withdrawn"
    tidy()
    assert len(sources(files)) == 1


def test_a_reversal_after_the_end_seats_nobody_whose_source_is_gone(ada, bob, organiser, pair):
    cup = playing.started(pair)
    ruling = call(organiser, "POST tournaments/cup/entries/rival/disqualify/", **WHY)
    assert ruling.status_code == 200
    playing.play_out(cup)
    delete(ada)
    ruling = read("tournaments/cup/rulings/")[0]["id"]
    call(organiser, f"POST tournaments/cup/rulings/{ruling}/reverse/", **WHY)
    playing.tick(cup)
    assert playing.open_matches(cup) == []
    assert playing.play_out(cup)[0].bot == "rival"


def test_a_tie_that_a_ruling_uncovers_goes_by_seeding(ada, organiser, pair):
    cup = playing.started([*pair, *playing.entrants(1)], format="knockout", table_size=3)
    playing.play_out(cup, lambda match: [1 if n == "b1" else 2 for n in playing.names(match)])
    delete(ada)
    call(organiser, "POST tournaments/cup/entries/b1/disqualify/", **WHY)
    playing.tick(cup)
    assert (cup.status, playing.open_matches(cup)) == ("finished", [])
    assert cup.paired_rounds.get().tables.get().decided_by in ("seeding", "departure")


@pytest.mark.parametrize("contest", ["ladders/main", "tournaments/cup"])
def test_a_reversed_disqualification_leaves_it_withdrawn(organiser, pair, ladder, contest):
    playing.started([*pair, *playing.entrants(2)])
    call(organiser, f"POST {contest}/entries/mine/disqualify/", **WHY)
    delete(organiser)
    ruling = read(f"{contest}/rulings/")[0]["id"]
    assert call(organiser, f"POST {contest}/rulings/{ruling}/reverse/", **WHY).status_code == 200
    assert read(f"{contest}/entries/_deleted-{pair[0].pk}/")["status"] == "withdrawn"


def test_a_stale_tab_does_not_delete_the_next_bot_of_that_name(ada, pair):
    client = visitor(ada)
    form = client.get("/bots/mine/").text.partition('action="/bots/mine/delete/"')[2]
    seen = re.search(r'name="seen" value="([^"]+)"', form)[1]
    delete(ada)
    register(ada, "mine")
    assert "Nothing was done" in post(client, "/bots/mine/delete/", seen=seen)
    assert read("bots/mine/")["deleted_at"] is None
