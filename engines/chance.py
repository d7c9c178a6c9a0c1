"""Seeded chance: cheap to clone, the same on every Python, and unpredictable without the seed."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b, sha256
from typing import TypeVar

T = TypeVar("T")
# Copying it is quicker than making one.
_BLANK_HASHER = blake2b(digest_size=8)


def seed_hash(seed: str) -> str:
    """The commitment that goes out at the start of a match, long before the seed does."""
    return sha256(seed.encode()).hexdigest()


def nth_seed(seed: str, number: int) -> str:
    """The seed of a series' deal, from 0. Given as a series' seed, it deals that one first."""
    return f"{seed}/{number}" if number else seed


class Chance:
    """A stream of draws, each the hash of the seed, the stream's purpose and a counter."""

    __slots__ = ("_drawn", "_key")

    def __init__(self, seed: str, purpose: str) -> None:
        self._key = blake2b(f"{purpose}\0{seed}".encode(), digest_size=32).digest()
        self._drawn = 0

    def below(self, bound: int) -> int:
        """A whole number from 0 up to, but not including, `bound`. Every other draw uses it."""
        self._drawn += 1
        if bound == 1:
            return 0
        hasher = _BLANK_HASHER.copy()
        hasher.update(self._key + self._drawn.to_bytes(8))
        # 64 bits leave a bias far too small to find at the bounds that games use.
        return int.from_bytes(hasher.digest()) % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for last in range(len(result) - 1, 0, -1):
            pick = self.below(last + 1)
            result[last], result[pick] = result[pick], result[last]
        return result

    def clone(self) -> "Chance":
        twin = Chance.__new__(Chance)
        twin._key = self._key
        twin._drawn = self._drawn
        return twin
