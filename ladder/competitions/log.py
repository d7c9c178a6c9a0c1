"""The record of what a competition's staff did."""

from collections.abc import Mapping
from typing import Any

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts.models import User
from ladder.competitions.models import LogLine

LONGEST_VALUE = 80


def note(user: Actor, subject: Any, text: str) -> None:
    """Nothing is kept of the arena, or of what members do."""
    if isinstance(user, User) and subject.competition_id and access.may(user, Act.OVERSEE, subject):
        LogLine.objects.create(competition_id=subject.competition_id, user=user, text=text)


def differences(row: object, wanted: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in wanted.items() if getattr(row, name) != value}


def note_changes(user: Actor, subject: Any, changes: Mapping[str, Any]) -> None:
    """Call it once the subject has its new values."""
    values = {name: str(getattr(subject, name)) for name in changes}
    parts = [n if len(value) > LONGEST_VALUE else f"{n} to {value}" for n, value in values.items()]
    if parts:
        note(user, subject, f"Changed {subject}: {'; '.join(parts)}.")
