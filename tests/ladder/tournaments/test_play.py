import threading
from collections import Counter

import pytest
from django.db import connection

from engines import get_game
from ladder.access import SITE
from ladder.api.errors import Conflict
from ladder.matches import attempts
from ladder.matches.models import Match
from ladder.tournaments import progress, rulings, services, tables
from ladder.tournaments.estimates import estimate
from ladder.tournaments.models import Table, Tournament
from ladder.tournaments.standings import standings
from tests.ladder.tournaments.playing import (
    by_name,
    by_name_reversed,
    by_seat,
    entrants,
    names,
    open_matches,
    order,
    play_open,
    play_out,
    schedule,
    started,
    tick,
)
from tests.support.rows import begin, client_of, finish, house_bot, remote_bot

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("format", "size", "matches"),
    [("round-robin", 2, 20), ("swiss", 3, 15), ("knockout", 3, 7), ("double-elimination", 2, 16)],
)
def test_the_strongest_wins_each_format_in_the_matches_estimated(format, size, matches):
    tournament = schedule(entrants(5)[::-1], format=format, table_size=size)
    assert estimate(tournament).matches == matches
    winner = play_out(tournament)[0]
    assert (winner.bot, winner.owner, winner.seeding, winner.wins) == ("b1", "u1", 5, winner.games)
    assert Match.objects.filter(applied=True, withheld=False).count() == matches


def test_a_set_rotates_the_seats_over_shared_deals_on_the_tournaments_terms():
    terms = {"clock": {"bank_ms": 5000}, "memory_mb": 300}
    matches = open_matches(started(entrants(3), table_size=3, deals_per_table=2, **terms))
    rotations = [["b1", "b2", "b3"], ["b2", "b3", "b1"], ["b3", "b1", "b2"]]
    assert [names(match) for match in matches] == rotations * 2
    assert [match.seed for match in matches] == [matches[0].seed] * 3 + [matches[3].seed] * 3
    assert matches[0].seed != matches[3].seed
    assert {(match.clock["bank_ms"], match.memory_mb) for match in matches} == {(5000, 300)}


def test_a_shared_deal_is_withheld_from_everyone_until_its_set_ends(organiser):
    tournament, api = started(entrants(2)), client_of(organiser)
    first, second = open_matches(tournament)
    finish(first, [1, 2])
    tick(tournament)
    for part in ("replay", "logs", "live"):
        assert api.get(f"/api/v1/matches/{first.pk}/{part}/").status_code == 403
    for route in (f"matches/{first.pk}", "tournaments/cup/rounds"):
        assert first.seed not in api.get(f"/api/v1/{route}/").text
    finish(second, [1, 2])
    tick(tournament)
    assert api.get(f"/api/v1/matches/{first.pk}/logs/").status_code == 200


def test_a_table_with_a_remote_bot_gets_fresh_deals_and_its_no_shows_are_forfeits(ada):
    tournament = started([remote_bot(ada, "away"), *entrants(1)])
    matches = open_matches(tournament)
    assert len({match.seed for match in matches}) == 2
    assert not any(match.withheld for match in matches)
    for match in matches:
        finish(match, by_name_reversed(match), faults={names(match).index("away"): "crashed"})
    rows = play_out(tournament)
    assert [(row.bot, row.points, row.forfeits) for row in rows] == [("b1", 1, 0), ("away", 0, 2)]


@pytest.mark.parametrize(
    ("tie_break", "winner", "matches"), [(by_name_reversed, "b2", 4), (by_seat, "b1", 6)]
)
def test_a_tied_knockout_table_plays_on_and_then_goes_by_seed(tie_break, winner, matches):
    tournament = started(entrants(2), format="knockout")
    play_open(tournament, by_seat)
    assert play_out(tournament, tie_break)[0].bot == winner
    assert Match.objects.count() == matches


def test_a_bot_that_withdraws_between_tables_loses_the_next_by_walkover():
    tournament = started(entrants(4), format="knockout")
    for match in open_matches(tournament):
        finish(match, by_name(match))
    services.withdraw(SITE, tournament.entries.get(bot__name="b1"))
    rows = play_out(tournament)
    assert [(row.bot, row.status) for row in rows[::3]] == [("b2", "active"), ("b1", "withdrawn")]
    assert Table.objects.get(bracket="final").walkover
    assert Match.objects.count() == 4


def test_a_swiss_pairs_a_withdrawn_bot_no_more():
    tournament = started(entrants(4), format="swiss", rounds=2)
    services.withdraw(SITE, tournament.entries.get(bot__name="b4"))
    rows = {row.bot: row for row in play_out(tournament)}
    assert (rows["b4"].tables, rows["b4"].byes, rows["b3"].byes) == (1, 0, 1)


def test_a_house_bot_makes_up_a_table_that_a_withdrawal_leaves_too_small(monkeypatch):
    monkeypatch.setattr(type(get_game("manila")), "player_counts", range(3, 6))
    stand_in = house_bot("random", "manila")
    tournament = started(entrants(4, "manila"), game="manila", format="knockout", table_size=3)
    for match in open_matches(tournament):
        finish(match, by_name(match))
    services.withdraw(SITE, tournament.entries.get(bot__name="b1"))
    tick(tournament)
    assert names(open_matches(tournament)[0]) == ["b2", "b3", stand_in.name]
    assert order(play_out(tournament, by_name_reversed)) == ["b3", "b2", "b4", "b1"]


def test_a_pause_holds_matches_and_rounds_until_it_is_resumed(organiser):
    tournament = started(entrants(4), format="knockout")
    running, *waiting = open_matches(tournament)
    begin(running)
    services.pause(SITE, tournament)
    with pytest.raises(Conflict, match="on hold"):
        begin(waiting[0])
    services.resume(SITE, tournament)
    for match in waiting:
        finish(match, by_name(match))
    rulings.play_again(organiser, tournament, running.pk)
    finish(again := open_matches(tournament)[0], by_name(again))
    services.pause(SITE, tournament)
    tick(tournament)
    assert tournament.paired_rounds.count() == 1
    services.resume(SITE, tournament)
    assert order(play_out(tournament)) == ["b1", "b2", "b3", "b4"]


def test_cancelling_stops_play_and_publishes_what_was_withheld():
    tournament = started(entrants(3))
    finish(open_matches(tournament)[0], [1, 2])
    services.cancel(SITE, tournament)
    tick(tournament)
    assert tournament.status == "cancelled"
    left = Counter(Match.objects.values_list("status", "withheld", "applied"))
    assert left == {("finished", False, True): 1, ("cancelled", False, True): 5}


def lose_every_attempt(match, settings):
    for _ in range(settings.MAX_ATTEMPTS):
        attempts.abort(begin(match), "The worker ran out of disk.")


def test_a_match_out_of_attempts_pauses_only_its_table_and_tells_the_organiser(organiser, settings):
    tournament = started(entrants(3))
    failed = open_matches(tournament)[0]
    lose_every_attempt(failed, settings)
    tick(tournament)
    play_open(tournament)
    assert Counter(Table.objects.values_list("status", flat=True)) == {"paused": 1, "finished": 2}
    assert not progress.has_work(tournament)
    assert f"match {failed.pk} has no result" in organiser.notices.get().text
    services.resume(SITE, tournament)
    (again,) = open_matches(tournament)
    assert (again.seed, again.withheld, names(again)) == (failed.seed, True, names(failed))
    assert [row.games for row in play_out(tournament)] == [4, 4, 4]


def test_a_paused_table_starts_over_without_a_bot_that_has_been_withdrawn(settings):
    tournament = started(entrants(3), table_size=3)
    lose_every_attempt(open_matches(tournament)[0], settings)
    services.withdraw(SITE, tournament.entries.get(bot__name="b1"))
    services.resume(SITE, tournament)
    assert [names(match) for match in open_matches(tournament)] == [["b2", "b3"], ["b3", "b2"]]
    rows = play_out(tournament)
    assert [(row.bot, row.points) for row in rows] == [("b2", 1), ("b3", 0.5), ("b1", 0)]


def test_replaying_a_match_opens_a_finished_tournament_again_and_replaces_the_result(organiser):
    tournament = started(entrants(2))
    first = open_matches(tournament)[0]
    play_out(tournament)
    rulings.play_again(organiser, tournament, first.pk)
    tick(tournament)
    assert tournament.status == "running"
    rows = play_out(tournament, by_name_reversed)
    assert [(row.points, row.games) for row in rows] == [(0.5, 2), (0.5, 2)]
    with pytest.raises(Conflict, match="replaced already"):
        rulings.play_again(organiser, tournament, first.pk)


def test_a_knockout_match_cannot_be_replayed_once_the_next_round_is_drawn(organiser):
    tournament = started(entrants(3), format="knockout")
    first = open_matches(tournament)[0]
    play_open(tournament)
    with pytest.raises(Conflict, match="next round"):
        rulings.play_again(organiser, tournament, first.pk)


def test_tables_begin_a_bounded_number_of_matches_at_a_time(monkeypatch):
    monkeypatch.setattr(progress, "OPEN_MATCHES", 4)
    tournament = started(entrants(4))
    assert len(open_matches(tournament)) == 4
    assert [row.points for row in play_out(tournament)] == [3, 2, 1, 0]


def test_a_scheduler_that_dies_in_the_middle_of_any_step_loses_nothing(
    monkeypatch, isolated_failures
):
    tournament = schedule(entrants(4), format="knockout")
    begin_table = tables.begin

    def die_after_one_table(*arguments):
        begin_table(*arguments)
        raise ConnectionError

    for rounds_before in (0, 1):
        with monkeypatch.context() as patch:
            patch.setattr(tables, "begin", die_after_one_table)
            play_open(tournament)
        assert isolated_failures.pop() == "Moving the tournament cup on failed"
        assert tournament.paired_rounds.count() == rounds_before
        assert tournament.entries.exclude(seeding=None).count() == 4 * rounds_before
        assert not open_matches(tournament)
        tick(tournament)
    assert order(play_out(tournament)) == ["b1", "b2", "b3", "b4"]
    assert Match.objects.count() == 6


@pytest.mark.django_db(transaction=True)
def test_two_schedulers_at_once_create_each_round_and_edition_once():
    tournament = schedule(entrants(4), format="swiss", rounds=3, recurrence="0 0 1 1 *")
    together = threading.Barrier(2)

    def scheduler():
        together.wait()
        services.tick(tournament.starts_at)
        connection.close()

    for _ in range(4):
        for match in open_matches(tournament):
            finish(match, by_name(match))
        threads = [threading.Thread(target=scheduler) for _ in range(2)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert [row.points for row in standings(tournament)] == [3, 2, 1, 0]
    assert Match.objects.count() == 12
    assert list(Tournament.objects.order_by("pk").values_list("slug", "status")) == [
        ("cup", "finished"),
        ("cup-2", "scheduled"),
    ]
