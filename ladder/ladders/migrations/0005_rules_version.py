from typing import Any

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_in_closed_seasons(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for season in apps.get_model("ladders", "Season").objects.filter(status="closed"):
        season.final_terms["rules_version"] = 1
        season.save(update_fields=["final_terms"])


class Migration(migrations.Migration):
    dependencies = [("ladders", "0004_competitions")]

    operations = [
        migrations.AddField(
            "ladder",
            "rules_version",
            models.PositiveSmallIntegerField(
                blank=True,
                default=1,
                help_text="The version of the game's rules. By default, the newest.",
            ),
            preserve_default=False,
        ),
        migrations.RunPython(record_in_closed_seasons),
    ]
