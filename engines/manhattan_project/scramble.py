"""Deals again what a watcher cannot see, so that the conformance suite can look for leaks."""

import random

from engines.manhattan_project.position import Draft, Position


def scramble(state: Position, watcher: int | None, rng: random.Random) -> None:
    state.building_deck = tuple(rng.sample(state.building_deck, len(state.building_deck)))
    state.bomb_deck = tuple(rng.sample(state.bomb_deck, len(state.bomb_deck)))
    shown = {bomb for nation in state.nations for bomb in (*nation.bombs, nation.tested_bomb)}
    state.drafts = tuple(_redraft(d, state.players, watcher, shown, rng) for d in state.drafts)
    for nation in state.nations:
        picked = [
            bomb
            for draft in state.drafts
            for place, bomb in enumerate(draft.picks)
            if (draft.designer + place) % state.players == nation.seat
        ]
        nation.hand = tuple(sorted(set(picked) - shown))


def _redraft(
    draft: Draft, players: int, watcher: int | None, shown: set[str | None], rng: random.Random
) -> Draft:
    """Swap cards between picks, but never across the moment when the watcher held the packet."""
    made = len(draft.picks)
    cards = [*draft.picks, *draft.packet(made)]
    seen_at = None if watcher is None else (watcher - draft.designer) % players
    cut = seen_at if seen_at is not None and seen_at <= made else 0
    for side in (range(cut), range(cut, len(cards))):
        loose = [
            place
            for place in side
            if cards[place] not in shown and not (place < made and place % players == seen_at)
        ]
        dealt = rng.sample([cards[place] for place in loose], len(loose))
        for place, card in zip(loose, dealt, strict=True):
            cards[place] = card
    return Draft(draft.designer, draft.row, tuple(cards[:made]))
