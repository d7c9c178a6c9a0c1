"""The version of the rules for a match that no contest asks for: a validation or a challenge."""

from collections.abc import Sequence

from django.apps import apps

from ladder.bots.models import Bot
from ladder.competitions.models import Competition


def usual_rules(game: str, bots: Sequence[Bot], competition: Competition | None) -> int | None:
    """The one that the bots compete under, as a bot need not know any later. None is the newest.

    That is the oldest among the running contests that they are entered in, and the milestones
    still to grade; or else their competition's, or that of the game's own ladder.
    """
    own = Bot.objects.filter(pk__in=[bot.pk for bot in bots if bot.kind != Bot.Kind.HOUSE])
    in_seasons = own.filter(
        ladder_entries__status="active", ladder_entries__season__closed_at=None
    ).values_list("ladder_entries__season__ladder__rules_version", flat=True)
    in_tournaments = own.filter(
        tournament_entries__status="active",
        tournament_entries__tournament__status__in=["scheduled", "running", "paused"],
    ).values_list("tournament_entries__tournament__rules_version", flat=True)
    entered = [*in_seasons, *in_tournaments]
    if competition:
        entered += (
            each.rules_version for each in competition.milestones.exclude(status="finished")
        )
    if entered:
        return min(entered)
    if competition:
        return competition.rules_version
    # By name, since the ladders import this app.
    named_after_it = apps.get_model("ladders", "Ladder").objects.called(game).filter(game=game)
    return named_after_it.values_list("rules_version", flat=True).first()
