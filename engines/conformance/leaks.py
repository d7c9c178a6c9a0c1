"""Checks that no secret gets out. Each compares a game with a twin that has other secrets."""

import itertools
import random
from importlib import import_module
from importlib.util import find_spec

from engines.assets import package_of
from engines.conformance.tables import NotChecked, Table, require, require_same
from engines.contract import Game, State
from engines.playing import play_out
from engines.records import Event, Played, PlayedInSecret


def scrambled(game: Game, state: State, watcher: int | None, rng: random.Random) -> State:
    """A twin that differs in what the watcher cannot see, made without `imagine`."""
    package = package_of(game.id)
    if not (package and find_spec(f"{package}.scramble")):
        raise NotChecked("The package has no scramble.py. Only a game with no secrets needs none.")
    twin = state.clone()
    import_module(f"{package}.scramble").scramble(twin, watcher, rng)
    twin._moves = None
    return twin


def secrets_leak_through_no_view_move_list_or_event(table: Table) -> None:
    rng = random.Random(2)
    for (state, move), watcher in itertools.product(table.positions, table.watchers):
        who = "a spectator" if watcher is None else f"seat {watcher}"
        real, twin = state.clone(), scrambled(table.game, state, watcher, rng)
        require_same(real.view(watcher), twin.view(watcher), f"The view of {who} shows a secret.")
        if watcher == real.to_act:
            lists = list(real.legal_moves()), list(twin.legal_moves())
            require_same(*lists, f"The moves of {who} depend on a secret.")
        if move in twin.legal_moves():
            real.apply(move)
            twin.apply(move)
            # A step may turn a hidden card face up. Then it shows in both; a leak shows in one.
            views = real.view(watcher), twin.view(watcher)
            events = real.events(watcher), twin.events(watcher)
            after = f"After {move!r}, a secret reaches {who}"
            if views[0] == views[1]:
                require_same(*events, f"{after} in an event, though the view hides it.")
            elif events[0] == events[1]:
                require_same(*views, f"{after} in the view, though no event tells of it.")


def no_secret_decides_whether_a_question_is_asked(table: Table) -> None:
    """The telling positions are rare, so this looks at a long run of decisions."""
    state, rng = table.start(), random.Random(4)
    for move in table.moves[:1000]:
        twin = scrambled(table.game, state, None, rng)
        state.apply(move)
        if move not in twin.legal_moves():
            continue
        twin.apply(move)
        # The two may part over a card turned up, but not over a move that only one made unasked.
        for ours, theirs in itertools.zip_longest(state.events(None), twin.events(None)):
            require(
                _is_a_move(ours) == _is_a_move(theirs),
                f"After {move!r}, a secret decides whether a seat is asked or played for: "
                f"{ours} against {theirs}. See `_must_ask`.",
            )
            if ours != theirs:
                break


def _is_a_move(event: Event | None) -> bool:
    return isinstance(event, Played | PlayedInSecret)


def scrambling_really_changes_the_game(table: Table) -> None:
    state = table.positions[0][0]
    twin = scrambled(table.game, state, None, random.Random(3))
    endings = [play_out(table.game, start.clone(), "on").snapshot() for start in (state, twin)]
    require(endings[0] != endings[1], "`scramble` changes nothing, so it could find no leak.")


CHECKS = [
    secrets_leak_through_no_view_move_list_or_event,
    no_secret_decides_whether_a_question_is_asked,
    scrambling_really_changes_the_game,
]
