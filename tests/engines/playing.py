"""Ways to play and to rig games, for every engine's tests."""

from engines.chance import Chance
from engines.playing import decisions, option_sets, play_out

__all__ = ["Rigged", "decisions", "option_sets", "play_out"]


class Rigged(Chance):
    """Gives the listed draws first (each counted from 0), and ordinary ones after them."""

    def __init__(self, *draws):
        super().__init__("rigged", "test")
        self.draws = list(draws)

    def below(self, bound):
        if not self.draws:
            return super().below(bound)
        assert self.draws[0] < bound, f"cannot rig {self.draws[0]} into a draw below {bound}"
        return self.draws.pop(0)

    def clone(self):
        twin = Rigged(*self.draws)
        twin._drawn = self._drawn
        return twin
