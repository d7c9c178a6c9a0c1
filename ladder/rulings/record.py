"""Writes a ruling, or its reversal, down and tells the owners. The caller gives it its effect."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from ladder.accounts.models import User
from ladder.accounts.services import notify
from ladder.api.errors import Conflict
from ladder.rulings.models import LONGEST_REASON, Ruling

# For the routes that 1.0.0 let callers use without one.
NO_REASON = "No reason was given."


def make(organiser: User, kind: Ruling.Kind, reason: str, **about: object) -> Ruling:
    ruling = Ruling.objects.create(kind=kind, organiser=organiser, reason=_clean(reason), **about)
    _tell_owners(ruling, str(ruling))
    return ruling


def reverse(organiser: User, ruling: Ruling, reason: str) -> None:
    """The caller holds the lock of what the ruling is about."""
    ruling.refresh_from_db()
    if ruling.reversed_at:
        raise Conflict(f"{ruling.reversed_by} has reversed that ruling already.")
    ruling.reversal_reason = _clean(reason)
    ruling.reversed_by, ruling.reversed_at = organiser, timezone.now()
    ruling.save(update_fields=["reversal_reason", "reversed_by", "reversed_at"])
    _tell_owners(ruling, f"A ruling is reversed ({ruling.summary}): {ruling.reversal_reason}")


def _clean(reason: str) -> str:
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise ValidationError({"reason": f"Give a reason, of up to {LONGEST_REASON} characters."})
    return reason.strip()


def _tell_owners(ruling: Ruling, text: str) -> None:
    about = {"bots": ruling.bot_id} if ruling.bot_id else {"bots__seats__match": ruling.match_id}
    for owner in User.objects.filter(**about).distinct().order_by("pk"):
        notify(owner, text, ruling.get_absolute_url())
