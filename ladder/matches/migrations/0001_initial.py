import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import ladder.bots.models
import ladder.matches.terms


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bots", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("place", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("score", models.IntegerField(blank=True, null=True)),
                (
                    "fault",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("could-not-start", "could-not-start"),
                            ("no-show", "no-show"),
                            ("crashed", "crashed"),
                            ("disconnected", "disconnected"),
                            ("timed-out", "timed-out"),
                            ("illegal-move", "illegal-move"),
                            ("over-limit", "over-limit"),
                        ],
                        max_length=20,
                    ),
                ),
                ("decisions", models.PositiveIntegerField(default=0)),
                ("time_ms", models.PositiveIntegerField(default=0)),
                (
                    "bot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seats",
                        to="bots.bot",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Match",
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
                    "purpose",
                    models.CharField(
                        choices=[
                            ("validation", "Validation"),
                            ("tournament", "Tournament"),
                            ("challenge", "Challenge"),
                            ("ladder", "Ladder"),
                        ],
                        max_length=10,
                    ),
                ),
                ("contest", models.CharField(blank=True, max_length=80)),
                ("seed", models.CharField(max_length=64)),
                ("queue", models.CharField(max_length=10)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("replay", models.FileField(blank=True, upload_to="")),
                ("withheld", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                ("applied", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("released_at", models.DateTimeField(blank=True, null=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "challenger",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField()),
                ("worker", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("reported", "Reported"),
                            ("aborted", "Aborted"),
                            ("lapsed", "Lapsed"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease_expires_at", models.DateTimeField()),
                ("excused", models.BooleanField(default=False)),
                ("detail", models.TextField(blank=True)),
                ("live", models.JSONField(blank=True, null=True)),
                (
                    "match",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attempts",
                        to="matches.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SeatLog",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="log",
                        serialize=False,
                        to="matches.seat",
                    ),
                ),
                ("fault_detail", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="match",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="seats",
                to="matches.match",
            ),
        ),
        migrations.AddField(
            model_name="seat",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="seats",
                to="bots.botversion",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["purpose", "contest", "-id"], name="match_by_contest"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "-id"], name="match_by_status"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["game", "-id"], name="match_by_game"),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("replay", ""), _negated=True),
                fields=["finished_at"],
                name="match_has_replay",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("applied", False)),
                fields=["status", "id"],
                name="match_pending",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("status", "running")),
                fields=["lease_expires_at"],
                name="attempt_running",
            ),
        ),
        migrations.AddIndex(
            model_name="attempt",
            index=models.Index(
                condition=models.Q(("status", "lapsed")),
                fields=["lease_expires_at"],
                name="attempt_lapsed",
            ),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(
                models.F("match"), models.F("number"), name="attempt_number"
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["bot", "-match"], name="seat_by_bot"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("fault", ""), _negated=True),
                fields=["bot", "-match"],
                name="seat_forfeited",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                models.F("match"), models.F("number"), name="seat_number"
            ),
        ),
    ]
