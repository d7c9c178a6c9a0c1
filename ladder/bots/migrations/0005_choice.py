import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_past_choices(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Each upload was a choice. A roll-back left no time, so it is put after the last that passed."""
    choice = apps.get_model("bots", "Choice")
    for bot in apps.get_model("bots", "Bot").objects.order_by("pk").iterator():
        uploads = list(bot.versions.order_by("number").values_list("pk", "created_at", "status"))
        passed = [pk for pk, _, status in uploads if status in ("active", "retired")]
        made = []
        for pk, created_at, _ in uploads:
            made.append(choice(bot=bot, version_id=pk, made_at=created_at))
            if bot.active_version_id and pk == passed[-1] != bot.active_version_id:
                made.append(choice(bot=bot, version_id=bot.active_version_id, made_at=created_at))
        choice.objects.bulk_create(made)
    # PostgreSQL alters no table while checks of its keys are pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0004_version_cause"),
    ]

    operations = [
        migrations.CreateModel(
            name="Choice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="choices",
                        to="bots.bot",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bots.botversion",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["bot", "-id"], name="choice_by_bot")],
            },
        ),
        migrations.RunPython(record_past_choices),
    ]
