from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bots", "0002_demerits")]

    operations = [
        migrations.AlterField(
            "presence", "capacity", models.PositiveIntegerField(blank=True, null=True)
        )
    ]
