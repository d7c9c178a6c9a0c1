from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0003_offers"),
    ]

    operations = [
        migrations.AddField(
            model_name="botversion",
            name="cause",
            field=models.CharField(blank=True, max_length=20),
        ),
    ]
