from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import OuterRef, Subquery


def link_matches(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    contests = apps.get_model("matches", "Contest").objects
    rows = apps.get_model("tournaments", "Tournament").objects
    for row in rows.order_by("pk"):
        row.contest = contests.create(kind="tournament", slug=row.slug)
        row.save(update_fields=["contest"])
    matches = apps.get_model("matches", "Match").objects.filter(purpose="tournament")
    matches.update(contest=Subquery(rows.filter(slug=OuterRef("contest_slug")).values("contest")))
    # PostgreSQL alters no table while checks of its keys are pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_seeding"), ("matches", "0003_contest")]

    operations = [
        migrations.AddField(
            "tournament",
            "contest",
            models.OneToOneField(
                "matches.contest", models.PROTECT, editable=False, null=True, related_name="+"
            ),
        ),
        migrations.RunPython(link_matches),
        migrations.AlterField(
            "tournament",
            "contest",
            models.OneToOneField(
                "matches.contest", models.PROTECT, editable=False, related_name="+"
            ),
        ),
    ]
