from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_by_contest"),
    ]

    operations = [
        migrations.AddField(
            model_name="seatlog",
            name="fault_summary",
            field=models.TextField(blank=True),
        ),
    ]
