"""What is shown of a match besides its result, for the API and the site alike."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models.fields.files import FieldFile
from django.http import Http404

from ladder import access
from ladder.access import Act, Actor
from ladder.competitions.models import Competition
from ladder.matches import points, replays
from ladder.matches.models import Attempt, Match, Seat, SeatLog


def _require_disclosed(match: Match) -> None:
    # From organisers too: they may have a bot at the table.
    if match.withheld:
        raise PermissionDenied(
            f"Other matches share the deal of {match}, so it is withheld until they have ended."
        )


def may_watch(user: Actor, match: Match) -> bool:
    """A competition can keep its replays to those who played."""
    return (
        match.competition is None
        or match.competition.replays == Competition.Replays.EVERYONE
        or access.may(user, Act.OVERSEE, match)
        or any(access.may(user, Act.INSPECT_BOT, seat.bot) for seat in match.seats.all())
    )


def is_open_to(user: Actor, match: Match) -> bool:
    """Whether they may, as things stand, learn how it was played."""
    return not match.withheld and may_watch(user, match)


def points_for(user: Actor, match: Match) -> points.Rows | None:
    return (points.of_match(match) or None) if is_open_to(user, match) else None


def _require_watchable(user: Actor, match: Match) -> None:
    _require_disclosed(match)
    if not may_watch(user, match):
        raise PermissionDenied(f"In {match.competition}, only those who played see a match.")


def replay_file(user: Actor, match: Match) -> FieldFile:
    _require_watchable(user, match)
    if match.status != Match.Status.FINISHED:
        raise Http404(f"Match {match.pk} is {match.status}, so it has no replay.")
    replays.drop_erased_names(match)
    if not match.replay:
        raise Http404(f"The replay of {match} is past this site's retention period.")
    return match.replay


def replay_bytes(user: Actor, match: Match) -> bytes:
    with replay_file(user, match).open() as file:
        return file.read()


def live_position(user: Actor, match: Match) -> dict[str, Any] | None:
    _require_watchable(user, match)
    running = match.attempts.filter(status=Attempt.Status.RUNNING)
    return running.values_list("live", flat=True).first()


def logs_for(user: Actor, match: Match) -> list[dict[str, Any]]:
    """The logs of the seats whose bots the user may inspect."""
    seats = [seat for seat in match.seats.all() if access.may(user, Act.INSPECT_BOT, seat.bot)]
    if not seats:
        raise PermissionDenied(access.refusal(Act.INSPECT_BOT, "a bot"))
    _require_disclosed(match)
    logs = SeatLog.objects.in_bulk([seat.pk for seat in seats])
    reported = match.attempts.filter(status=Attempt.Status.REPORTED)
    worker = reported.values_list("worker", flat=True).first()
    return [
        {
            "seat": seat.number,
            "bot": seat.bot.name,
            "fault": seat.fault or None,
            "fault_detail": logs.get(seat.pk, SeatLog()).fault_detail,
            "log": logs.get(seat.pk, SeatLog()).text,
            "log_lines": logs.get(seat.pk, SeatLog()).lines,
            **{name: getattr(seat, name) for name in Seat.USAGE},
            "worker": worker,
        }
        for seat in seats
    ]
