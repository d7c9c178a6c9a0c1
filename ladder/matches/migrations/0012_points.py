from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0011_untold"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="points",
            field=models.JSONField(blank=True, null=True),
        ),
    ]
