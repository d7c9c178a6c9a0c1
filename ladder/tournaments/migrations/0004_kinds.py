from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import ladder.matches.contests

USUAL_TOTAL, ROOM_FOR_INCREMENTS, DAY = 600_000, 570_000, 86_400_000


def show_the_clocks_that_run(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A bank above its total was cut to it. A tournament that has begun keeps what it began with."""
    for model in (apps.get_model("ladders", "Ladder"), apps.get_model("tournaments", "Tournament")):
        for row in model.objects.all():
            bank, total = row.clock["bank_ms"], row.clock["total_ms"]
            if bank <= total:
                continue
            if total == USUAL_TOTAL and not getattr(row, "started_at", None):
                row.clock["total_ms"] = min(bank + ROOM_FOR_INCREMENTS, DAY)
            else:
                row.clock["bank_ms"] = total
            row.save(update_fields=["clock"])


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0002_contest"),
        ("tournaments", "0003_contest"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="kinds",
            field=models.JSONField(
                default=ladder.matches.contests.every_kind,
                help_text="The kinds of bot it admits: house, hosted, remote.",
            ),
        ),
        migrations.RunPython(show_the_clocks_that_run),
    ]
