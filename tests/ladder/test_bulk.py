import random
from collections import Counter

import pytest

from ladder import bulk
from ladder.ladders.models import Entry
from tests.ladder.ladders.running import entrants, new_ladder


@pytest.fixture
def entries(db, monkeypatch):
    monkeypatch.setattr(bulk, "ROWS_AT_ONCE", 2)
    entrants(new_ladder(kinds=["hosted"]), "abcd")
    return list(Entry.objects.order_by("pk"))


def stored(*names):
    return list(Entry.objects.order_by("pk").values_list(*names))


def test_each_row_gets_exactly_its_own_values(entries):
    chance = random.Random(1)
    for entry, elo in zip(entries, [chance.gauss(1500, 200), -1e-7 / 3, 1e22], strict=False):
        entry.elo, entry.seat_counts = elo, [entry.pk, 0]
    bulk.save_each(Entry, ["elo", "seat_counts"], {entry.pk: entry for entry in entries[:3]})
    assert stored("elo", "seat_counts") == [(each.elo, each.seat_counts) for each in entries]


def test_counts_are_added_to_the_rows_that_fit_every_key(entries):
    Entry.objects.update(games=5, wins=2)
    more = {(e.season_id, e.bot_id): Counter(games=n, wins=-1) for n, e in enumerate(entries[:3])}
    bulk.add_to_each(Entry, ["season_id", "bot_id"], ["games", "wins"], more)
    assert stored("games", "wins") == [(5, 1), (6, 1), (7, 1), (5, 2)]
