"""A whole game as text, for each version of the rules: python -m tests.engines.record GAME

It records a version that has no record. The others keep their moves, and get today's wording.
"""

import sys
from pathlib import Path

import msgspec

from engines import get_game
from engines.chance import Chance
from tests.engines.playing import option_sets


def record_path(game):
    folder = Path(__file__).parent / game.id.replace("-", "_")
    return folder / f"recorded_game_{game.rules_version}.txt"


def recorded_moves(game):
    """The moves stand in the record, so that tuning `greedy` does not change it."""
    lines = record_path(game).read_text(encoding="utf-8").splitlines()
    return [
        msgspec.json.decode(line.partition(": ")[2], type=game.move_type)
        for line in lines
        if line.startswith("> ")
    ]


def narrate(game, choose):
    options = option_sets(game)[-1]
    players = min(game.player_counts, key=lambda count: abs(count - 3))
    state = game.start(players, "recorded", options)
    lines = [f"{game.id}, rules version {game.rules_version}, {players} players, {options}"]
    while True:
        lines += [f"  {event.text()}" for event in state.all_events()]
        if state.to_act is None:
            break
        move = choose(state)
        count = len(state.legal_moves())
        lines.append(f"> seat {state.to_act}, 1 of {count}: {msgspec.json.encode(move).decode()}")
        state.apply(move)
    lines.append(str(state.outcome()))
    return "\n".join(lines) + "\n"


def retell(game):
    moves = iter(recorded_moves(game))
    return narrate(game, lambda state: next(moves))


def new_record(game):
    chance = Chance("recorded", "moves")

    def mostly_greedy(state):
        if chance.below(8) == 0:
            return chance.choice(state.legal_moves())
        return game.greedy(state.view(state.to_act), state.legal_moves(), chance)

    return narrate(game, mostly_greedy)


if __name__ == "__main__":
    newest = get_game(sys.argv[1])
    for chosen in map(newest.under, newest.rules_versions):
        path = record_path(chosen)
        path.write_text(retell(chosen) if path.exists() else new_record(chosen), encoding="utf-8")
