"""Checks that are made once for each version of the rules, and not at every table."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from engines import registry
from engines.conformance.bots import require_fit
from engines.conformance.tables import Failed, fingerprints, require, require_same, wire
from engines.contract import Game, SetupError
from engines.playing import play_out
from engines.records import ROUND_CAP

_PRINT_FINGERPRINTS = """
import sys
from engines import get_game
from engines.conformance.tables import fingerprints
print("\\n" + " ".join(fingerprints(get_game(sys.argv[1], int(sys.argv[2])))))
"""


def components_fit_their_schema_and_survive_json(game: Game) -> None:
    require_fit(game.components, game.schemas(), "components")
    decoded = msgspec.convert(wire(game.components), type(game.components))
    require_same(game.components, decoded, "The components change on their way through JSON.")


def a_wrong_set_up_is_refused_with_the_cause(game: Game) -> None:
    fewest = game.player_counts[0]
    with _refused("One player too many", "seats"):
        game.start(game.player_counts[-1] + 1, "x", {})
    with _refused("An unknown option", "no_such_option"):
        game.start(fewest, "x", {"no_such_option": "red"})
    with _refused("Imagining from a spectator's view", "seat to act"):
        game.imagine(game.start(fewest, "x", {}).view(None), "x")


def a_round_cap_works_alike_in_every_game_that_has_one(game: Game) -> None:
    players = game.player_counts[-1]
    state = play_out(game, game.start(players, "x", {"round_cap": "2"}), "x")
    require(
        (state.outcome().reason, state.turn) == (ROUND_CAP, 2 * players),
        f"With round_cap=2, {players} players should end as {ROUND_CAP!r} in turn {2 * players}, "
        f"and not as {state.outcome().reason!r} in turn {state.turn}.",
    )
    for cap in (0, 10_001, "many"):
        with _refused(f"round_cap={cap}", "round_cap"):
            game.start(players, "x", {"round_cap": cap})


def other_processes_with_other_hash_seeds_play_the_same_games(game: Game) -> None:
    command = [sys.executable, "-P", "-c", _PRINT_FINGERPRINTS, game.id, str(game.rules_version)]
    as_here = os.environ | registry.environment() | {"PYTHONPATH": os.pathsep.join(sys.path)}
    expected = fingerprints(game)
    for hash_seed in ("1", "2"):
        environment = as_here | {"PYTHONHASHSEED": hash_seed}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        last_words = done.stderr.strip().rpartition("\n")[2]
        require(done.returncode == 0, f"Another process could not play: {last_words}")
        require(
            done.stdout.splitlines()[-1].split() == expected,
            "Another process played the same seed otherwise. Look for the order of a set, "
            "for `hash`, `random` or the time, and for something kept from game to game.",
        )


@contextmanager
def _refused(what: str, naming: str) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        require(naming in str(error), f"{what} is refused without the word {naming!r}: {error}")
    else:
        raise Failed(f"{what} is not refused.")
