"""Asking for a match, holding it back, calling it off and taking up its result.

Only these change a match for whoever asked for it. `attempts` has what the workers do with it.
"""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots import house_versions
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import log
from ladder.competitions.models import Competition, Team
from ladder.matches import askers
from ladder.matches.contests import Contested
from ladder.matches.models import Attempt, Match, MatchQuerySet, Seat
from ladder.terms import TERMS
from workers.tickets import Queue


def new_seed() -> str:
    return secrets.token_hex(32)


class Draft(NamedTuple):
    """A match that is not saved yet."""

    match: Match
    seats: list[Seat]


@transaction.atomic
def create_match(
    terms: Contested | Match, versions: Sequence[BotVersion], purpose: str, **particulars: Any
) -> Match:
    """Queue one match, as `draft` describes it, with the house's versions for its rules."""
    versions = house_versions.under(terms.game, terms.rules_version, versions)
    (match,) = queue([draft(terms, versions, purpose, **particulars)])
    return match


def queue(drafts: Sequence[Draft]) -> list[Match]:
    """In this order, and in the caller's transaction."""
    queued = Match.objects.bulk_create(each.match for each in drafts)
    Seat.objects.bulk_create(seat for each in drafts for seat in each.seats)
    return queued


def draft(
    terms: Contested | Match,
    versions: Sequence[BotVersion],
    purpose: str,
    *,
    season: int | None = None,
    seed: str | None = None,
    withheld: bool = False,
    paused: bool = False,
    challenger: User | None = None,
    private_to: Team | None = None,
    unreleased: bool = False,
    asker: int | None = None,
) -> Draft:
    """A match on the terms of a contest or of `default_terms`, in seat order."""
    kinds = {version.bot.kind for version in versions}
    only_waits = Bot.Kind.REMOTE in kinds and Bot.Kind.HOSTED not in kinds
    match = Match(
        **{name: getattr(terms, name) for name in TERMS},
        purpose=purpose,
        contest_id=terms.contest_id,
        competition_id=terms.competition_id,
        private_to=private_to,
        unreleased=unreleased,
        season=season,
        challenger=challenger,
        asker=asker,
        turn=0 if asker is None else askers.next_turn(asker, purpose),
        seed=seed or new_seed(),
        withheld=withheld,
        paused=paused,
        data=terms.data if Bot.Kind.HOSTED in kinds else "",
        queue=Queue.REMOTE if only_waits else Queue.CORE,
    )
    seats = [
        Seat(
            match=match,
            number=number,
            bot_id=version.bot_id,
            version_id=version.pk,
            untold=version.bot.kind == Bot.Kind.REMOTE,
        )
        for number, version in enumerate(versions)
    ]
    return Draft(match, seats)


def default_terms(
    game: str,
    options: dict[str, Any] | None = None,
    competition: Competition | None = None,
    rules_version: int | None = None,
) -> Match:
    terms = Match(game=game, options=options or {})
    if competition and competition.game == game:
        terms = Match(competition=competition, **competition.usual_terms)
        terms.options = competition.options | (options or {})
    terms.rules_version = rules_version or terms.rules_version
    terms.clean()
    return terms


def take_up(among: MatchQuerySet, most: int | None = None) -> list[Match]:
    """Those that have ended and were not handed over yet, in the order of their ending.

    The caller acts on them in the same transaction, so each result counts exactly once.
    """
    ended = among.to_take_up().order_by("finished_at", "pk").select_for_update(no_key=True)
    batch = list(ended[:most])
    Match.objects.filter(pk__in=[match.pk for match in batch]).update(applied=True)
    return batch


@transaction.atomic
def cancel(user: Actor, match: Match) -> None:
    access.require(user, Act.CANCEL_MATCH, match)
    who = "Its maker" if user == match.challenger else "An organiser"
    if not call_off(Match.objects.filter(pk=match.pk), f"{who} cancelled it."):
        raise Conflict(f"Match {match.pk} is already over.")
    log.note(user, match, f"Cancelled {match}.")
    match.refresh_from_db()


@transaction.atomic
def call_off(among: MatchQuerySet, reason: str) -> int:
    """Cancel those that have no result, and count them. Workers stop at their next heartbeat."""
    unfinished = among.open().order_by("pk").select_for_update(no_key=True, of=["self"])
    ids = list(unfinished.values_list("pk", flat=True))
    Attempt.objects.filter(match__in=ids, status=Attempt.Status.RUNNING).update(
        status=Attempt.Status.ABORTED, excused=True, detail=reason, live=None
    )
    return Match.objects.filter(pk__in=ids).update(
        status=Match.Status.CANCELLED, reason=reason, finished_at=timezone.now(), paused=False
    )


def discard(among: MatchQuerySet, reason: str) -> None:
    """Whoever asked for these wants no result of them any more."""
    call_off(among, reason)
    among.filter(applied=False).update(applied=True)


def detach(among: MatchQuerySet) -> None:
    """Their contest is going."""
    among.update(contest=None)


def annul(among: MatchQuerySet, how: Match.Annulment) -> None:
    among.update(annulled=how)


def reinstate(among: MatchQuerySet) -> None:
    among.update(annulled="")


def pause(among: MatchQuerySet) -> None:
    """Those being played run to their end."""
    among.open().update(paused=True, released_at=None)


def resume(among: MatchQuerySet) -> None:
    # Remote bots get their full time to show up again.
    among.filter(paused=True).update(paused=False, queued_at=timezone.now())


def publish(among: MatchQuerySet) -> None:
    """No other match will be played on their deals."""
    among.filter(withheld=True).update(withheld=False)


def set_released(among: MatchQuerySet, released: bool) -> None:
    """Whether their teams know of them."""
    among.filter(unreleased=released).update(unreleased=not released)


def open_matches_by_bot(bot_ids: Iterable[int] | None = None) -> Counter[int]:
    """How many queued or running matches each bot sits in, whoever asked for them."""
    seats = Seat.objects.filter(match__in=Match.objects.open())
    if bot_ids is not None:
        seats = seats.filter(bot__in=bot_ids)
    return Counter(seats.order_by().values_list("bot_id", flat=True))
