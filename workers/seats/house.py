"""A house bot's seat: a function call in the referee's own process."""

import secrets
from time import thread_time

from engines import get_game
from engines.chance import Chance
from engines.house import HOUSE_BOTS, house_bot
from engines.messages import Decide, Start
from engines.registry import describe
from workers.seats.base import Answer, GameFault, PlatformFault, Seat


class HouseSeat(Seat):
    """`luck` seeds the bot's own draws. Left out, it is secret, so no rival can predict them."""

    def __init__(self, name: str, luck: str | None = None) -> None:
        if name not in HOUSE_BOTS:
            raise PlatformFault(f"There is no house bot {name!r}.")
        self._name = name
        self.cpu_seconds: float = 0.0
        self._luck = secrets.token_hex(16) if luck is None else luck

    def start(self, message: Start, seconds: float) -> None:
        self._game = get_game(message.game, message.rules_version)
        self._choose = house_bot(self._game, self._name)
        self._chance = Chance(self._luck, f"house bot in seat {message.seat}")

    def decide(self, message: Decide, seconds: float) -> Answer:
        began = thread_time()
        try:
            index = message.moves.index(self._choose(self._game, message, self._chance))
        except Exception as error:
            raise GameFault(f"The house bot {self._name} failed: {describe(error)}") from error
        spent = thread_time() - began
        self.cpu_seconds += spent
        # A slow machine is our fault, so a house bot is never charged more than it has.
        return Answer(index, min(spent, seconds))
