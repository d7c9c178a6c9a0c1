from typing import Any

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def mark_struck_matches(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    struck = apps.get_model("matches", "Match").objects.filter(fixture__replaced=True)
    struck.update(annulled="struck")
    # PostgreSQL alters no table while checks of its keys are pending.
    schema_editor.connection.check_constraints()


def explain_ties(apps: Any, schema_editor: BaseDatabaseSchemaEditor) -> None:
    tables = apps.get_model("tournaments", "Table").objects
    for table in tables.filter(status="finished", advance__gt=0).prefetch_related("seats__entry"):
        pair = [seat for seat in table.seats.all() if seat.place - table.advance in (0, 1)]
        if pair[0].points == pair[1].points and not any(seat.absent for seat in pair):
            split = any(
                _lead(table, number, *(seat.entry.bot_id for seat in pair)) for number in (1, 2)
            )
            table.decided_by = "tie-break" if split else "seeding"
            table.save(update_fields=["decided_by"])


def _lead(table: Any, tie_break: int, bot: int, other: int) -> int:
    """How many more half-opponents the bot beat in that set than the other did."""
    lead = 0
    for fixture in table.fixtures.filter(tie_break=tie_break, replaced=False):
        places = dict(fixture.match.seats.values_list("bot", "place"))
        for sign, place in ((1, places[bot]), (-1, places[other])):
            lead += sign * sum((place < each) + (place <= each) for each in places.values())
    return lead


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0004_kinds"),
        ("matches", "0006_annulled"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="decided_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("tie-break", "Tied, and settled by further sets"),
                    ("seeding", "Tied, so the better seed went through"),
                    ("departure", "A bot that is out gave up its place"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="entry",
            name="status",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("withdrawn", "Withdrawn"),
                    ("excluded", "Excluded"),
                    ("disqualified", "Disqualified"),
                ],
                default="active",
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("outdated", True)), fields=["id"], name="table_outdated"
            ),
        ),
        migrations.RunPython(explain_ties),
        migrations.RunPython(mark_struck_matches),
        migrations.RemoveField("fixture", "replaced"),
    ]
