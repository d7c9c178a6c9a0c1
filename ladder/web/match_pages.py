"""Lists of matches, newest first, at a cost that does not grow with the matches played.

One filter is answered by an index. The others are applied to a bounded run of that index, so a
combination that few matches fit gives a short page and a link to look further back.
"""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.matches.models import Match, Seat

LOOK_BACK = 2000
# A bot may sit at one match several times, and so have several rows in its index.
ROWS_PER_MATCH = 5


@dataclass(frozen=True)
class MatchPage:
    matches: list[Match]
    # The `before` of the next page, if there may be one.
    older: int | None


def match_page(
    user: Actor,
    size: int,
    *,
    before: int | None = None,
    bot: Bot | None = None,
    forfeited: bool = False,
    **wanted: Any,
) -> MatchPage:
    """`wanted` has values of a match's columns. `forfeited` is about `bot`."""
    index: QuerySet[Any]
    if bot:
        index, key = Seat.objects.filter(bot=bot), "match_id"
        if forfeited:
            index = index.exclude(fault="")
        columns = {f"match__{name}": value for name, value in wanted.items()}
    else:
        indexed = _indexed(wanted)
        index, key = Match.objects.filter(**indexed), "id"
        columns = {name: value for name, value in wanted.items() if name not in indexed}
    if before:
        index = index.filter(**{f"{key}__lt": before})
    run = index.order_by(f"-{key}").values(key, *columns)
    enough = ROWS_PER_MATCH * size + 1
    # Most filters fit most matches, so a short run is tried first.
    for limit in (min(2 * size, LOOK_BACK), LOOK_BACK) if columns else (enough,):
        rows = list(run[:limit])
        ids = list(dict.fromkeys(row[key] for row in rows if columns.items() <= row.items()))
        if len(ids) > size or len(rows) < limit:
            break
    matches = list(
        Match.objects.visible_to(user).filter(pk__in=ids[:size]).with_seats().order_by("-pk")
    )
    if len(ids) > size:
        return MatchPage(matches, ids[size - 1])
    return MatchPage(matches, rows[-1][key] if len(rows) == limit else None)


def _indexed(wanted: dict[str, Any]) -> dict[str, Any]:
    """The part of the filter that an index answers and that leaves the fewest matches."""
    status, purpose = wanted.get("status"), wanted.get("purpose")
    if status and status != Match.Status.FINISHED:
        return {"status": status}
    if "contest" in wanted:
        return {name: wanted[name] for name in ("contest", "season") if name in wanted}
    if purpose in (Match.Purpose.CHALLENGE, Match.Purpose.VALIDATION):
        return {"purpose": purpose}
    return {"status": status} if status else {}
