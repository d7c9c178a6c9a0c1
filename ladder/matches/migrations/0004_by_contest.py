from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0003_contest"),
        ("ladders", "0002_contest"),
        ("tournaments", "0003_contest"),
    ]

    operations = [
        migrations.RemoveField("match", "contest_slug"),
        migrations.AddIndex(
            "match", models.Index(fields=["purpose", "-id"], name="match_by_purpose")
        ),
        migrations.AddIndex(
            "match", models.Index(fields=["contest", "-id"], name="match_of_contest")
        ),
        migrations.AddIndex(
            "match", models.Index(fields=["contest", "season", "-id"], name="match_of_season")
        ),
    ]
