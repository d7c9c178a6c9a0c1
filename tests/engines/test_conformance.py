"""Every game passes the product's conformance suite, and still plays its recorded games."""

import pytest

from engines import game_ids, get_game
from engines.conformance import check_version
from tests.engines import record

GAMES = [
    pytest.param(game.under(version), id=f"{game.id}-{version}")
    for game in map(get_game, game_ids())
    for version in game.rules_versions
]


@pytest.mark.parametrize("game", GAMES)
def test_it_passes_every_check(game):
    others = [verdict for verdict in check_version(game) if verdict.result != "passed"]
    if others:
        report = "\n".join(f"{each.check}: {each.result}. {each.cause}" for each in others)
        raise AssertionError(report) from others[0].error


@pytest.mark.parametrize("game", GAMES)
def test_the_recorded_game_still_reads_the_same(game):
    recorded = record.record_path(game).read_text(encoding="utf-8")
    assert record.retell(game).splitlines() == recorded.splitlines()
