import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import ladder.bots.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        unique=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9_-]*\\Z",
                                "Use letters, digits, hyphens and underscores, and start with a letter or a digit.",
                            )
                        ],
                    ),
                ),
                (
                    "game",
                    models.CharField(max_length=40, validators=[ladder.bots.models.known_game]),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("house", "House"), ("hosted", "Hosted"), ("remote", "Remote")],
                        max_length=10,
                    ),
                ),
                ("description", models.CharField(blank=True, max_length=2000)),
                ("key_hash", models.CharField(blank=True, db_index=True, max_length=64)),
                ("benched", models.CharField(blank=True, max_length=500)),
                ("unbenched_at", models.DateTimeField(blank=True, null=True)),
                ("left_at", models.DateTimeField(blank=True, null=True)),
                ("abort_strikes", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="bots",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gateway",
            fields=[
                ("address", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("accepting_since", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "bot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="presence",
                        serialize=False,
                        to="bots.bot",
                    ),
                ),
                ("connection", models.CharField(max_length=64)),
                ("gateway", models.CharField(max_length=255)),
                ("capacity", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="BotVersion",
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
                            ("validating", "Validating"),
                            ("active", "Active"),
                            ("rejected", "Rejected"),
                            ("retired", "Retired"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("file", models.FileField(blank=True, upload_to="")),
                ("sha256", models.CharField(blank=True, db_index=True, max_length=64)),
                ("language", models.CharField(blank=True, max_length=20)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("log", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "bot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="versions",
                        to="bots.bot",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="bot",
            name="active_version",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bots.botversion",
            ),
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("instance", models.CharField(blank=True, max_length=32)),
                ("queue", models.CharField(max_length=20)),
                ("slots", models.PositiveIntegerField()),
                ("languages", models.JSONField(blank=True, default=dict)),
                ("packages", models.JSONField(blank=True, default=dict)),
                ("hosting_problem", models.TextField(blank=True)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("name"), models.F("instance"), name="worker_instance"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="botversion",
            constraint=models.UniqueConstraint(
                models.F("bot"), models.F("number"), name="version_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="bot",
            constraint=models.UniqueConstraint(
                django.db.models.functions.text.Lower("name"),
                name="bot_name_in_any_case",
                violation_error_message="Another bot has that name.",
            ),
        ),
    ]
