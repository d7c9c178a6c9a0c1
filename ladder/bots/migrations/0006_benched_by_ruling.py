from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_organisers_benches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    benched = apps.get_model("bots", "Bot").objects.filter(benched="An organiser benched it.")
    benched.update(benched_by_ruling=True)


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0005_choice"),
    ]

    operations = [
        migrations.AddField(
            model_name="bot",
            name="benched_by_ruling",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_organisers_benches),
    ]
