"""For `draw`: one line schedules a tournament, and the next draws it.

It runs on this release and on the first.
"""

import sys
from datetime import timedelta
from typing import Any

from ladder.runtime.boot import load_django


def schedule(slug: str, ladder: Any, order: str) -> Any:
    from django.utils import timezone

    from ladder.bots.models import Bot
    from ladder.tournaments import services

    kind, size, how, entrants = order.split()
    fields = {"slug": slug, "game": ladder.game, "format": kind, "table_size": int(size)}
    if how == "entered":
        fields["bots"] = list(Bot.objects.all()[: int(entrants)])
    else:
        source = "seed_ladder" if is_first_release() else "source_ladder"
        fields |= {source: ladder, "qualify_top": int(entrants)}
    fields["starts_at"] = timezone.now() + timedelta(hours=1)
    if is_first_release():
        return services.create_tournament(**fields)
    from ladder.access import SITE

    return services.create_tournament(SITE, **fields)


def is_first_release() -> bool:
    """It has other names for a few things, no acting user, and no record of choices."""
    from ladder.bots import models

    return not hasattr(models, "Choice")


def main() -> None:
    load_django()
    from django.core.management import call_command

    from benchmarks.speed.ladder_age import new_ladder
    from ladder.bots import models
    from ladder.tournaments import services

    call_command("migrate", verbosity=0)
    ladder = new_ladder()
    if not is_first_release():
        versions = models.BotVersion.objects.all()
        models.Choice.objects.bulk_create(
            models.Choice(bot_id=version.bot_id, version=version) for version in versions
        )
    for number, order in enumerate(sys.stdin):
        tournament = schedule(f"cup{number}", ladder, order)
        print("scheduled")
        sys.stdin.readline()
        services.tick(tournament.starts_at)
        # The scheduler logs a failure and carries on, which would pass for speed.
        drawn = tournament.entries.exclude(version=None).count()
        if drawn != int(order.split()[-1]) or not tournament.paired_rounds.exists():
            raise RuntimeError(f"The draw of {tournament} was not made.")
        print("drawn")


if __name__ == "__main__":
    main()
