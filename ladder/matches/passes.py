"""What a worker's own key opens: only what the attempts that it holds need.

The shared token, for which `key` is None, opens the same of every open match.
"""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from ladder.bots.models import BotVersion, WorkerKey
from ladder.bots.services import hash_key
from ladder.matches.models import Attempt, Match, Seat

KEY_PREFIX = "worker_"


class Pass(NamedTuple):
    """A key's right to speak to a bot about one match."""

    key_hash: str
    # As the bot knows it: see `Attempt.name`.
    match: str
    bot_id: int


def key_of(given: str) -> WorkerKey | None:
    """Revoked or not."""
    if not given.startswith(KEY_PREFIX):
        return None
    return WorkerKey.objects.filter(key_hash=hash_key(given)).first()


def _seats_open_to(key: WorkerKey | None) -> QuerySet[Seat]:
    if key is None:
        return Seat.objects.filter(match__in=Match.objects.open())
    return Seat.objects.filter(match__in=Attempt.objects.held().filter(key=key).values("match"))


def source(key: WorkerKey | None, sha256: str) -> BotVersion:
    """Raises DoesNotExist, whether there is no such source or it is not the caller's to fetch."""
    seated = BotVersion.objects.filter(sha256=sha256, seats__in=_seats_open_to(key))
    return seated.exclude(file="")[:1].get()


def may_look_for(key: WorkerKey | None, bot_id: int) -> bool:
    return key is None or _seats_open_to(key).filter(bot=bot_id).exists()


def valid_among(shown: Collection[Pass]) -> set[Pass]:
    """In one query, since a gateway asks for all of its relays at once."""
    hashes = {each.key_hash for each in shown}
    held = Attempt.objects.held().filter(key__key_hash__in=hashes, key__revoked_at=None)
    rows = held.values_list("key__key_hash", "match", "number", "match__seats__bot")
    return set(shown) & {
        Pass(key_hash, Attempt(match_id=match, number=number).name, bot_id)
        for key_hash, match, number, bot_id in rows
    }
