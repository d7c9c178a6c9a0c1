from datetime import UTC, datetime

import pytest

from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.tournaments.models import Tournament
from ladder.web.forms.contests import LadderForm, ScheduleForm
from tests.ladder.ladders.running import entry_of
from tests.ladder.web.pages import post, visitor, words


@pytest.fixture
def desk(organiser):
    return visitor(organiser)


def filled(form, **changes):
    """What a browser would send for the form as it is shown, but for the changes."""
    shown = {field.name: field.value() for field in form if field.name not in ("options", "clock")}
    return {k: v for k, v in (shown | changes).items() if v is not None and v is not False}


def new_ladder(**changes):
    return filled(LadderForm(), **{"slug": "quick", "game": "manifest"} | changes)


def new_tournament(**changes):
    usual = {"slug": "open", "game": "manila", "format": "swiss", "starts_at": "2099-07-01T19:00"}
    return filled(ScheduleForm(), **usual | changes)


@pytest.mark.parametrize("form", [LadderForm, ScheduleForm])
def test_every_field_has_a_place_on_its_form(db, form):
    placed = [field.name for section in form().sections() for field in section.fields]
    assert sorted(placed) == sorted(field.name for field in form().visible_fields())


def test_a_ladder_takes_the_chosen_games_options_and_a_clock_in_seconds(desk):
    parts = {
        "options-manifest-mode": "expert",
        "options-manhattan-project-round_cap": "3",
        "clock-increment_ms": "0.25",
    }
    post(desk, "/new/ladder/", **new_ladder(**parts))
    ladder = Ladder.objects.get()
    assert (ladder.options["mode"], ladder.clock["increment_ms"]) == ("expert", 250)
    assert ladder.kinds == ["house", "hosted", "remote"]
    shown = desk.get("/ladders/quick/edit/").text
    assert "<option selected>expert" in shown and 'value="0.25"' in shown


@pytest.mark.parametrize(
    "address, fill, changes, advice",
    [
        ("/new/ladder/", new_ladder, {"table_size": 9}, "2 to 5"),
        ("/new/ladder/", new_ladder, {"slug": "two words"}, "Use letters"),
        ("/new/ladder/", new_ladder, {"clock-bank_ms": "nan"}, "Bank: give seconds"),
        ("/new/ladder/", new_ladder, {"clock-bank_ms": "0"}, "every bot would time out"),
        ("/new/ladder/", new_ladder, {"options-manifest-mode": "x"}, "Manifest takes mode="),
        ("/new/tournament/", new_tournament, {"time_zone": "Mars"}, "is no time zone"),
        ("/new/tournament/", new_tournament, {"starts_at": "2001-01-01T10:00"}, "has passed"),
        ("/new/tournament/", new_tournament, {"recurrence": "weekly"}, "five fields"),
        ("/new/tournament/", new_tournament, {"qualify_top": 4}, "Name the ladder"),
    ],
)
def test_a_mistake_is_told_what_to_fix(desk, address, fill, changes, advice):
    page = post(desk, address, **fill(description="Kept text", **changes))
    assert advice in page and "Kept text" in page
    assert not Ladder.objects.exists() and not Tournament.objects.exists()


def test_a_folded_section_opens_to_show_its_error(db):
    form = ScheduleForm(new_tournament(recurrence="weekly"))
    folded = {section.title for section in form.sections() if section.folded}
    assert folded == {"Entry and seeding", "Clock and memory"}


def test_a_ladder_is_edited_but_not_so_as_to_spoil_its_season(world, desk):
    world.ladder.seasons.update(tables=2)
    unchanged = filled(LadderForm(instance=world.ladder))
    assert "mid-season" in post(desk, "/ladders/main/edit/", **unchanged | {"table_size": 3})
    del unchanged["paused"]
    post(desk, "/ladders/main/edit/", **unchanged | {"title": "Renamed"})
    ladder = Ladder.objects.get()
    assert (ladder.title, ladder.paused, ladder.table_size) == ("Renamed", False, 2)


def test_seasons_freeze_close_and_open_and_the_old_one_stays_readable(world, desk):
    assert "Season 1 is frozen." in post(desk, "/ladders/main/freeze/")
    assert "Close it first." in post(desk, "/ladders/main/open/")
    assert "Final table 2 rated matches" in post(desk, "/ladders/main/close/")
    assert "Season 1 is closed" in words(desk.get("/ladders/"))
    assert "Standings 0 rated matches" in post(desk, "/ladders/main/open/")
    assert "Final table 2 rated matches" in post(desk, "/ladders/main/seasons/1/rebuild/")


def test_rulings_need_a_reason_and_are_shown_to_everyone(world, desk, client):
    void = f"/matches/{world.rated.pk}/void/"
    assert "Reason: This field is required." in post(desk, void, reason=" ")
    assert "This match is void, and counts for no rating. Bad disk" in post(
        desk, void, reason="Bad disk"
    )
    disqualify = "/ladders/main/seasons/1/disqualify/"
    assert "far has no part" in post(desk, disqualify, bot="far", reason="None")
    post(desk, disqualify, bot="rival", reason="Collusion")
    assert entry_of(world.own).games == 0
    assert "rival was disqualified: Collusion" in words(client.get("/ladders/main/"))


def test_a_tournaments_times_are_read_and_shown_again_in_its_zone(desk):
    post(desk, "/new/tournament/", **new_tournament(time_zone="europe/paris"))
    assert Tournament.objects.get().starts_at == datetime(2099, 7, 1, 17, tzinfo=UTC)
    assert 'value="2099-07-01T19:00"' in desk.get("/tournaments/open/edit/").text


def test_the_estimate_needs_only_the_format(desk):
    given = new_tournament(slug="", starts_at="", format="round-robin", expected_entrants=6)
    address = "/new/tournament/estimate/"
    assert "With 6 bots: 30 matches in 5 rounds" in post(desk, address, **given)
    assert "No estimate yet. Table size" in post(desk, address, **given | {"table_size": 9})
    assert not Tournament.objects.exists()


def test_after_the_draw_only_a_tournaments_texts_are_edited(world, desk):
    assert "Renamed finished" in post(desk, "/tournaments/cup/edit/", title="Renamed")
    assert "Nothing was done" in post(desk, "/tournaments/cup/edit/", title="No", table_size=3)
    assert Tournament.objects.get(slug="cup").table_size == 2


def test_pausing_resuming_cancelling_and_playing_again(world, desk):
    for step, status in [("pause", "paused"), ("resume", "scheduled"), ("cancel", "cancelled")]:
        assert f"coming is {status}." in post(desk, f"/tournaments/coming/{step}/")
    assert "takes the place of" in post(desk, f"/matches/{world.cup_match.pk}/play-again/")
    assert f"{world.cup_match.pk} struck" in words(desk.get("/tournaments/cup/"))
    assert "No result." in post(desk, f"/matches/{world.queued.pk}/cancel/")
    assert Match.objects.get(pk=world.queued.pk).status == "cancelled"
