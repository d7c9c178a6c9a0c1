import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from engines.faults import Cause
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.ladders import corrections, fitting, ledger, rulings, services, standings
from ladder.ladders.models import Entry, Ladder, LedgerLine, Season
from ladder.matches import services as matches
from ladder.matches.models import Match
from ladder.rating.elo import START, rating_changes
from tests.ladder.ladders.running import (
    entrants,
    entry_of,
    ledger_ratings,
    new_ladder,
    played,
    random_results,
    seated,
    tick,
    totals,
    unfinished,
)
from tests.support.rows import finish, house_bot
from tests.support.site import wait_for

pytestmark = pytest.mark.django_db


def elo_after(results):
    """Worked out from the matches' own seats, with no ledger."""
    ratings = dict.fromkeys(Entry.objects.values_list("bot", flat=True), START)
    for match in results:
        seats = list(match.seats.all())
        changes = rating_changes([ratings[s.bot_id] for s in seats], [s.place for s in seats])
        for seat, change in zip(seats, changes, strict=True):
            ratings[seat.bot_id] += change
    return ratings


def live_elo():
    return dict(Entry.objects.values_list("bot", "elo"))


def assert_equals_a_rebuild():
    live = totals(), ledger_ratings(), Season.objects.get().rated_matches
    Entry.objects.update(elo=0, games=99)
    LedgerLine.objects.update(elo_before=0, elo_after=0)
    rulings.rebuild(SITE, Season.objects.get())
    while Season.objects.get().is_being_corrected:
        tick()
    assert (totals(), ledger_ratings(), Season.objects.get().rated_matches) == live


def test_a_result_is_rated_once_however_often_it_is_taken_up():
    ladder = new_ladder(3, paused=True, rules_version=1)
    a, b, c = entrants(ladder, "abc")
    played(ladder, [a, b, c], [1, 1, 3], faults={2: Cause.CRASHED})
    tick()
    tick(1)
    assert totals()[0][:3] == [("a", 1508, 1, 1, 0), ("b", 1508, 1, 1, 0), ("c", 1484, 1, 0, 1)]
    assert totals()[1][:2] == [("a", "b", 0, 1, 0), ("a", "c", 1, 0, 0)]
    assert LedgerLine.objects.count() == 3


def test_a_house_bot_in_two_seats_plays_one_game_and_elo_is_conserved():
    ladder = new_ladder(3, paused=True)
    (mine,), house = entrants(ladder, ["mine"]), house_bot("greedy")
    played(ladder, [mine, house, house])
    tick()
    assert (entry_of(mine).elo, entry_of(house).elo, entry_of(house).games) == (1516, 1484, 1)
    assert [point.elo for point in standings.history(entry_of(house))] == [1484]
    assert_equals_a_rebuild()


def test_a_cancelled_match_is_taken_up_unrated(ladder):
    entrants(ladder, "ab")
    tick()
    matches.cancel(SITE, unfinished()[0])
    tick(1)
    assert not Match.objects.to_take_up().exists()
    assert not LedgerLine.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_schedulers_at_once_give_exactly_the_ratings_of_a_rebuild(monkeypatch):
    monkeypatch.setattr(ledger, "MATCHES_PER_BATCH", 3)
    ladder = new_ladder(4)
    results = random_results(ladder, entrants(ladder, "abcdef"), 24)
    together = threading.Barrier(4)

    def schedule(_):
        together.wait()
        for _ in range(3):
            tick()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(schedule, range(4)))
    assert LedgerLine.objects.count() == 24 * 4
    assert live_elo() == elo_after(results)
    assert len(unfinished()) == ladder.max_waiting
    assert_equals_a_rebuild()


def test_voiding_leaves_the_ratings_as_if_the_match_had_not_been_played(organiser, monkeypatch):
    monkeypatch.setattr(corrections, "LINES_PER_BATCH", 20)
    ladder = new_ladder(3, paused=True)
    results = random_results(ladder, entrants(ladder, "abcde"), 12)
    for index in (7, 2):
        voided = results.pop(index)
        rulings.void_match(organiser, ladder, voided, "The worker's clock was wrong.")
    tick()
    assert live_elo() == elo_after(results)
    assert "clock was wrong" in voided.seats.first().bot.owner.notices.last().text
    assert_equals_a_rebuild()
    tick()
    assert sum(row.fit_games or 0 for row in standings.standings(ladder.season)) == 10 * 3
    with pytest.raises(ValidationError, match="already void"):
        rulings.void_match(organiser, ladder, voided, "Again.")


def test_disqualifying_voids_and_cancels_the_bots_matches_and_keeps_it_out(organiser):
    ladder = new_ladder(3, max_waiting=8)
    field = entrants(ladder, ["cheat", "b", "c", "d", "e"])
    results = random_results(ladder, field, 12)
    tick()
    assert any("cheat" in seated(match) for match in unfinished())
    rulings.disqualify(organiser, entry_of(field[0]), "It is a copy.")
    tick(60)
    assert not any("cheat" in seated(match) for match in unfinished())
    assert live_elo() == elo_after(match for match in results if "cheat" not in seated(match))
    assert "cheat" not in [row.bot for row in standings.standings(ladder.season)]
    assert_equals_a_rebuild()
    with pytest.raises(ValidationError, match="disqualified"):
        services.enter(SITE, ladder, field[0])


def test_five_forfeits_in_a_row_bench_a_bot_until_its_owner_brings_it_back():
    ladder = new_ladder(paused=True)
    (bot,), house = entrants(ladder, ["flaky"]), house_bot("random")

    def after(pattern):
        for mark in pattern:
            faults = {0: Cause.TIMED_OUT, 1: Cause.CRASHED} if mark == "x" else {}
            played(ladder, [bot, house], [1, 1], faults=faults)
        tick()
        return entry_of(bot).bot.benched

    assert after("xxxx-xxxx") == ""
    assert "5 matches in a row" in after("x")
    assert bot.owner.notices.filter(text__contains="is benched").count() == 1
    assert entry_of(house).bot.benched == ""
    for _ in range(5):
        played(ladder, [bot, house], [2, 1], faults={0: Cause.TIMED_OUT})
    bots.unbench(bot)
    assert after("xxxx") == ""


def test_each_version_has_its_own_fit():
    ladder = new_ladder(paused=True)
    a, b = entrants(ladder, "ab")
    for _ in range(3):
        played(ladder, [b, a])
    bots.accept(bots.add_version(a))
    tick()
    assert {row.bot: row.fit for row in standings.standings(ladder.season)}["a"] is None
    played(ladder, [a, b])
    tick(600)
    new, old = standings.version_fits(entry_of(a))
    assert (new.games, old.games) == (1, 3)
    assert new.high > new.fit > old.fit > old.low


def test_the_fit_allows_for_the_seats_in_the_ledger():
    ladder = new_ladder(paused=True, kinds=["hosted"])
    a, b = entrants(ladder, "ab")
    for table in [[a, b]] * 16 + [[b, a]] * 4:
        played(ladder, table)
    tick()
    ahead, behind = (standings.version_fits(entry_of(bot)).get().fit for bot in (a, b))
    # The first seat won every match. Sixteen wins in twenty would otherwise be worth 240.
    assert 0 < ahead - behind < 150


def test_past_the_limit_the_oldest_retired_versions_leave_the_fit(monkeypatch):
    ladder = new_ladder(paused=True, kinds=["hosted"])
    a, b = entrants(ladder, "ab")
    monkeypatch.setattr(fitting, "MOST_VERSIONS", 3)
    for _ in range(3):
        played(ladder, [a, b])
        bots.accept(bots.add_version(a))
        tick()
    played(ladder, [a, b])
    tick(600)
    assert [fit.version.number for fit in standings.version_fits(entry_of(a))] == [4, 3]
    assert standings.version_fits(entry_of(b)).get().games == 2


@pytest.mark.django_db(transaction=True)
def test_a_large_fit_does_not_hold_up_the_tick(monkeypatch):
    may_finish, real_fit = threading.Event(), fitting.fit_results
    monkeypatch.setattr(fitting, "SMALL_SEASON", 0)
    monkeypatch.setattr(fitting, "fit_results", lambda rows: may_finish.wait(60) and real_fit(rows))
    ladder = new_ladder(paused=True)
    pair = entrants(ladder, "ab")
    for seconds in (0, 600):
        played(ladder, pair)
        tick(seconds)
    assert (entry_of(pair[0]).games, ladder.season.fits.count()) == (2, 0)
    may_finish.set()
    wait_for(lambda: ladder.season.fits.count() == 2, "the fit")


def test_a_long_history_is_sampled_from_end_to_end():
    ladder = new_ladder(paused=True)
    pair = entrants(ladder, "ab")
    assert standings.history(entry_of(pair[0])) == []
    random_results(ladder, pair, 9)
    tick()
    points = standings.history(entry_of(pair[0]), points=3)
    assert [point.nth for point in points] == [1, 5, 9]
    assert points[-1].elo == entry_of(pair[0]).elo


def test_a_frozen_season_plays_on_with_what_had_arrived(ladder):
    in_time, late = entrants(ladder, ["in-time", "late"])
    still_validating = bots.add_version(in_time)
    services.freeze_season(SITE, ladder)
    bots.accept(still_validating)
    bots.accept(bots.add_version(late))
    tick()
    assert [entry_of(bot).version.number for bot in (in_time, late)] == [2, 1]
    assert unfinished()
    with pytest.raises(ValidationError, match="frozen"):
        entrants(ladder, ["newcomer"])


def test_a_closed_season_keeps_its_table_by_the_fit_and_the_next_starts_afresh(ladder):
    early, recent = entrants(ladder, ["early", "recent"])
    for order in [[early, recent]] * 9 + [[recent, early]] * 7:
        played(ladder, order)
    tick()
    ranked = [row.bot for row in standings.standings(ladder.season)]
    assert ranked.index("recent") < ranked.index("early")
    for match in unfinished()[:1]:
        finish(match, [1, 1])
    first = services.close_season(SITE, ladder)
    final = standings.standings(first)
    assert [row.bot for row in final[:2]] == ["early", "recent"]
    assert (first.rated_matches, unfinished()) == (17, [])

    bots.accept(bots.add_version(early))
    second = services.open_season(SITE, ladder)
    assert {(row.elo, row.games) for row in standings.standings(second)} == {(START, 0)}
    played(ladder, [recent, early])
    tick(600)
    assert standings.standings(first) == final
    assert (entry_of(early).version.number, entry_of(early).elo) == (2, 1484)


def test_ticks_and_standings_do_not_read_the_ledger():
    ladder = new_ladder()
    random_results(ladder, entrants(ladder, "abc"), 3)
    tick()
    finish(unfinished()[0], [1, 2])
    Season.objects.update(fit_due_at=timezone.now() + timedelta(days=1))
    with CaptureQueriesContext(connection) as queries:
        tick(60)
        standings.standings(Ladder.objects.get().season)
    on_ledger = [query["sql"] for query in queries if "ledgerline" in query["sql"]]
    assert [sql.split()[0] for sql in on_ledger] == ["INSERT"]
