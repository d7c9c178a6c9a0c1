from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bots", "0009_worker_keys")]

    operations = [
        migrations.AddField(
            "worker",
            "broker_queue",
            models.CharField(default="", max_length=60),
            preserve_default=False,
        ),
        migrations.AddField("worker", "rules", models.JSONField(blank=True, default=dict)),
    ]
