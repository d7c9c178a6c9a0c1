"""For `ladder game check`, which looks for leaks by comparing a game with a scrambled twin."""

import random

from .state import Table


def scramble(state: Table, watcher: int | None, rng: random.Random) -> None:
    """Deal again all that a seat, or a spectator (None), cannot see.

    It does not use `imagine`, so that each checks the other.
    """
    rivals = [hand for seat, hand in enumerate(state.hands) if seat != watcher]
    cards = [card for hand in rivals for card in hand]
    rng.shuffle(cards)
    for hand in rivals:
        hand[:] = sorted(cards.pop() for _ in hand)
    shown, face_down = state.prizes[: state.round + 1], state.prizes[state.round + 1 :]
    state.prizes = shown + rng.sample(face_down, len(face_down))
