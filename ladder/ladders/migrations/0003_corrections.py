from typing import Any

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def move_rulings(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    ruling = apps.get_model("rulings", "Ruling")
    for old in apps.get_model("ladders", "Ruling").objects.order_by("pk"):
        ruling.objects.create(
            kind="disqualification" if old.bot_id else "void",
            contest_id=old.season.ladder.contest_id,
            season=old.season.number,
            status_before="active" if old.bot_id else "",
            **{
                name: getattr(old, name)
                for name in ("match_id", "bot_id", "reason", "organiser_id", "created_at")
            },
        )
    void = apps.get_model("ladders", "LedgerLine").objects.filter(void=True).values("match")
    apps.get_model("matches", "Match").objects.filter(pk__in=void).update(annulled="void")
    # PostgreSQL alters no table while checks of its keys are pending.
    schema_editor.connection.check_constraints()


def recover_final_terms(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A closed season's last match shows what it was played on. Its kinds were not recorded."""
    matches = apps.get_model("matches", "Match").objects
    for season in apps.get_model("ladders", "Season").objects.filter(status="closed"):
        ladder = season.ladder
        last = matches.filter(contest=ladder.contest_id, season=season.number).order_by("pk").last()
        terms = {
            name: getattr(last or ladder, name)
            for name in ("game", "options", "clock", "memory_mb")
        }
        season.final_terms = terms | {
            "table_size": last.seats.count() if last else ladder.table_size
        }
        season.save(update_fields=["final_terms"])


class Migration(migrations.Migration):
    dependencies = [("ladders", "0002_contest"), ("rulings", "0001_initial")]

    operations = [
        migrations.AddField(
            "season", "correct_from", models.PositiveBigIntegerField(blank=True, null=True)
        ),
        migrations.AddField(
            "season", "recount_from", models.PositiveBigIntegerField(blank=True, null=True)
        ),
        migrations.AddField("season", "final_terms", models.JSONField(blank=True, null=True)),
        migrations.RunPython(recover_final_terms),
        migrations.RunPython(move_rulings),
        migrations.DeleteModel("Ruling"),
    ]
