"""Points for a match and for a table's set, on one scale for every table size.

Points are exact fractions, so that a tie is never made or broken by rounding.
"""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

Places = Mapping[int, int]  # Entrant to place in one match: 1 is best, and ties share.
SetPoints = Mapping[int, Fraction]


def match_points(places: Places) -> dict[int, Fraction]:
    """The share of its opponents that each entrant beat, a tie counting half.

    First place earns 1, last place 0 and the average seat 1/2, whatever the size of the table.
    """
    halves = {
        entrant: sum((place < other) + (place <= other) for other in places.values()) - 1
        for entrant, place in places.items()
    }
    return {entrant: Fraction(won, 2 * (len(places) - 1)) for entrant, won in halves.items()}


def set_points(matches: Sequence[Places]) -> dict[int, Fraction]:
    """The average over a set, so that a table is worth the same however many matches it plays."""
    earned = [match_points(places) for places in matches]
    return {
        entrant: sum((points[entrant] for points in earned), Fraction(0)) / len(earned)
        for entrant in matches[0]
    }


def rotations(seats: Sequence[int]) -> list[tuple[int, ...]]:
    """One seating per match of a deal, so that everyone plays it from every seat."""
    return [(*seats[start:], *seats[:start]) for start in range(len(seats))]


def finishing_order(sets: Sequence[SetPoints], last: Collection[int] = ()) -> list[int]:
    """Best first by the first set; later sets only split its ties, and seeding splits the rest.

    Those in `last` come after all others, whatever they earned.
    """
    return sorted(sets[0], key=lambda one: (one in last, [-points[one] for points in sets], one))


def tied_at_the_cut(sets: Sequence[SetPoints], advance: int, last: Collection[int] = ()) -> bool:
    """Whether only seeding separates the last to go through from the first to go out."""
    if not advance:
        return False
    last_in, first_out = finishing_order(sets, last)[advance - 1 : advance + 1]
    return first_out not in last and all(points[last_in] == points[first_out] for points in sets)
