"""The latest matches of a bot or a contest, for the pages that show a few."""

from typing import Any

from ladder.access import Actor
from ladder.bots.models import Bot
from ladder.matches.models import Match
from ladder.matches.search import MatchPage, Search


def match_page(
    user: Actor, size: int, *, bot: Bot | None = None, forfeited: bool = False, **wanted: Any
) -> MatchPage:
    """`wanted` has values of a match's columns. `forfeited` is about `bot`."""
    columns = {name: [value] for name, value in wanted.items()}
    search = Search(columns, [bot] if bot else [], forfeited=forfeited or None)
    return search.page(Match.objects.visible_to(user).with_seats(), size)
