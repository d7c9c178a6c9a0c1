"""Finds matches a page at a time, at a cost that does not grow with the matches played.

One filter is answered by an index. The others are applied to a bounded run of that index, so a
combination that few matches fit gives a short page and a place from which to look further.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from operator import or_
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextChoices
from django.db.models.lookups import IsNull

from ladder.bots.models import Bot, BotVersion
from ladder.matches.models import Match, MatchQuerySet, Seat

LOOK_BACK = 2000
# More than one bot has seats at one match, so that a run always gets past its first match.
SHORTEST_RUN = 20


class Result(TextChoices):
    WON = "won"
    LOST = "lost"
    TIED = "tied"
    FORFEITED = "forfeited"


OTHER_SEATS = Seat.objects.filter(match=OuterRef("match")).exclude(number=OuterRef("number"))
FORFEITED = ~Q(fault="")
FIRST = Q(place=1, fault="")
ANOTHER_IS_FIRST = Q(Exists(OTHER_SEATS.filter(place=1)))
RESULTS: dict[str, Q] = {
    Result.WON: FIRST & ~ANOTHER_IS_FIRST,
    Result.TIED: FIRST & ANOTHER_IS_FIRST,
    # Where every seat forfeits, all are placed first.
    Result.LOST: Q(place__gt=1) | FORFEITED,
    Result.FORFEITED: FORFEITED,
}


def _is_among(matches: MatchQuerySet, key: str) -> Q:
    # Given EXISTS, PostgreSQL may gather every match that fits before it reads the first row.
    return Q(IsNull(Subquery(matches.filter(pk=OuterRef(key)).values("pk")[:1]), False))


@dataclass(frozen=True)
class MatchPage:
    matches: list[Match]
    # The `past` of the next page, if there may be one.
    further: int | None


@dataclass(frozen=True)
class Search:
    # The values that each of these columns of a match may have.
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    # All of them are seated.
    bots: Sequence[Bot] = ()
    # The rest is about one seat of the first bot. Of several values, any will do.
    opponents: Sequence[Bot] = ()
    versions: Sequence[BotVersion] = ()
    results: Sequence[str] = ()
    forfeited: bool | None = None

    def narrow(self, matches: MatchQuerySet) -> MatchQuerySet:
        """By all but the first bot's seat."""
        for bot in self.bots[1:]:
            matches = matches.filter(Exists(Seat.objects.filter(match=OuterRef("pk"), bot=bot)))
        return matches.filter(**{f"{name}__in": values for name, values in self.columns.items()})

    def page(
        self, among: MatchQuerySet, size: int, past: int | None = None, backwards: bool = False
    ) -> MatchPage:
        """The matches older than `past`, or `backwards` the newer ones. Newest first either way."""
        # Most filters fit many matches, so a short run is tried first.
        short = 4 * size
        ids, past = self._look(among, short, past, backwards)
        if len(ids) <= size and past is not None and short < LOOK_BACK:
            more, past = self._look(among, LOOK_BACK - short, past, backwards)
            ids += more
        matches = list(among.filter(pk__in=ids[:size]).order_by("-pk"))
        return MatchPage(matches, ids[size - 1] if len(ids) > size else past)

    def _look(
        self, among: MatchQuerySet, length: int, past: int | None, backwards: bool
    ) -> tuple[list[int], int | None]:
        """The ids that fit among the next `length`, and the last looked at if there are more."""
        # A run holds only what the reader may see, or an empty page would tell of the rest.
        key, runs = ("match_id", [self._seats(among)]) if self.bots else ("id", self._runs(among))
        fits = self.seat_fits() & _is_among(self.narrow(Match.objects.all()), key)
        step, beyond, order = (1, "gt", key) if backwards else (-1, "lt", f"-{key}")
        share = max(length // len(runs), SHORTEST_RUN)
        found, cuts = set(), []
        for run in runs:
            rest = run if past is None else run.filter(**{f"{key}__{beyond}": past})
            rows = list(rest.order_by(order).annotate(fits=fits).values_list(key, "fits")[:share])
            found |= {pk for pk, fit in rows if fit}
            if len(rows) == share:
                cuts.append(rows[-1][0])
        ids = sorted(found, reverse=not backwards)
        if not cuts:
            return ids, None
        # A run may end between two seats of a match, so its last match is left for next time.
        cut = min(cuts) if backwards else max(cuts)
        return [pk for pk in ids if step * pk < step * cut], cut - step

    def _seats(self, among: MatchQuerySet) -> QuerySet[Any]:
        seats = Seat.objects.filter(_is_among(among, "match_id"), bot=self.bots[0])
        only_forfeits = self.forfeited or set(self.results) == {Result.FORFEITED}
        return seats.filter(FORFEITED) if only_forfeits else seats

    def seat_fits(self) -> Q:
        fits = Q()
        if self.forfeited is not None:
            fits &= FORFEITED if self.forfeited else ~FORFEITED
        if self.versions:
            fits &= Q(version__in=self.versions)
        if self.results:
            fits &= reduce(or_, (RESULTS[result] for result in self.results))
        if self.opponents:
            fits &= Q(Exists(OTHER_SEATS.filter(bot__in=self.opponents)))
        return fits

    def _runs(self, among: MatchQuerySet) -> list[QuerySet[Any]]:
        """One for each value, as an index is in order of age only within a value."""
        names = self._indexed()
        return [
            among.prefetch_related(None).filter(**dict(zip(names, values, strict=True)))
            for values in product(*(self.columns[name] for name in names))
        ]

    def _indexed(self) -> list[str]:
        """The columns of the index that leaves the fewest matches."""
        given = self.columns
        if "status" in given and Match.Status.FINISHED not in given["status"]:
            return ["status"]
        if "contest" in given:
            return [name for name in ("contest", "season") if name in given]
        if "competition" in given:
            return ["competition"]
        if "purpose" in given and Match.Purpose.LADDER not in given["purpose"]:
            return ["purpose"]
        return [name for name in ("game", "purpose", "status") if name in given][:1]
