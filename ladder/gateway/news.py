"""What a connected bot has yet to be told. Each query serves all of a gateway's bots."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import Exists, OuterRef

from ladder.bots.models import Bot
from ladder.ladders.models import Entry
from ladder.matches.models import ENDED, Match, Seat
from protos.tabletop.v1.bot_pb2 import Notice

PLAYING = "playing"
# Of the matches that a bot missed, in one review. The rest follow in the next.
MATCHES_AT_ONCE = 500
MOST_FOR_A_BOT = 10


def standings(bot_ids: Collection[int]) -> dict[int, Notice]:
    """Whether any ladder will pair each bot."""
    entries = Entry.objects.filter(
        bot=OuterRef("pk"), status=Entry.Status.ACTIVE, season__closed_at=None
    )
    bots = Bot.objects.filter(pk__in=bot_ids).annotate(entered=Exists(entries))
    rows = bots.values_list("pk", "name", "benched", "entered")
    return {pk: _standing(name, benched, entered) for pk, name, benched, entered in rows}


def _standing(name: str, benched: str, entered: bool) -> Notice:
    if benched:
        return Notice(kind="benched", text=f"{name} is benched: {benched} See its page.")
    if not entered:
        text = f"{name} is on no ladder, so it plays only challenges and tournaments."
        return Notice(kind="no-ladder", text=f"{text} `ladder enter` puts it on one.")
    return Notice(kind=PLAYING, text=f"{name} is on a ladder, and can be paired.")


def take_results(seen_to_end: Mapping[int, Collection[str]]) -> dict[int, list[Notice]]:
    """Each is given once. The argument has, by bot, the attempts whose `End` it was sent."""
    untold = Seat.objects.filter(untold=True, bot__in=seen_to_end, match__status__in=ENDED)
    seats = list(
        untold.select_related("match", "log").defer("log__text").order_by("-pk")[:MATCHES_AT_ONCE]
    )
    Seat.objects.filter(pk__in=[seat.pk for seat in seats]).update(untold=False)
    news = defaultdict(list)
    for seat in seats:
        # An attempt's name is its match's id, a hyphen and a count.
        saw_end = any(name.startswith(f"{seat.match_id}-") for name in seen_to_end[seat.bot_id])
        if seat.fault or (seat.match.started_at and not saw_end):
            news[seat.bot_id].append(_result(seat))
    return {bot_id: _latest(notices) for bot_id, notices in news.items()}


def _result(seat: Seat) -> Notice:
    match = seat.match
    if seat.fault:
        # Logs are not kept for ever.
        reason = seat.log.reason if hasattr(seat, "log") else ""
        text = f"It forfeited {match}: {seat.fault}. {reason}".strip()
    elif match.status == Match.Status.FINISHED:
        text = (
            f"Match {match.pk} has ended: place {seat.place}, score {seat.score} ({match.reason})."
        )
    else:
        text = f"Match {match.pk} has ended with no result. {match.reason}"
    return Notice(kind="forfeited" if seat.fault else "ended", text=text, match_id=match.pk)


def _latest(newest_first: list[Notice]) -> list[Notice]:
    """Oldest first, and no more than a bot can be expected to read."""
    kept = newest_first[:MOST_FOR_A_BOT]
    if earlier := len(newest_first) - len(kept):
        text = f"{earlier} earlier matches ended too. `ladder matches` lists them."
        kept.append(Notice(kind="ended", text=text))
    return kept[::-1]
