"""Whole games as a release played them: the moves, and a hash of all that the seats were sent.

To pin a release's newest rules, run this file with that release installed, and save what it prints
in `played/`.
"""

import hashlib
import json

import msgspec

from engines import game_ids, get_game
from tests.engines.playing import decisions, option_sets

# Random moves reach the odd corners of the rules, and greedy ones the late game.
GREEDY_SHARE = 0.7


def start(game, table):
    return game.start(table["players"], "played", table["options"])


def house_moves(game, table):
    state = start(game, table)
    return [
        state.legal_moves().index(move) for move in decisions(game, state, "played", GREEDY_SHARE)
    ]


def digest(game, table, moves):
    state, seen = start(game, table), hashlib.sha256()
    for index in moves:
        seat, legal = state.to_act, state.legal_moves()
        seen.update(msgspec.json.encode([state.view(seat), legal, state.default_move()]))
        state.apply(legal[index])
        seen.update(msgspec.json.encode([state.all_events(), state.events(None)]))
    seen.update(msgspec.json.encode([game.components, state.snapshot(), state.outcome()]))
    return seen.hexdigest()


if __name__ == "__main__":
    for game in map(get_game, game_ids()):
        for players in game.player_counts:
            for options in option_sets(game):
                table = {"game": game.id, "rules_version": game.rules_version}
                table |= {"players": players, "options": options}
                moves = house_moves(game, table)
                table |= {"digest": digest(game, table, moves), "moves": moves}
                print(json.dumps(table, separators=(",", ":")))
