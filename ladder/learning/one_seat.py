"""The Gymnasium environment."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium
import msgspec
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from engines import Game, IllegalMove, SetupError
from engines.chance import Chance
from engines.encoding import Observation
from engines.house import house_bot
from engines.match import Match, Plan
from engines.messages import Choice, Clock, Decide, Limits
from engines.records import Move
from engines.replay import SeatInfo
from ladder.learning.episodes import ILLEGAL_REWARD, NO_CHOICES, NO_GAME, Episodes
from ladder.sdk.session import Choose, Session
from ladder.sdk.training import reward

Opponent = str | Choose
Info = dict[str, Any]


class OneSeat(gymnasium.Env[Observation, np.int64]):
    """Your seat is drawn for each game, and the opponents follow it in their order."""

    def __init__(
        self, game: Game, opponents: Sequence[Opponent], options: Mapping[str, Any]
    ) -> None:
        self._players = len(opponents) + 1
        self._episodes = Episodes(game, self._players, options)
        for opponent in opponents:
            if not callable(opponent):
                house_bot(game, opponent)
        self.game, self.encoding, self._opponents = game, self._episodes.encoding, opponents
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()
        self.seat = 0
        self._choices = NO_CHOICES

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """`options={"seat": 0}` fixes your seat for this game."""
        super().reset(seed=seed)
        players = self._players
        seat = (options or {}).get("seat", self.np_random.integers(players))
        if seat not in range(players):
            raise SetupError(f"The seat must be from 0 to {players - 1}, not {seat!r}.")
        self.seat, deal = int(seat), self._episodes.next_deal(seed)
        seats = [SeatInfo("learning", None, "local")] * players
        terms = self._episodes.options, deal, Clock(), Limits(), seats, self.game.rules_version
        self._match = Match(Plan("learning", self.game.id, *terms), lambda line: None)
        rivals = [(self.seat + step) % players for step in range(1, players)]
        self._rivals = dict(zip(rivals, map(self._seated, self._opponents, rivals), strict=True))
        return self._await_turn(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._choices is NO_CHOICES:
            raise ResetNeeded(NO_GAME)
        match = self._match
        if (move := self._episodes.chosen(self._choices, action)) is None:
            self._choices = NO_CHOICES
            observation = self._episodes.observe(match.state.view(self.seat))
            return observation, ILLEGAL_REWARD, True, False, self._info(illegal_action=int(action))
        match.play(self.seat, move, 0, 0)
        observation = self._await_turn()
        if self._choices is not NO_CHOICES:
            return observation, 0.0, False, False, self._info()
        outcome = match.outcome()
        info = self._info(outcome=msgspec.to_builtins(outcome))
        return observation, reward(outcome, self.seat), True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Where sb3-contrib looks for the legal actions."""
        return self._episodes.mask(self._choices).view(np.bool_)

    def _info(self, **more: Any) -> Info:
        return {"seat": self.seat, "action_mask": self._episodes.mask(self._choices), **more}

    def _await_turn(self) -> Observation:
        match = self._match
        while (seat := match.to_act) is not None and seat != self.seat:
            # No clock runs, so that a seed always gives the same game.
            message = match.decide_message(seat, match.plan.clock.bank_ms)
            match.play(seat, self._rivals[seat](message), 0, 0)
        view = match.state.view(self.seat)
        self._choices = NO_CHOICES if seat is None else self._episodes.choices(match.state, view)
        return self._episodes.observe(view)

    def _seated(self, opponent: Opponent, seat: int) -> Callable[[Decide], Move]:
        if isinstance(opponent, str):
            bot = house_bot(self.game, opponent)
            chance = Chance(self._match.plan.seed, f"house bot in seat {seat}")
            return lambda message: bot(self.game, message, chance)
        session = Session(opponent)
        session.start(self._match.start_message(seat))

        def decide(message: Decide) -> Move:
            answer = session.receive(msgspec.json.encode(message))
            if session.mistake:
                raise IllegalMove(f"The opponent in seat {seat}: {session.mistake}")
            assert isinstance(answer, Choice)
            return message.moves[answer.index]

        return decide
