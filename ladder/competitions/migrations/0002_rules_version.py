from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("competitions", "0001_competitions")]

    operations = [
        migrations.AddField(
            "competition",
            "rules_version",
            models.PositiveSmallIntegerField(
                blank=True,
                default=1,
                help_text="The version of the game's rules. By default, the newest.",
            ),
            preserve_default=False,
        ),
    ]
