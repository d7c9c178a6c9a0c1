from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ladders", "0007_shared_deals")]

    operations = [migrations.AddField("season", "ties_win", models.BooleanField(default=True))]
