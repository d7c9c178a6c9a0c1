"""The four tournament formats behind one interface."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from ladder.pairing import knockout, standings, swiss
from ladder.pairing.designs import has_design
from ladder.pairing.round_robin import fewest_rounds, round_robin
from ladder.pairing.rounds import History, PlayedRound, Result, Round, table_sizes

ROUND_ROBIN, SWISS, KNOCKOUT, DOUBLE_ELIMINATION = (
    "round-robin",
    "swiss",
    "knockout",
    "double-elimination",
)
# A schedule found by search is about this much longer than a perfect one would be.
SEARCH_OVERHEAD = 1.25


@dataclass(frozen=True)
class Rules:
    format: str
    size: int
    smallest: int = 2
    rounds: int | None = None
    advance: int | None = None


def next_rounds(
    rules: Rules, entrants: int, history: History, withdrawn: frozenset[int] = frozenset()
) -> list[Round]:
    """What can be paired once `history` is complete; nothing when the tournament is over.

    A round robin is paired whole. Only a Swiss leaves out the withdrawn: in the other formats
    they keep their place in the draw, so that nobody else's path changes.
    """
    if rules.format == ROUND_ROBIN:
        return [] if history else round_robin(entrants, rules.size, rules.smallest, rules.rounds)
    if rules.format == SWISS:
        earned = standings.swiss_points(entrants, history)
        points = {entrant: earned[entrant] for entrant in earned if entrant not in withdrawn}
        if len(history) >= _swiss_rounds(rules, entrants) or len(points) < rules.smallest:
            return []
        return [swiss.swiss_round(points, history, rules.size, rules.smallest)]
    if rules.format == KNOCKOUT:
        paired = knockout.knockout_round(
            entrants, history, rules.size, rules.smallest, rules.advance
        )
    else:
        paired = knockout.double_elimination_round(entrants, history)
    return [paired] if paired else []


def rank(
    rules: Rules, entrants: int, history: History, demoted: standings.Demotions | None = None
) -> list[standings.Merit]:
    if rules.format == ROUND_ROBIN:
        return standings.round_robin_standings(entrants, history, demoted)
    if rules.format == SWISS:
        return standings.swiss_standings(entrants, history, demoted)
    lives = 2 if rules.format == DOUBLE_ELIMINATION else 1
    return standings.knockout_standings(entrants, history, lives, demoted)


def expected_matches(rules: Rules, entrants: int, deals: int = 1) -> list[int]:
    """The matches of each round, without tie-breaks, replays or a repeated final."""
    if entrants < rules.smallest:
        return []
    sizes = table_sizes(entrants, rules.size, rules.smallest)
    if rules.format == SWISS:
        return [sum(sizes) * deals] * _swiss_rounds(rules, entrants)
    if rules.format == ROUND_ROBIN:
        rounds = fewest_rounds(entrants, rules.size, rules.smallest)
        if len(sizes) > 1 and sizes[0] > 2 and not has_design(entrants, sizes[0]):
            rounds = ceil(rounds * SEARCH_OVERHEAD)
        return [sum(sizes) * deals] * (rules.rounds or rounds)
    history: list[PlayedRound] = []
    while paired := next_rounds(rules, entrants, history):
        # The first seat always wins: the shape of a bracket does not depend on who does.
        results = tuple(
            Result(table.seats, (Fraction(0),) * len(table.seats), table.advance)
            for table in paired[0].tables
        )
        history.append(PlayedRound(results, paired[0].byes))
    return [deals * sum(len(result.order) for result in played.results) for played in history]


def _swiss_rounds(rules: Rules, entrants: int) -> int:
    return rules.rounds or swiss.default_rounds(entrants, rules.size)
