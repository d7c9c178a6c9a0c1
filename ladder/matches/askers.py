"""Shares the slots among the users and teams who ask for matches themselves.

Each has three lines: of validations, of challenges and practice, and of comparisons. A match that
has begun is never pushed aside, so slots are kept free beforehand, however idle the site is.
"""

from collections import Counter
from collections.abc import Iterable

from django.db.models import Min, Q

from ladder.matches.models import Match

VALIDATIONS = (Match.Purpose.VALIDATION,)
TRIALS = (Match.Purpose.CHALLENGE, Match.Purpose.PRACTICE)
COMPARISONS = (Match.Purpose.COMPARISON,)

Line = tuple[str, ...]


def _line(purpose: str) -> Line:
    return next((line for line in (VALIDATIONS, COMPARISONS) if purpose in line), TRIALS)


def next_turn(asker: int, purpose: str) -> int:
    """Matches go in the order of their turns: a newcomer's first before another's second."""
    line = Q(purpose__in=_line(purpose))
    asked = Match.objects.open().filter(line, asker__isnull=False)
    head = asked.aggregate(turn=Min("turn"), oldest=Min("pk"))
    if head["oldest"] is None:
        return 0
    # Those that are over count too, or one who asks for a match at a time would always be new.
    since = Match.objects.filter(line, asker=asker, pk__gte=head["oldest"])
    last = since.order_by("-pk").values_list("turn", flat=True).first()
    return head["turn"] if last is None else max(head["turn"], last + 1)


class Allowance:
    """Of one crew's slots, given the matches that it plays or has been sent."""

    def __init__(self, slots: int, under_way: Iterable[Match]) -> None:
        self._for_each = max(1, slots // 2)
        # The last slot is for validations and for contests.
        self._for_trials = max(1, slots - 1)
        self._held: Counter[tuple[Line, int | None]] = Counter()
        self._in_line: Counter[Line] = Counter()
        for match in under_way:
            self.take(match)

    def take(self, match: Match) -> None:
        if match.asker is not None:
            self._held[_line(match.purpose), match.asker] += 1
            self._in_line[_line(match.purpose)] += 1

    def why_not(self, match: Match) -> str:
        """Empty if it may be sent now."""
        if match.asker is None:
            return ""
        line = _line(match.purpose)
        trials, comparing = self._in_line[TRIALS], self._in_line[COMPARISONS]
        if self._held[line, match.asker] >= self._for_each:
            return "Whoever asked for it has as many under way as one owner may."
        if line == TRIALS and trials >= self._for_trials:
            return "Challenges and practice have all the workers that they may take."
        # They give way to trials, and all of them together have what one owner may.
        if line == COMPARISONS and (
            comparing >= self._for_each or trials + comparing >= self._for_trials
        ):
            return "Comparisons have all the workers that they may take."
        return ""
