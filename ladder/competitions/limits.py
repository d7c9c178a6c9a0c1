"""What a competition allows a team, on top of the site's quotas. The hosts' team is not bound."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from ladder.accounts import services as accounts
from ladder.api.errors import QuotaExceeded
from ladder.competitions.models import Team

DAY = timedelta(days=1)


def check_kind(team: Team, kind: str) -> None:
    allowed = team.competition.kinds
    if not team.of_hosts and kind not in allowed:
        refusal = f"{team.competition} takes only {' and '.join(allowed)} bots."
        raise ValidationError({"kind": refusal})


def check_language(team: Team, language: str) -> None:
    allowed = team.competition.languages
    if not team.of_hosts and allowed and language not in allowed:
        only = ", ".join(allowed)
        refusal = f"This bot is in {language}, and {team.competition} takes only {only}."
        raise ValidationError({"file": refusal})


def check_uploads(team: Team) -> None:
    most = team.competition.uploads_per_day
    recent = team.bots.filter(kind="hosted", versions__created_at__gt=timezone.now() - DAY)
    if not team.of_hosts and recent.count() >= most:
        raise QuotaExceeded(
            f"{team} has uploaded {most} versions within 24 hours, the most that "
            f"{team.competition} allows. `ladder play` tries a bot on your own machine."
        )


def spend_practice(team: Team) -> None:
    """Call it in the transaction that starts the run."""
    if team.of_hosts:
        return
    accounts.lock(team)
    team.practices.filter(at__lte=timezone.now() - DAY).delete()
    if team.practices.count() >= (most := team.competition.practice_per_day):
        raise QuotaExceeded(
            f"{team.competition} allows a team {most} practice runs and challenges in 24 hours, "
            f"and {team} has none left. `ladder play` and `ladder compare` have no limit."
        )
    team.practices.create()
