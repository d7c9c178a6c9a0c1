"""Writes a ruling, or its reversal, down and tells the owners. The caller gives it its effect."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.bots.models import Bot
from ladder.competitions import log, notices
from ladder.rulings.models import LONGEST_REASON, Ruling

# For the routes that 1.0.0 let callers use without one.
NO_REASON = "No reason was given."


def make(organiser: User, kind: Ruling.Kind, reason: str, **about: object) -> Ruling:
    ruling = Ruling.objects.create(
        kind=kind, organiser=organiser, reason=clean_reason(reason), **about
    )
    _tell(organiser, ruling, str(ruling))
    return ruling


def reverse(organiser: User, ruling: Ruling, reason: str) -> None:
    """The caller holds the lock of what the ruling is about."""
    ruling.refresh_from_db()
    if ruling.reversed_at:
        raise Conflict(f"{ruling.reversed_by} has reversed that ruling already.")
    ruling.reversal_reason = clean_reason(reason)
    ruling.reversed_by, ruling.reversed_at = organiser, timezone.now()
    ruling.save(update_fields=["reversal_reason", "reversed_by", "reversed_at"])
    text = f"A ruling is reversed ({ruling.summary}): {ruling.reversal_reason}"
    _tell(organiser, ruling, text)


def clean_reason(reason: str) -> str:
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise ValidationError({"reason": f"Give a reason, of up to {LONGEST_REASON} characters."})
    return reason.strip()


def _tell(organiser: User, ruling: Ruling, text: str) -> None:
    log.note(organiser, ruling.subject, text)
    about = {"pk": ruling.bot_id} if ruling.bot_id else {"seats__match": ruling.match_id}
    bots = {bot.holder_key or 0: bot for bot in Bot.objects.filter(**about)}
    for key in sorted(bots):
        notices.tell(bots[key].holder, text, ruling.get_absolute_url())
