"""Before an upload replaces the active version, it must build and get through one match."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from engines import game_ids, get_game
from ladder.bots import services as bots
from ladder.bots.models import Bot, BotVersion
from ladder.isolation import isolated
from ladder.matches.models import Match, Seat, SeatLog
from ladder.matches.services import create_match, default_terms, take_up
from ladder.matches.usual_rules import usual_rules


def tick(now: datetime) -> None:
    for version_id in list(_unscheduled().values_list("pk", flat=True)):
        with isolated(f"Queueing the validation of version {version_id}"):
            _schedule(version_id)
    ended = Match.objects.to_take_up().filter(purpose=Match.Purpose.VALIDATION)
    for match_id in list(ended.values_list("pk", flat=True)):
        with isolated(f"Judging the validation in match {match_id}"), transaction.atomic():
            for match in take_up(ended.filter(pk=match_id).with_seats()):
                _judge(match)


def _unscheduled() -> QuerySet[BotVersion]:
    seated = Exists(Seat.objects.filter(version=OuterRef("pk")))
    waiting = BotVersion.objects.filter(~seated, status=BotVersion.Status.VALIDATING)
    return waiting.filter(bot__game__in=game_ids())


@transaction.atomic
def _schedule(version_id: int) -> None:
    version = BotVersion.objects.select_for_update(no_key=True).get(pk=version_id)
    if version.seats.exists():
        return
    game = get_game(version.bot.game)
    house = BotVersion.objects.filter(bot__kind=Bot.Kind.HOUSE, status=BotVersion.Status.ACTIVE)
    rival = house.get(bot__name=f"{game.id}-random")
    rivals = [rival] * (game.player_counts[0] - 1)
    whose = version.bot
    rules_version = usual_rules(game.id, [whose], whose.competition)
    terms = default_terms(game.id, None, whose.competition, rules_version)
    create_match(
        terms,
        [version, *rivals],
        Match.Purpose.VALIDATION,
        private_to=whose.team,
        asker=whose.holder_key,
    )


def _judge(match: Match) -> None:
    seat = match.seats.all()[0]
    if seat.version.is_removed:
        return
    if match.status != Match.Status.FINISHED:
        log = f"It was not validated. {match.reason} Submit it again."
        bots.reject(seat.version, BotVersion.NOT_PLAYED, log)
    elif seat.fault:
        said = SeatLog.objects.get(seat=seat)
        detail = said.fault_summary or said.fault_detail
        verdict = f"It forfeited its validation, {match}: {seat.fault}. {detail}"
        bots.reject(seat.version, seat.fault, f"{verdict}\n\n{said.text}".strip())
    else:
        bots.accept(seat.version)
