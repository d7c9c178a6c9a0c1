"""Brings Django and the database up, for the commands that need them."""

import os


def load_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ladder.settings")
    django.setup()


def prepare_site() -> None:
    """Migrate, and create what every site starts with. Safe to repeat."""
    from django.core.management import call_command

    from ladder.ladders.services import ensure_default_ladders

    call_command("migrate", verbosity=0)
    call_command("createcachetable", verbosity=0)
    ensure_default_ladders()
