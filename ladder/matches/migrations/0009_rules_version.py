from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0008_workers_and_turns")]

    operations = [
        migrations.AddField(
            "match",
            "rules_version",
            models.PositiveSmallIntegerField(
                blank=True,
                default=1,
                help_text="The version of the game's rules. By default, the newest.",
            ),
            preserve_default=False,
        ),
        migrations.RemoveField("match", "to_own_workers"),
        migrations.AddField("match", "crew", models.CharField(blank=True, max_length=60)),
    ]
