from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0006_data_folders"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="shared_deals",
            field=models.BooleanField(
                default=False,
                help_text="Play each deal once from every seating, so that its luck counts for less. "
                "A table with a remote bot plays one match. Data folders are read, and not kept.",
            ),
        ),
    ]
