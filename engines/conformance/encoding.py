"""Checks of a game's action ids and observations, if it has them."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import msgspec

from engines.conformance.leaks import scrambled
from engines.conformance.tables import Failed, Table, require, require_same, wire
from engines.contract import Game, State
from engines.playing import decisions

# Random moves reach the odd corners of the rules, which `greedy` avoids.
RANDOM_DECISIONS = 300


def _states(table: Table) -> Iterator[State]:
    state = table.start()
    for move in table.moves:
        yield state
        state.apply(move)
    state = table.start()
    for _ in itertools.islice(decisions(table.game, state, "encoding"), RANDOM_DECISIONS):
        yield state


def legal_moves_have_distinct_action_ids(table: Table) -> None:
    encoding = table.game.encoding
    for state in _states(table):
        view, seen = state.view(state.to_act), dict[int, Any]()
        for move in state.legal_moves():
            try:
                (action,) = encoding.action_ids(view, [move])
            except KeyError:
                raise Failed(f"{move!r} has no action id. See `_add_actions`.") from None
            require(0 <= action < encoding.action_count, f"There is no action {action}.")
            if action in seen:
                raise Failed(f"{seen[action]!r} and {move!r} share the action id {action}.")
            seen[action] = move


def observations_keep_their_shape_and_follow_from_the_view(table: Table) -> None:
    game, encoding = table.game, table.game.encoding
    states = [*(state for state, _ in table.positions), table.final]
    views = [state.view(seat) for state in states for seat in range(table.players)]
    observations = [encoding.observe(view) for view in views]
    # Backwards, so that anything remembered from one call to the next shows.
    for view, observation in zip(reversed(views), reversed(observations), strict=True):
        require(observation.shape == (encoding.size,), f"The shape is {observation.shape}.")
        sound = observation.round().clip(0, encoding.high)
        _require_alike(game, observation, sound, "A number is negative, too high or not whole.")
        sent = msgspec.json.decode(msgspec.json.encode(view), type=game.view_type)
        again = encoding.observe(sent)
        _require_alike(game, observation, again, "The view that a bot is sent gives another.")


def an_observer_that_reuses_its_work_sees_the_same(table: Table) -> None:
    # Here, so that a game with no encoding is checked without numpy.
    from engines.encoding import Observer

    game, state = table.game, table.positions[-1][0].clone()
    observer = Observer(game.encoding)
    for _ in itertools.islice(decisions(game, state, "observer"), 60):
        view = state.view(state.to_act)
        reused, fresh = observer.observe(view), game.encoding.observe(view)
        _require_alike(game, reused, fresh, "A layer depends on more than it is given.")


def secrets_leak_through_no_observation_or_action_id(table: Table) -> None:
    game, encoding, rng = table.game, table.game.encoding, random.Random(5)
    for (state, _), seat in itertools.product(table.positions, range(table.players)):
        twins = state, scrambled(game, state, seat, rng)
        real, other = (encoding.observe(each.view(seat)) for each in twins)
        _require_alike(game, real, other, f"The observation of seat {seat} shows a secret.")
        if seat == state.to_act:
            ids, others = (encoding.action_ids(t.view(seat), t.legal_moves()) for t in twins)
            require_same(ids, others, f"The action ids of seat {seat} depend on a secret.")


def the_encoding_is_the_same_under_every_version(game: Game) -> None:
    described = game.encoding.describe()
    require(type(described["version"]) is int, "The encoding's `version` is no whole number.")
    actions = [msgspec.json.encode(action) for action in described["actions"]]
    require(len(set(actions)) == len(actions), "Two action ids mean the same.")
    newest = game.under(game.rules_versions[-1]).encoding.describe()
    require_same(wire(described), wire(newest), "The newest rules have other ids or slices.")


def _require_alike(game: Game, one: Any, other: Any, otherwise: str) -> None:
    if (one != other).any():
        name = next(name for name, part in game.encoding.split(one != other).items() if part.any())
        raise Failed(f"{otherwise} See the slice `{name}`.")


CHECKS = [
    legal_moves_have_distinct_action_ids,
    observations_keep_their_shape_and_follow_from_the_view,
    an_observer_that_reuses_its_work_sees_the_same,
    secrets_leak_through_no_observation_or_action_id,
]
