"""Deals again what a watcher cannot see, so that the conformance suite can look for leaks."""

import random

from engines.chance import Chance
from engines.manila.position import Position


def scramble(state: Position, watcher: int | None, rng: random.Random) -> None:
    """Seats have no secrets, so the same things are hidden from every watcher."""
    state.hidden_typhoons = tuple(rng.sample(state.hidden_typhoons, len(state.hidden_typhoons)))
    state.tower_chance = Chance(str(rng.random()), "tower")
