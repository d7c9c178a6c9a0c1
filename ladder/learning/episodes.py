"""What the two environments share: their spaces, their deals, and what an action stands for."""

import operator
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from engines import Game, State
from engines.chance import nth_seed
from engines.encoding import Observer
from engines.records import Move

# A masked action loses the game, as an illegal move does on a ladder.
ILLEGAL_REWARD = -1.0
NO_GAME = "No game is under way. Call reset()."
_INT8 = np.dtype(np.int8)

# The ids of the legal moves, and those moves.
Choices = tuple[Sequence[int], Sequence[Move]]
NO_CHOICES: Choices = (), ()


class Episodes:
    def __init__(self, game: Game, players: int, options: Mapping[str, Any]) -> None:
        game.check_players(players)
        self.encoding = game.encoding
        self.observe = Observer(self.encoding).observe
        self.options = msgspec.to_builtins(game.parse_options(options))
        self._seed, self._dealt = secrets.token_hex(8), 0

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, self.encoding.high.copy(), dtype=np.float32)

    def action_space(self) -> spaces.Discrete:
        return spaces.Discrete(self.encoding.action_count)

    def next_deal(self, seed: int | None) -> str:
        """A seed begins the same series of deals as it does in `ladder play`."""
        if seed is not None:
            self._seed, self._dealt = str(seed), 0
        self._dealt += 1
        return nth_seed(self._seed, self._dealt - 1)

    def choices(self, state: State, view: Any) -> Choices:
        """The view is that of the seat to act."""
        moves = state.legal_moves()
        return self.encoding.action_ids(view, moves), moves

    def mask(self, choices: Choices) -> NDArray[np.int8]:
        """Of the type that Gymnasium's `sample` demands."""
        flags = bytearray(self.encoding.action_count)
        for action in choices[0]:
            flags[action] = 1
        return np.frombuffer(flags, _INT8)

    def chosen(self, choices: Choices, action: Any) -> Move | None:
        """None for an action that is masked."""
        ids, moves = choices
        if (number := operator.index(action)) in ids:
            return moves[ids.index(number)]
        count = self.encoding.action_count
        if not 0 <= number < count:
            raise ValueError(f"Actions run from 0 to {count - 1}, not {number}.")
        return None
