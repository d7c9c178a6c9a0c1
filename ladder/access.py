"""Who may do what, and who sees what. Services, the API, the pages and the gateway all ask here.

Whether a thing can be done as matters stand (a season is closed, a replay is withheld) is no
question of who asks, and is left to the services.
"""

import secrets
from collections.abc import Callable
from enum import Enum, Flag, auto
from typing import Any, Self, TypeVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest

Row = TypeVar("Row", bound=Model)


class Role(Flag):
    ANYONE = auto()
    # Logged in, with an account that is switched on.
    USER = auto()
    # The user whose id is the subject's `owner_id`.
    OWNER = auto()
    ORGANISER = auto()
    # Programs that show a token from the settings.
    WORKER = auto()
    MONITOR = auto()


ANYONE, USER, OWNER, ORGANISER, WORKER, MONITOR = Role


class Act(Enum):
    # fmt: off
    READ            = ANYONE,            "read results"
    LOG_IN          = ANYONE,            "log in"

    USE_ACCOUNT     = USER,              "use an account"
    REGISTER_BOT    = USER,              "register a bot"
    CHALLENGE       = USER,              "set up a match"

    CONNECT_BOT     = OWNER,             "connect {}"
    CHANGE_BOT      = OWNER | ORGANISER, "change {}"
    INSPECT_BOT     = OWNER | ORGANISER, "read the source and the logs of {}"
    REMOVE          = OWNER | ORGANISER, "remove {}"
    ENTER           = OWNER | ORGANISER, "enter or withdraw {}"

    ENTER_UNINVITED = ORGANISER,         "enter a bot while registration is closed"
    RUN_CONTESTS    = ORGANISER,         "run ladders and tournaments"
    CANCEL_MATCH    = ORGANISER,         "cancel a match"
    RULE            = ORGANISER,         "make or reverse a ruling"
    MANAGE_USERS    = ORGANISER,         "manage accounts"
    ADMINISTER      = ORGANISER,         "see how the site runs"
    EXCEED_QUOTAS   = ORGANISER,         "go past the quotas"

    PLAY_MATCHES    = WORKER,            "play matches"
    READ_METRICS    = MONITOR,           "read the metrics"
    # fmt: on

    def __init__(self, roles: Role, wording: str) -> None:
        self.roles, self.wording = roles, wording


class Site:
    """The site itself, or whoever runs a command on its machine. It may do anything."""

    def __str__(self) -> str:
        return "The site"


SITE = Site()
Actor = AbstractBaseUser | AnonymousUser | Site


def _every_row(user: Actor) -> Q:
    return Q()


def _their_own(user: Actor) -> Q:
    return Q(user=getattr(user, "pk", None))


# The rows that a user finds in a list, or by name. What belongs to one of these goes with it.
VISIBLE: dict[str, Callable[[Actor], Q]] = {
    "accounts.Notice": _their_own,
    "knox.AuthToken": _their_own,
    "bots.Bot": _every_row,
    "matches.Contest": _every_row,
    "matches.Match": _every_row,
    "rulings.Ruling": _every_row,
    "ladders.Ladder": _every_row,
    "tournaments.Tournament": _every_row,
}

TOKEN_SETTINGS = {WORKER: "WORKER_TOKEN", MONITOR: "METRICS_TOKEN"}
CALLED = {USER: "a user who is logged in", OWNER: "its owner", ORGANISER: "an organiser"}


def roles_of(user: Actor, subject: object = None) -> Role:
    if isinstance(user, Site):
        return ~Role(0)
    roles = ANYONE
    if user.is_authenticated and user.is_active:
        roles |= USER
        if getattr(subject, "owner_id", None) == user.pk:
            roles |= OWNER
        if getattr(user, "is_organiser", False):
            roles |= ORGANISER
    return roles


def may(user: Actor, act: Act, subject: object = None) -> bool:
    return bool(act.roles & roles_of(user, subject))


def require(user: Actor, act: Act, subject: object = None) -> None:
    if not may(user, act, subject):
        raise PermissionDenied(refusal(act, subject))


def might(user: Actor, act: Act) -> bool:
    """Whether it depends on the subject, at worst. A door asks this before it has looked one up."""
    return may(user, act) or (OWNER in act.roles and USER in roles_of(user))


def refusal(act: Act, subject: object = None) -> str:
    who = " or ".join(CALLED[role] for role in act.roles)
    return f"Only {who} may {act.wording.format(subject or 'it')}."


def those_who_might(act: Act, through: str = "") -> Q:
    """`might`, as a filter on users, or on rows that lead to one `through` a field."""
    needs = ["is_active"] if act.roles & (USER | OWNER) else ["is_active", "is_organiser"]
    return Q(**{f"{through}__{name}".removeprefix("__"): True for name in needs})


def program_may(request: HttpRequest, act: Act) -> bool:
    """Whether the request shows the token for it. One that is unset admits nobody."""
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme == "Bearer" and token_allows(given, act)


def token_allows(given: str, act: Act) -> bool:
    token = getattr(settings, TOKEN_SETTINGS[act.roles])
    return bool(token) and secrets.compare_digest(given.encode(), token.encode())


def visible(user: Actor, rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(VISIBLE[rows.model._meta.label](user))


class Listed(QuerySet[Row]):
    """The rows of a model that is in `VISIBLE`."""

    def visible_to(self, user: Actor) -> Self:
        return self.filter(VISIBLE[self.model._meta.label](user))

    def called(self, name: Any) -> Self:
        """The row that an address or a form names so, if there is one."""
        return self.filter(pk=name)

    def find(self, user: Actor, name: object) -> Row:
        """What the user may not see is not there."""
        if row := self.visible_to(user).called(name).first():
            return row
        raise Http404(f"There is no {self.model._meta.verbose_name} {name}.")
