"""The PettingZoo environment."""

from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from engines import Game, State
from ladder.learning.episodes import ILLEGAL_REWARD, NO_CHOICES, NO_GAME, Episodes
from ladder.sdk.training import reward


class AllSeats(AECEnv):
    """The agent `player_N` has seat N. One agent may act many times in a row."""

    def __init__(self, game: Game, players: int, options: Mapping[str, Any]) -> None:
        super().__init__()
        self._episodes = episodes = Episodes(game, players, options)
        self.game, self.encoding = game, episodes.encoding
        name = f"{game.id.replace('-', '_')}_v{self.encoding.version}"
        self.metadata = {"name": name, "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self._seats = {f"player_{seat}": seat for seat in range(players)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: episodes.action_space() for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (self.encoding.action_count,), np.int8),
            )
            for agent in self._seats
        }
        self.agent_selection = self.possible_agents[0]
        self.game_state: State
        self._choices = NO_CHOICES

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        deal = self._episodes.next_deal(seed)
        self.game_state = self.game.start(len(self.agents), deal, self._episodes.options)
        self._move_on()

    def observe(self, agent: str) -> dict[str, Any]:
        if self._choices is not NO_CHOICES and agent == self.agent_selection:
            view, choices = self._view, self._choices
        elif not hasattr(self, "game_state"):
            raise ResetNeeded(NO_GAME)
        else:
            view, choices = self.game_state.view(self._seats[agent]), NO_CHOICES
        mask = self._episodes.mask(choices)
        return {"observation": self._episodes.observe(view), "action_mask": mask}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded(NO_GAME)
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
        elif (move := self._episodes.chosen(self._choices, action)) is None:
            self.rewards[agent] = ILLEGAL_REWARD
            self.infos[agent] = {"illegal_action": int(action)}
            self._end()
        else:
            self.game_state.apply(move)
            self._move_on()

    def _move_on(self) -> None:
        state = self.game_state
        if state.to_act is not None:
            self.agent_selection = self.possible_agents[state.to_act]
            self._view = state.view(state.to_act)
            self._choices = self._episodes.choices(state, self._view)
            return
        outcome = state.outcome()
        for agent, seat in self._seats.items():
            self.rewards[agent] = reward(outcome, seat)
            self.infos[agent] = {"outcome": msgspec.to_builtins(outcome)}
        self._end()

    def _end(self) -> None:
        self._choices = NO_CHOICES
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
