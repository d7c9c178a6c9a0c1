"""Which gateway holds which remote bot. Gateways call these with many bots at a time.

A row is deleted only when its bot leaves. A gateway that stops or dies lets its rows expire, and
an expired row is how a worker knows that the bot's absence is our fault.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Min, Q, QuerySet

from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot, Gateway, Presence

LIFETIME = timedelta(seconds=15)
# How long a bot that was lost with its gateway has to come back, once a gateway is there for it.
RETURN_WITHIN = timedelta(seconds=90)
# Longer than a bot pauses between two tries to connect.
REDIAL_WITHIN = timedelta(seconds=10)


class KeyHolder(NamedTuple):
    bot_id: int
    name: str
    game: str


class Offer(NamedTuple):
    bot_id: int
    connection: str
    capacity: int | None


class Admission(NamedTuple):
    key_hash: str
    # The newest connection, on any gateway.
    connection: str | None


def _admissible() -> QuerySet[Bot]:
    of_a_team = Q(team__is_active=True, competition__archived_at=None)
    of_a_user = access.those_who_might(Act.CONNECT_BOT, "owner")
    return Bot.objects.filter(of_a_user | of_a_team, kind=Bot.Kind.REMOTE)


def key_holders(key_hashes: Collection[str]) -> dict[str, KeyHolder]:
    rows = _admissible().filter(key_hash__in=key_hashes)
    return {
        row[0]: KeyHolder(*row[1:]) for row in rows.values_list("key_hash", "pk", "name", "game")
    }


def admissions(bot_ids: Collection[int]) -> dict[int, Admission]:
    """For each of these bots that may still connect, what a connection must match to stay."""
    rows = _admissible().filter(pk__in=bot_ids)
    columns = rows.values_list("pk", "key_hash", "presence__connection")
    return {bot_id: Admission(key_hash, connection) for bot_id, key_hash, connection in columns}


def arrive(gateway: str, offers: Collection[Offer], now: datetime) -> None:
    """Record new connections, in place of any older ones."""
    Presence.objects.bulk_create(
        [
            Presence(gateway=gateway, expires_at=now + LIFETIME, **offer._asdict())
            for offer in sorted(offers, key=lambda offer: offer.bot_id)
        ],
        update_conflicts=True,
        unique_fields=["bot"],
        update_fields=["connection", "gateway", "capacity", "expires_at"],
    )


def change_offers(offers: Collection[Offer]) -> None:
    connections = defaultdict(list)
    for offer in offers:
        connections[offer.capacity].append(offer.connection)
    for capacity, offering in connections.items():
        Presence.objects.filter(connection__in=offering).update(capacity=capacity)


def depart(connections: Collection[str], now: datetime) -> None:
    Bot.objects.filter(presence__connection__in=connections).update(left_at=now)
    Presence.objects.filter(connection__in=connections).delete()


def renew(prefix: str, now: datetime) -> None:
    """Keep alive every connection whose id begins with a gateway's prefix."""
    Presence.objects.filter(connection__startswith=prefix).update(expires_at=now + LIFETIME)


def expire(prefix: str, now: datetime) -> None:
    Presence.objects.filter(connection__startswith=prefix).update(expires_at=now)


def note_gateway(address: str, accepting_since: datetime, now: datetime) -> None:
    known = {"accepting_since": accepting_since, "seen_at": now}
    if not Gateway.objects.filter(address=address).update(**known):
        Gateway.objects.filter(seen_at__lt=now - LIFETIME).delete()
        Gateway.objects.get_or_create(address=address, defaults=known)


def open_since(now: datetime) -> datetime | None:
    """Since when bots have had a gateway to connect to; None while every gateway is down."""
    return _live_gateways(now).aggregate(since=Min("accepting_since"))["since"]


def open_gateway(now: datetime) -> str | None:
    """A gateway that has been up for so long that a bot that was dialling would have got in."""
    settled = _live_gateways(now).filter(accepting_since__lte=now - REDIAL_WITHIN)
    return settled.order_by("-seen_at").values_list("address", flat=True).first()


def _live_gateways(now: datetime) -> QuerySet[Gateway]:
    return Gateway.objects.filter(seen_at__gt=now - LIFETIME)


def forget_lost(accepting_since: datetime, now: datetime) -> None:
    """Stop excusing the bots that have had time to return to a working gateway, and have not."""
    if accepting_since < now - RETURN_WITHIN:
        Presence.objects.filter(expires_at__lt=now - RETURN_WITHIN).delete()


def locate(bot_id: int) -> str | None:
    """The gateway that holds the bot, or that was lost while holding it; None if the bot left."""
    return Presence.objects.filter(bot_id=bot_id).values_list("gateway", flat=True).first()
