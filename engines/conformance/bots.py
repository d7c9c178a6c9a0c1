"""Checks of what bots are sent, and of what they think with."""

from typing import Any

import msgspec
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from engines.chance import Chance
from engines.conformance.tables import Failed, Table, play_on, require, require_same, wire
from engines.playing import play_out
from engines.records import UNFINISHED, Record


def an_imagined_state_has_the_same_view_and_moves_and_plays_on(table: Table) -> None:
    for number, (state, _) in enumerate(table.positions):
        view = state.view(state.to_act)
        for given in (view, wire(view)):
            imagined = table.game.imagine(given, seed=f"guess {number}")
            require_same(view, imagined.view(state.to_act), "`_imagine` departs from its view.")
            lists = list(state.legal_moves()), list(imagined.legal_moves())
            require_same(*lists, "An imagined state has other moves.")
        play_on(table.game, imagined)
    ending = play_out(table.game, imagined, "on", 0.7).outcome()
    require(ending.reason != UNFINISHED, f"An imagined game ends as {UNFINISHED!r}.")


def playing_an_imagined_state_leaves_the_view_alone(table: Table) -> None:
    for state, _ in table.positions[:12]:
        view = state.view(state.to_act)
        play_on(table.game, table.game.imagine(view, "x"))
        require_same(
            state.view(state.to_act), view, "`_imagine` keeps something that it should copy."
        )


def greedy_and_evaluate_work_from_a_view_that_went_through_json(table: Table) -> None:
    game = table.game
    for state, _ in table.positions:
        view, moves = state.view(state.to_act), state.legal_moves()
        decoded = msgspec.convert(wire(view), game.view_type)
        first, second = (game.greedy(given, moves, Chance("x", "y")) for given in (view, decoded))
        require(first in moves, f"`greedy` chose {first!r}, which is not among the moves.")
        require(first == second, f"`greedy` chose {first!r} and {second!r} from the same view.")
        require(len(game.evaluate(state)) == table.players, "`evaluate` gives a value per seat.")
        require(set(game.shortlist(view, moves)) <= set(moves), "`shortlist` makes a move up.")


def everything_sent_fits_its_schema_and_has_a_line_of_text(table: Table) -> None:
    schemas = table.game.schemas()
    for state, _ in table.positions[::8]:
        for view in (state.view(state.to_act), state.view(None), state.snapshot()):
            require_fit(view, schemas, "view")
            msgspec.json.decode(msgspec.json.encode(view), type=table.game.view_type)
    state = table.start()
    samples: dict[tuple[str, str], Record] = {}
    for move in [*table.moves, None]:
        for event in state.all_events() + state.events(None):
            text = event.text()
            require(text.strip() and "\n" not in text, f"The text of {event!r} is not one line.")
            samples["event", event.type] = event
        if move is not None:
            samples["move", move.type] = move
            state.apply(move)
    for (kind, _), sample in samples.items():
        require_fit(sample, schemas, kind)


def require_fit(value: Any, schemas: dict[str, Any], kind: str) -> None:
    if error := best_match(Draft202012Validator(schemas[kind]).iter_errors(wire(value))):
        hint = f" Is its class in `{kind}_types`?" if kind in ("move", "event") else ""
        raise Failed(
            f"{type(value).__name__} does not fit the schema {kind!r} at `{error.json_path}`: "
            f"{error.message:.200}.{hint}"
        )


CHECKS = [
    an_imagined_state_has_the_same_view_and_moves_and_plays_on,
    playing_an_imagined_state_leaves_the_view_alone,
    greedy_and_evaluate_work_from_a_view_that_went_through_json,
    everything_sent_fits_its_schema_and_has_a_line_of_text,
]
