"""Archiving, copying and erasing a competition; and erasing one of its people."""

import re
from datetime import datetime

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.utils import timezone

from ladder.accounts.models import User
from ladder.bots.models import Bot, BotVersion
from ladder.competitions.models import Competition
from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.milestones.models import Milestone
from ladder.removal import competitions, leftovers
from ladder.tournaments.models import Tournament
from tests.ladder.competitions.course import V1, Course, later, ok, time_passes
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.support.rows import client_of

BOTS = ["red@cs101", "blue@cs101"]


@pytest.fixture
def term(course):
    """With a milestone, a ladder and a final, all played."""
    home = {"competition": "cs101", "table_size": 2}
    course.upload("hana", "ref", "print('pinned')")
    course.milestone(opponents=["ref", "random"])
    course.upload("hana", "ref", "print('newer')")
    ok(course.roster("name,email,student id\nZoe Unused,zoe@uni.example,7001"))
    time_passes(hours=2)
    course.play()
    ok(course.host.post(f"{V1}ladders/", home | {"slug": "main", "paused": True}))
    for bot in BOTS:
        ok(course.host.post(f"{V1}ladders/main@cs101/entries/", {"bot": bot}))
    match = running.played(Ladder.objects.get(), list(Bot.objects.filter(name__in=BOTS)))
    ok(course.host.post(f"{V1}ladders/main@cs101/void/", {"match": match.pk, "reason": "Why."}))
    final = {"slug": "final", "format": "knockout", "qualify": {"from": "main@cs101", "top": 4}}
    ok(course.host.post(f"{V1}tournaments/", home | final | {"starts_at": later()}))
    assert "final@cs101 is scheduled" in course.host.post(f"{course.url}archive/").text
    playing.tick(Tournament.objects.get())
    playing.play_out(Tournament.objects.get())
    return course


def _written(row):
    """Not times, ratings, secrets and hashes, in which any few characters may turn up."""
    kept = (value for name, value in row.items() if name not in ("password", "token_key", "code"))
    values = [value for value in kept if not isinstance(value, datetime | float)]
    return [re.sub("[0-9a-f-]{32,}", "", str(value)) for value in values]


def rows_holding(*texts):
    return [
        (model.__name__, row)
        for model in apps.get_models()
        for row in model._base_manager.values()
        if any(text in str(value) for text in texts for value in _written(row))
    ]


def test_an_archive_can_be_read_and_not_changed(term, organiser):
    marks, url = term.marks(), f"{term.url}milestones/m1/"
    ok(term.api("ann").post(f"{url}practice/"))
    assert term.open_matches()
    ok(term.host.post(f"{term.url}archive/"))
    assert not Match.objects.filter(applied=False).exists()
    assert term.marks() == marks and Ladder.objects.get().season.is_closed
    assert term.api("ann").get(f"{V1}bots/red@cs101/versions/1/source/").status_code == 200
    override = {"team": "Red", "points": 1, "reason": "An appeal."}
    for refused in [
        term.send("ann", "red"),
        term.register("ann", "new"),
        term.api("ann").post(f"{url}practice/"),
        term.api("cy").post(f"{term.url}members/", {"code": term.code}),
        term.host.post(f"{V1}ladders/main@cs101/open/"),
        client_of(organiser).post(f"{url}overrides/", override),
    ]:
        assert refused.status_code == 403 and "is archived" in refused.text
    ok(term.host.delete(f"{term.url}archive/"))
    ok(term.host.post(f"{url}overrides/", override))


def test_a_copy_has_the_set_up_with_new_deals_and_nobodys_work(term):
    Milestone.objects.update(time_zone="Europe/Paris", due_at="2026-01-09T16:00Z")
    Ladder.objects.update(shared_deals=True)
    ok(term.host.post(f"{term.url}archive/"))
    asked = {"slug": "cs102", "days_later": 0}
    assert "has passed already" in term.host.post(f"{term.url}copy/", asked).text
    made = ok(term.host.post(f"{term.url}copy/", asked | {"days_later": 3458}), 201)
    assert made["code"] != term.code and made["archived_at"] is None
    new = Competition.objects.get(slug="cs102")
    assert [(str(one), one.role) for one in new.participants.order_by("pk")] == [
        ("hana", "host"),
        ("tara", "assistant"),
    ]
    old, milestone = Milestone.objects.order_by("pk")
    assert milestone.secret != old.secret and not milestone.runs.exists()
    assert f"{milestone.due_at:%a %d %b %Y %H:%M}" == "Fri 29 Jun 2035 15:00"
    pinned = milestone.rivals[0]
    assert (pinned.bot.name, pinned.sha256) == ("ref@cs102", old.rivals[0].sha256)
    assert pinned.bot.active_version != pinned and pinned.file.name != old.rivals[0].file.name
    assert Tournament.objects.get(slug="final@cs102").source.slug == "main@cs102"
    assert [bot.name for bot in new.bots.all()] == ["ref@cs102"]
    assert Ladder.objects.get(slug="main@cs102").shared_deals


def test_a_copy_that_fails_half_way_leaves_no_file(term):
    term.host.raise_request_exception = False
    default_storage.delete(Bot.objects.get(name="ref@cs101").active_version.file.name)
    before = sorted(default_storage.listdir("bots")[1])
    asked = {"slug": "cs102", "days_later": 3458}
    assert term.host.post(f"{term.url}copy/", asked).status_code == 500
    assert sorted(default_storage.listdir("bots")[1]) == before


def test_erasing_leaves_no_row_or_file_of_it_and_touches_no_other(term, monkeypatch):
    monkeypatch.setattr(competitions, "MATCHES_AT_ONCE", 5)
    files = [row.replay.name for row in Match.objects.exclude(replay="")]
    files += [row.file.name for row in BotVersion.objects.exclude(file="")]
    ok(term.roster("name,email\nZoe Other,zoe2@uni.example"))
    club = Course("club", host="otto")
    club.add("ann")
    kept = club.upload("ann", "red")
    assert term.host.post(f"{term.url}erase/", {"slug": "cs1"}).status_code == 400
    ok(term.host.post(f"{term.url}erase/", {"slug": "cs101"}), 204)
    assert term.host.get(term.url).status_code == 404
    assert term.api("bea").get(f"{V1}bots/blue@cs101/").status_code == 404
    for _ in range(8):
        leftovers.tick(timezone.now())
    assert rows_holding("cs101", "zoe", "7001") == [] and not Match.objects.exists()
    assert len(files) > 10 and not any(map(default_storage.exists, files))
    assert default_storage.exists(kept.file.name) and User.objects.filter(username="bea").exists()


def test_an_erased_person_takes_only_the_code_that_was_theirs_alone(term, organiser):
    User.objects.filter(username="bea").update(email="bea@uni.example")
    ok(term.roster("name,email,student id\nBeatrix Potts,bea@uni.example,4242", keep_others=True))
    why = {"user": "bea", "points": 2, "reason": "Beatrix Potts was ill."}
    ok(term.host.post(f"{term.url}milestones/m1/overrides/", why))
    ok(
        term.host.post(
            f"{term.url}milestones/m1/play-again/", {"team": "Red", "reason": "For ann."}
        )
    )
    term.play()
    for name in ("bea", "ann"):
        ok(client_of(organiser).delete(f"{V1}users/{name}/"))
    assert rows_holding("Beatrix", "bea@", "4242", "blue@", " bea", "ann,", " ann") == []
    assert term.api("abe").get(f"{V1}bots/red@cs101/versions/1/source/").status_code == 200
    assert [row["m1_points"] for row in term.marks().values()][:3] == ["2", "2", "2"]
    again = {"team": "Blue", "reason": "Why."}
    assert term.host.post(f"{term.url}milestones/m1/play-again/", again).status_code == 409
