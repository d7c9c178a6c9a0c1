"""That points go to the right cause. The conformance suite checks that they add up."""

from pathlib import Path

import pytest

from engines import get_game, points
from engines.manifest.events import ContractCompleted
from engines.playing import decisions
from engines.verify import Rerun


@pytest.mark.parametrize("version", [1, 2])
def test_a_manifest_contract_is_private_if_its_seat_held_it(version):
    game, swaps = get_game("manifest", version), 0
    for seed in "abc":
        state = game.start(3, seed)
        events, expected = state.all_events(), [0] * 3
        for move in decisions(game, state, seed, 0.7):
            swaps += move.type == "swap_contract"
            held = {contract for company in state.companies for contract in company.contracts}
            after = state.clone()
            after.apply(move)
            events += (happened := after.all_events())
            for event in happened:
                if isinstance(event, ContractCompleted) and event.contract in held:
                    expected[event.seat] += event.points
        found = points.checked(game, state, events)
        private = [row for cause, row in found.items() if cause.startswith("Private")]
        assert [*map(sum, zip(*private, strict=True))] == expected
    assert swaps


def test_a_bomb_that_is_revealed_and_not_yet_built_has_no_points():
    game = get_game("manhattan-project")
    state, half_built = game.start(3, "a"), 0
    for _ in decisions(game, state, "a", 1):
        site = state.progress.site
        half_built += bool(site and site.action == "build_bomb")
        points.checked(game, state, [])
    assert half_built


@pytest.mark.parametrize("game_id", ["manila", "manifest", "manhattan-project"])
def test_a_replay_of_the_first_release_gives_its_points(game_id):
    rerun = Rerun(Path(__file__).parents[1] / "promises/released/1.0.0" / f"{game_id}.jsonl.gz")
    for _ in rerun.questions():
        pass
    found = points.checked(rerun.match.game, rerun.match.state, rerun.events)
    assert [*map(sum, zip(*found.values(), strict=True))] == rerun.match.outcome().scores
