import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import ladder.bots.models
import ladder.matches.terms


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        ("ladders", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("withdrawn", "Withdrawn"),
                            ("excluded", "Excluded"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("qualified", models.BooleanField(default=False)),
                ("seed", models.PositiveIntegerField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tournament_entries",
                        to="bots.bot",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bots.botversion",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "byes",
                    models.ManyToManyField(blank=True, related_name="byes", to="tournaments.entry"),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("playing", "Playing"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "bracket",
                    models.CharField(
                        blank=True,
                        choices=[("upper", "Upper"), ("lower", "Lower"), ("final", "Final")],
                        max_length=10,
                    ),
                ),
                ("advance", models.PositiveSmallIntegerField(default=0)),
                ("walkover", models.BooleanField(default=False)),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tables",
                        to="tournaments.round",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Fixture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tie_break", models.PositiveSmallIntegerField(default=0)),
                ("deal", models.PositiveSmallIntegerField()),
                ("replaced", models.BooleanField(default=False)),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="fixture",
                        to="matches.match",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fixtures",
                        to="tournaments.table",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="TableSeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("absent", models.BooleanField(default=False)),
                ("place", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("points", models.FloatField(blank=True, null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="tournaments.table",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Tournament",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "game",
                    models.CharField(max_length=40, validators=[ladder.bots.models.known_game]),
                ),
                ("options", models.JSONField(blank=True, default=dict)),
                ("clock", models.JSONField(blank=True, default=ladder.matches.terms.default_clock)),
                (
                    "memory_mb",
                    models.PositiveIntegerField(
                        default=512,
                        help_text="For each hosted bot.",
                        validators=[
                            django.core.validators.MinValueValidator(256),
                            django.core.validators.MaxValueValidator(65536),
                        ],
                    ),
                ),
                (
                    "slug",
                    models.CharField(
                        max_length=80,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9_-]*\\Z",
                                "Use letters, digits, hyphens and underscores, and start with a letter or a digit.",
                            )
                        ],
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=200)),
                ("description", models.CharField(blank=True, max_length=5000)),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("round-robin", "Round Robin"),
                            ("swiss", "Swiss"),
                            ("knockout", "Knockout"),
                            ("double-elimination", "Double Elimination"),
                        ],
                        max_length=20,
                    ),
                ),
                ("table_size", models.PositiveSmallIntegerField()),
                (
                    "rounds",
                    models.PositiveIntegerField(
                        blank=True,
                        default=None,
                        help_text="For a Swiss or a round robin. Empty: as many as needed.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "advance",
                    models.PositiveIntegerField(
                        blank=True,
                        default=None,
                        help_text="How many of a knockout table go through. Empty: half.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(4),
                        ],
                    ),
                ),
                (
                    "deals_per_table",
                    models.PositiveIntegerField(
                        default=1,
                        help_text="A table plays each deal once per seat.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC",
                        help_text="For the recurrence, and times with no offset.",
                        max_length=60,
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                (
                    "registration_opens_at",
                    models.DateTimeField(blank=True, help_text="Empty: at once.", null=True),
                ),
                (
                    "registration_closes_at",
                    models.DateTimeField(
                        blank=True, help_text="Empty: when submissions close.", null=True
                    ),
                ),
                (
                    "submissions_close_at",
                    models.DateTimeField(
                        blank=True,
                        help_text="Later uploads do not play. Empty: at the start.",
                        null=True,
                    ),
                ),
                (
                    "recurrence",
                    models.CharField(
                        blank=True,
                        help_text="A cron expression for the starts of later editions.",
                        max_length=100,
                    ),
                ),
                (
                    "entries_per_owner",
                    models.PositiveIntegerField(
                        default=1,
                        help_text="House bots do not count.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000),
                        ],
                    ),
                ),
                (
                    "invitation_only",
                    models.BooleanField(default=False, help_text="Only organisers enter bots."),
                ),
                (
                    "expected_entrants",
                    models.PositiveIntegerField(
                        blank=True,
                        default=None,
                        help_text="For the estimate only.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000),
                        ],
                    ),
                ),
                (
                    "qualify_top",
                    models.PositiveIntegerField(
                        blank=True,
                        default=None,
                        help_text="How many of that ladder or tournament are entered.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2000),
                        ],
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="scheduled",
                        max_length=10,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("edition", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "previous",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="next_edition",
                        to="tournaments.tournament",
                    ),
                ),
                (
                    "seed_ladder",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ladders.ladder",
                    ),
                ),
                (
                    "seed_tournament",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="paired_rounds",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="tournament",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.UniqueConstraint(
                models.F("round"), models.F("number"), name="table_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("slug"),
                name="tournament_slug_in_any_case",
                violation_error_message="Another tournament has that slug.",
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                models.F("tournament"), models.F("number"), name="round_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                models.F("tournament"), models.F("bot"), name="tournament_entry"
            ),
        ),
    ]
