from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import ladder.accounts.models


def settle_current_addresses(apps: Any, schema_editor: Any) -> None:
    """Resets went to any row, so a user whose only one was never confirmed keeps that one."""
    User = apps.get_model("accounts", "User")
    EmailAddress = apps.get_model("account", "EmailAddress")
    for user in User.objects.all():
        rows = EmailAddress.objects.filter(user=user).order_by("-primary", "-verified", "-pk")
        best = rows.first()
        address = best.email if best and (best.primary or not user.email) else user.email
        if address:
            rows.update_or_create(user=user, email=address, defaults={"primary": True})
            User.objects.filter(pk=user.pk).update(email=address)


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("accounts", "0002_notice_link"),
        ("knox", "0009_extend_authtoken_field"),
    ]

    operations = [
        migrations.CreateModel(
            name="TokenDetails",
            fields=[
                (
                    "token",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="details",
                        serialize=False,
                        to="knox.authtoken",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, max_length=60, validators=[ladder.accounts.models.printable]
                    ),
                ),
                ("last_used_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={"verbose_name_plural": "token details"},
        ),
        migrations.RunPython(settle_current_addresses, migrations.RunPython.noop),
    ]
