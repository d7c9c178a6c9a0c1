"""The owner's last choice before the deadline plays."""

from django.utils import timezone

from ladder.bots import services as bots
from ladder.tournaments.models import Tournament
from tests.ladder.ladders import running
from tests.ladder.tournaments.playing import entrants, open_matches, schedule, tick
from tests.ladder.web.pages import post, visitor, words
from tests.support.rows import client_of


def upload(bot):
    return bots.add_version(bot, language="python")


def roll_back(bot, number):
    route = f"/api/v1/bots/{bot}/versions/{number}/activate/"
    assert client_of(bot.owner).post(route).status_code == 200


def playing(tournament):
    tick(tournament)
    return {str(seat.version) for match in open_matches(tournament) for seat in match.seats.all()}


def test_a_roll_back_counts_before_the_deadline_and_not_after_it(db):
    early, late = field = entrants(2)
    cup = schedule(field)
    for bot in field:
        bots.accept(upload(bot))
    roll_back(early, 1)
    Tournament.objects.update(submissions_close_at=timezone.now())
    roll_back(late, 1)

    before = client_of(None).get("/api/v1/tournaments/cup/entries/").json()["results"]
    page, own_page = (words(visitor().get(path)) for path in ("/tournaments/cup/", "/bots/b2/"))
    assert playing(cup) == {"b1 v1", "b2 v2"}
    assert [entry["chosen_version"] for entry in before] == [1, 2]
    assert "b1 v1 by u1" in page and "b2 v2 by u2" in page and "· version 2" in own_page


def test_an_upload_that_validates_later_does_not_undo_a_roll_back(db):
    bot, _ = field = entrants(2)
    cup = schedule(field)
    bots.accept(upload(bot))
    third = upload(bot)
    assert "plays from now on" in post(visitor(bot.owner), "/bots/b1/versions/1/activate/")
    bots.accept(third)
    assert client_of(None).get("/api/v1/bots/b1/").json()["version"] == 1
    assert "b1 v3 has validated" in bot.owner.notices.get().text
    assert playing(cup) == {"b1 v1", "b2 v1"}


def test_the_active_version_can_be_kept_while_an_upload_validates(db):
    (bot,) = entrants(1)
    second = upload(bot)
    assert "Keep this one" in words(visitor(bot.owner).get("/bots/b1/"))
    assert "Keep this one" not in post(visitor(bot.owner), "/bots/b1/versions/1/activate/")
    bots.accept(second)
    assert client_of(None).get("/api/v1/bots/b1/").json()["version"] == 1


def test_a_frozen_season_takes_the_timely_upload_though_a_late_one_validates_first(organiser):
    ladder = running.new_ladder(paused=True)
    (bot,) = running.entrants(ladder, ["a"])
    timely = upload(bot)
    client_of(organiser).post(f"{running.URL}freeze/")
    bots.accept(upload(bot))
    bots.accept(timely)
    running.tick()
    assert running.entry_of(bot).version == timely
