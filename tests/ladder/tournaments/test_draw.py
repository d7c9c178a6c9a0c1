from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ladder.access import SITE
from ladder.bots import services as bots
from ladder.bots.models import BotVersion
from ladder.ladders import services as ladders
from ladder.tournaments import services
from ladder.tournaments.models import Tournament
from tests.ladder.tournaments.playing import (
    by_name_reversed,
    entrants,
    later,
    open_matches,
    play_out,
    schedule,
    started,
    tick,
)
from tests.support.rows import GAME, hosted_bot, make_user

pytestmark = pytest.mark.django_db


def upload(bot, **fields):
    return bots.add_version(bot, language="python", sha256="1" * 64, **fields)


def seeding(tournament):
    drawn = tournament.entries.exclude(seeding=None).order_by("seeding")
    return list(drawn.values_list("bot__name", flat=True))


def test_nothing_happens_before_the_start():
    tournament = schedule(entrants(2))
    services.tick(tournament.starts_at - timedelta(seconds=1))
    assert not tournament.paired_rounds.exists()


def test_the_draw_waits_for_timely_uploads_and_pins_the_last_that_validates():
    first, second, third = field = entrants(3)
    tournament = schedule(field, submissions_close_at=later(minutes=30))
    good, bad = upload(first), upload(second)
    bots.accept(upload(third, created_at=later(minutes=31)))
    upload(third, created_at=later(minutes=32))
    bots.accept(good)
    tick(tournament)
    assert (tournament.status, tournament.note) == (
        "scheduled",
        "Waiting for b2 v2 to be validated.",
    )
    bots.reject(bad, "crashed", "It crashed.")
    tick(tournament)
    seated = {str(seat.version) for m in open_matches(tournament) for seat in m.seats.all()}
    assert seated == {"b1 v2", "b2 v1", "b3 v1"}
    assert BotVersion.objects.get(bot=third, number=1).status == "retired"


def test_a_bot_with_no_version_is_left_out_and_its_owner_told(ada):
    empty, _ = bots.register_bot(ada, "empty", GAME, "hosted")
    tournament = started([empty, *entrants(2)])
    assert seeding(tournament) == ["b1", "b2"]
    assert tournament.entries.get(bot=empty).status == "excluded"
    assert "left out of cup" in ada.notices.get().text


def test_too_few_entrants_cancel_it_with_the_reason(organiser):
    tournament = started(entrants(1))
    assert tournament.status == "cancelled"
    assert "there were 1" in tournament.note
    assert tournament.note in organiser.notices.get().text


def test_a_pause_before_the_start_delays_the_draw():
    tournament = schedule(entrants(2))
    services.pause(SITE, tournament)
    tick(tournament)
    assert seeding(tournament) == []
    services.resume(SITE, tournament)
    tick(tournament)
    assert seeding(tournament) == ["b1", "b2"]


def test_a_ladders_best_qualify_one_per_owner_and_seed_the_draw():
    first, second, third, fourth = entrants(4)
    ladder = ladders.create_ladder(SITE, slug="open", game=GAME, table_size=2)
    for place, bot in enumerate([third, hosted_bot(third.owner, "twin"), first, second, fourth]):
        ladders.enter(SITE, ladder, bot)
        ladder.season.entries.filter(bot=bot).update(elo=2000 - place)
    tournament = started([fourth], source_ladder=ladder, qualify_top=2)
    assert seeding(tournament) == ["b3", "b1", "b4"]


def test_a_final_waits_for_the_tournament_that_it_qualifies_from():
    heats = schedule(entrants(3), table_size=3)
    final = started([], slug="final", format="knockout", source_tournament=heats, qualify_top=2)
    assert final.note == "Waiting for cup to end."
    play_out(heats, by_name_reversed)
    tick(final)
    assert seeding(final) == ["b3", "b2"]


def test_an_edition_keeps_the_local_hour_the_deadlines_and_the_entrants():
    first = started(
        entrants(2),
        time_zone="Europe/Paris",
        starts_at=datetime(2130, 3, 24, 19),
        submissions_close_at=datetime(2130, 3, 24, 18),
        recurrence="0 19 * * FRI",
    )
    second = first.next_edition
    assert first.starts_at == datetime(2130, 3, 24, 18, tzinfo=UTC)
    assert (second.slug, second.starts_at) == ("cup-2", datetime(2130, 3, 31, 17, tzinfo=UTC))
    assert second.submissions_close_at == datetime(2130, 3, 31, 16, tzinfo=UTC)
    tick(second)
    assert second.note == "Waiting for cup to end."
    play_out(first)
    services.tick(datetime(2130, 4, 20, tzinfo=UTC))
    assert seeding(second) == ["b1", "b2"]
    third = Tournament.objects.get(slug="cup-3")
    assert third.starts_at == datetime(2130, 4, 21, 17, tzinfo=UTC)
    services.cancel(SITE, third)
    tick(third)
    assert Tournament.objects.count() == 3


def test_a_draw_takes_as_many_queries_for_many_entrants_as_for_few():
    field, counts = entrants(12), []
    ladder = ladders.create_ladder(SITE, "open", GAME, 2, kinds=["hosted"])
    for bot in field[::2]:
        ladders.enter(SITE, ladder, bot)
    for each in (2, 6):
        owners = [make_user(f"late{each}-{n}") for n in range(each)]
        empty = [bots.register_bot(owner, owner.username, GAME, "hosted")[0] for owner in owners]
        invited = field[1::2][:each] + empty
        tournament = schedule(
            invited, slug=f"cup{each}", format="swiss", source_ladder=ladder, qualify_top=each
        )
        with CaptureQueriesContext(connection) as queries:
            tick(tournament)
        assert len(seeding(tournament)) == len(open_matches(tournament)) == 2 * each
        assert [owner.notices.count() for owner in owners] == [1] * each
        counts.append(len(queries))
        services.cancel(SITE, tournament)
    assert counts[0] == counts[1]
