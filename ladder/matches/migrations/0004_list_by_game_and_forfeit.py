from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0002_survive_faults"),
        ("matches", "0003_survive_faults"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["game", "-id"], name="match_by_game"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("fault", ""), _negated=True),
                fields=["bot", "-match"],
                name="seat_forfeited",
            ),
        ),
    ]
