from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_paused")]

    operations = [
        migrations.CreateModel(
            "Contest",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("ladder", "Ladder"), ("tournament", "Tournament")], max_length=10
                    ),
                ),
                ("slug", models.CharField(max_length=80)),
            ],
        ),
        migrations.RemoveIndex("match", "match_by_contest"),
        migrations.RenameField("match", "contest", "contest_slug"),
        migrations.AddField(
            "match",
            "contest",
            models.ForeignKey(
                "matches.contest",
                models.PROTECT,
                blank=True,
                db_index=False,
                null=True,
                related_name="matches",
            ),
        ),
        migrations.AddField("match", "season", models.PositiveIntegerField(blank=True, null=True)),
    ]
