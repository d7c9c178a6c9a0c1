from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from engines import game_ids
from ladder.access import SITE
from ladder.bots import services as bots
from ladder.bots.models import Bot, Presence
from ladder.ladders import services
from ladder.ladders.matchmaker import is_due, why_left_out, why_not_pairing
from ladder.ladders.models import PLACEMENT_MATCHES, Entry, Ladder, Season
from ladder.matches.models import Match
from ladder.pairing.matchmaking import GAMES_TO_PAIR_BY_FIT
from tests.ladder.ladders.running import entrants, entry_of, new_ladder, seated, tick, unfinished
from tests.support.rows import GAME, begin, finish, hosted_bot, house_bot, remote_bot

pytestmark = pytest.mark.django_db


def why():
    return why_not_pairing(Ladder.objects.get(), timezone.now())


def finish_all():
    for match in unfinished():
        finish(match, range(1, match.seats.count() + 1))


@pytest.mark.parametrize("size", [2, 5])
def test_one_bot_is_paired_at_once_with_house_bots_on_the_ladders_terms(size):
    ladder = new_ladder(size, clock={"increment_ms": 7}, memory_mb=300)
    entrants(ladder, ["mine"])
    tick()
    assert len(unfinished()) == ladder.matches_per_bot
    for match in unfinished():
        assert len(seated(match)) == size
        assert seated(match).count("mine") == 1
        assert (match.contest.slug, match.clock["increment_ms"], match.memory_mb) == (
            "main",
            7,
            300,
        )


def test_a_remote_bot_is_paired_only_while_connected_and_within_what_it_offers(ladder, ada):
    away, draining = remote_bot(ada, "away"), remote_bot(ada, "draining", capacity=0)
    lapsed, single = remote_bot(ada, "lapsed", capacity=5), remote_bot(ada, "single", capacity=1)
    Presence.objects.filter(bot=lapsed).update(expires_at=timezone.now())
    for bot in (away, draining, lapsed, single):
        services.enter(SITE, ladder, bot)
    tick()
    tick(60)
    assert [
        set(seated(match)) & {"away", "draining", "lapsed", "single"} for match in unfinished()
    ] == [{"single"}]
    assert [why_left_out(entry_of(bot)) for bot in (away, draining, single)] == [
        "It is offline.",
        "It is draining: it finishes the matches that it has, one at a time, and takes no more.",
        "",
    ]


def test_waiting_matches_are_bounded():
    entrants(new_ladder(max_waiting=2), "abcdef")
    tick()
    tick(60)
    assert len(unfinished()) == 2
    assert "2 waiting for a worker" in why()
    begin(unfinished()[0])
    tick(120)
    assert len(unfinished()) == 3


def test_a_placed_bot_plays_at_the_ladders_pace_and_a_newcomer_does_not_wait_for_it():
    ladder = new_ladder(matches_per_hour=60)
    entrants(ladder, ["old"])
    Entry.objects.update(placements_left=0)
    for seconds in range(0, 200, 25):
        tick(seconds)
        finish_all()
    assert Match.objects.count() == 3
    assert "pace of 60" in why()
    entrants(ladder, ["new"])
    tick(176)
    assert [("new" in seated(match)) for match in unfinished()] == [True] * 3


def test_a_fast_pace_forms_several_tables_in_one_tick():
    entrants(new_ladder(matches_per_hour=36_000, max_waiting=50, matches_per_bot=50), "ab")
    Entry.objects.update(placements_left=0)
    start = timezone.now()
    services.tick(start)
    services.tick(start + timedelta(seconds=0.5))
    assert len(unfinished()) == 1 + 5


def test_the_pace_is_made_up_after_a_rest_of_five_seconds_and_no_longer():
    entrants(new_ladder(matches_per_hour=3600, max_waiting=50, matches_per_bot=50), "ab")
    Entry.objects.update(placements_left=0)
    start, counts = timezone.now(), []
    for seconds in (0, 5, 600):
        services.tick(start + timedelta(seconds=seconds))
        counts.append(len(unfinished()))
    assert counts == [1, 1 + 5, 1 + 5 + 6]


def test_house_bots_that_may_not_play_alone_leave_the_scheduler_nothing_to_do(ladder):
    assert not is_due(ladder.season, timezone.now())
    entrants(ladder, ["mine"])
    assert is_due(ladder.season, timezone.now())


def test_house_bots_alone_play_one_match_at_a_time_and_then_slowly():
    new_ladder(idle_matches_per_hour=12)
    tick()
    tick(20)
    assert len(unfinished()) == 1
    Entry.objects.update(placements_left=0)
    finish_all()
    tick(250)
    assert unfinished() == []
    assert "alone they play 12 an hour" in why_not_pairing(
        Ladder.objects.get(), timezone.now() + timedelta(seconds=250)
    )
    tick(310)
    assert len(unfinished()) == 1


def test_a_bot_whose_matches_never_end_holds_nobody_up():
    entrants(new_ladder(), ["slow", "quick"])
    for seconds in range(0, 200, 20):
        tick(seconds)
        for match in unfinished():
            if "slow" not in seated(match):
                finish(match, [1, 2])
            elif match.status == "queued":
                begin(match)
    stuck = Counter(name for match in unfinished() for name in seated(match))
    assert (stuck["slow"], stuck["quick"]) == (3, 1)
    assert entry_of(Bot.objects.get(name="quick")).games >= 15


def test_without_house_bots_a_ladder_says_what_it_lacks(ada):
    ladder = new_ladder(kinds=["hosted"])
    services.enter(SITE, ladder, hosted_bot(ada, "one"))
    assert "needs 2 free bots; the ladder has 1" in why()
    services.enter(SITE, ladder, hosted_bot(ada, "two"))
    tick()
    assert unfinished() == []
    assert "2 different owners" in why()
    services.change_ladder(SITE, ladder, one_per_owner=False)
    assert why() == ""
    tick()
    assert sorted(seated(unfinished()[0])) == ["one", "two"]


def test_paused_ladders_and_benched_or_withdrawn_bots_are_not_paired(ladder):
    benched, withdrawn, _ = entrants(ladder, ["benched", "withdrawn", "fine"])
    bots.bench(benched, "Because.")
    services.withdraw(SITE, entry_of(withdrawn))
    services.change_ladder(SITE, ladder, paused=True)
    tick()
    assert (unfinished(), why()) == ([], "An organiser has paused the ladder.")
    services.change_ladder(SITE, ladder, paused=False)
    tick()
    names = {name for match in unfinished() for name in seated(match)}
    assert names & {"benched", "withdrawn", "fine"} == {"fine"}


def test_a_bot_entered_before_it_validates_plays_once_it_has(ladder, ada):
    bot, _ = bots.register_bot(ada, "early", GAME, "hosted")
    services.enter(SITE, ladder, bot)
    tick()
    assert unfinished() == []
    assert "no validated version" in why_left_out(entry_of(bot))
    bots.accept(bots.add_version(bot))
    tick(1)
    assert "early" in seated(unfinished()[0])


def test_a_new_version_keeps_the_elo_and_is_placed_again(ladder):
    (bot,) = entrants(ladder, ["mine"])
    Entry.objects.filter(bot=bot).update(elo=1700, placements_left=0)
    bots.accept(bots.add_version(bot))
    tick()
    entry = entry_of(bot)
    assert (entry.elo, entry.version.number) == (1700, 2)
    assert entry.placements_left == PLACEMENT_MATCHES - len(unfinished())
    assert unfinished()[0].seats.get(bot=bot).version.number == 2


def test_default_ladders_are_made_once_and_a_withdrawn_house_bot_stays_out():
    services.ensure_default_ladders()
    ladder = Ladder.objects.get(slug=GAME)
    services.withdraw(SITE, entry_of(house_bot("random")))
    services.close_season(SITE, ladder)
    services.open_season(SITE, ladder)
    services.ensure_default_ladders()
    assert sorted(Ladder.objects.values_list("slug", flat=True)) == sorted(game_ids())
    assert entry_of(house_bot("random")).status == "withdrawn"
    assert entry_of(house_bot("greedy")).status == "active"


def test_a_tick_takes_as_many_queries_for_many_matches_as_for_few():
    entrants(new_ladder(kinds=["hosted"], matches_per_bot=50), "abcdef")
    Season.objects.update(fit_due_at=timezone.now() + timedelta(days=1))
    counts = []
    for tables in (2, 12):
        Ladder.objects.update(max_waiting=tables)
        tick()
        finish_all()
        with CaptureQueriesContext(connection) as queries:
            tick()
        assert len(unfinished()) == tables
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_what_matchmaking_remembers_of_a_tick_is_stored():
    entrants(new_ladder(kinds=["hosted"], max_waiting=7, matches_per_bot=50), "abc")
    tick()
    tables = [[seat.bot_id for seat in match.seats.all()] for match in unfinished()]
    assert len(tables) == Season.objects.get().tables == 7
    for entry in Entry.objects.all():
        own = {n: table for n, table in enumerate(tables, start=1) if entry.bot_id in table}
        seats = [table.index(entry.bot_id) for table in own.values()]
        assert entry.last_table == max(own)
        assert entry.placements_left == PLACEMENT_MATCHES - len(own)
        assert entry.seat_counts == [seats.count(0), seats.count(1)]
        met = [bot for table in own.values() for bot in table if bot != entry.bot_id]
        assert entry.recent_opponents == met


@pytest.mark.parametrize(
    ("fit", "partner"),
    [({}, "c"), ({"games": GAMES_TO_PAIR_BY_FIT - 1}, "b"), ({"group": 1}, "b")],
    ids=["settled", "too few games", "not linked"],
)
def test_a_version_is_paired_by_its_fit_once_that_says_more_than_elo(fit, partner):
    ladder = new_ladder(kinds=["hosted"], max_waiting=1)
    a, _, _ = entrants(ladder, "abc")
    Entry.objects.update(placements_left=0)
    Entry.objects.exclude(bot=a).update(last_table=1)
    Entry.objects.filter(bot__name="c").update(elo=2500)
    settled = {"games": GAMES_TO_PAIR_BY_FIT, "group": 0, "fit": 2500, "low": 2400, "high": 2600}
    ladder.season.fits.create(version=a.active_version, **settled | fit)
    tick()
    assert [set(seated(match)) for match in unfinished()] == [{"a", partner}]
