from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_competitions")]

    operations = [
        migrations.AddField(
            "tournament",
            "rules_version",
            models.PositiveSmallIntegerField(
                blank=True,
                default=1,
                help_text="The version of the game's rules. By default, the newest.",
            ),
            preserve_default=False,
        ),
    ]
