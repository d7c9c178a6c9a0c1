from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce


def link_matches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    contests = apps.get_model("matches", "Contest").objects
    rows = apps.get_model("ladders", "Ladder").objects
    for row in rows.order_by("pk"):
        row.contest = contests.create(kind="ladder", slug=row.slug)
        row.save(update_fields=["contest"])
    matches = apps.get_model("matches", "Match").objects.filter(purpose="ladder")
    matches.update(contest=Subquery(rows.filter(slug=OuterRef("contest_slug")).values("contest")))
    # A season's matches are paired after it opens, and before the next does.
    seasons = apps.get_model("ladders", "Season").objects.filter(
        ladder__contest=OuterRef("contest"), opened_at__lte=OuterRef("created_at")
    )
    latest = Subquery(seasons.order_by("-number").values("number")[:1])
    matches.update(season=Coalesce(latest, 1))
    # PostgreSQL alters no table while checks of its keys are pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("ladders", "0001_initial"), ("matches", "0003_contest")]

    operations = [
        migrations.AddField(
            "ladder",
            "contest",
            models.OneToOneField(
                "matches.contest", models.PROTECT, editable=False, null=True, related_name="+"
            ),
        ),
        migrations.RunPython(link_matches),
        migrations.AlterField(
            "ladder",
            "contest",
            models.OneToOneField(
                "matches.contest", models.PROTECT, editable=False, related_name="+"
            ),
        ),
    ]
