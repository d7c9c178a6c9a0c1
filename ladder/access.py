"""Who may do what, and who sees what. Services, the API, the pages and the gateway all ask here.

Whether a thing can be done as matters stand (a season is closed, a replay is withheld) is no
question of who asks, and is left to the services. Only an archive is shut here, for them all.
"""

import secrets
from collections.abc import Callable, Mapping
from enum import Enum, Flag, auto
from typing import Any, NamedTuple, Self, TypeVar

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
    # The user whose id is the subject's `owner_id`, or who is in the team of its `team_id`.
    OWNER = auto()
    # These three are of the competition of the subject's `competition_id`.
    MEMBER = auto()
    ASSISTANT = auto()
    HOST = auto()
    # A user whom an organiser has let create competitions.
    CONVENER = auto()
    ORGANISER = auto()
    # Programs that show a token from the settings. `matches.passes` has what a worker's key opens.
    WORKER = auto()
    MONITOR = auto()


ANYONE, USER, OWNER, MEMBER, ASSISTANT, HOST, CONVENER, ORGANISER, WORKER, MONITOR = Role
IN_A_COMPETITION = MEMBER | ASSISTANT | HOST
IN_CHARGE = HOST | ORGANISER
STAFF = ASSISTANT | IN_CHARGE


class Place(NamedTuple):
    """What a user is in one competition."""

    role: Role
    team_id: int | None


class Act(Enum):
    # fmt: off
    READ            = ANYONE,               "read results"
    LOG_IN          = ANYONE,               "log in"

    USE_ACCOUNT     = USER,                 "use an account"
    REGISTER_BOT    = USER,                 "register a bot"
    CHALLENGE       = USER,                 "set up a match"
    TAKE_SEAT       = USER,                 "start a game"
    JOIN            = USER,                 "join a competition"

    CONNECT_BOT     = OWNER,                "connect {}"
    HAND_IN         = OWNER,                "hand in or practise for {}"
    CHANGE_BOT      = OWNER | IN_CHARGE,    "change {}"
    REMOVE          = OWNER | IN_CHARGE,    "remove {}"
    ENTER           = OWNER | IN_CHARGE,    "enter or withdraw {}"
    CANCEL_MATCH    = OWNER | IN_CHARGE,    "cancel a match"
    CHANGE_TEAM     = OWNER | IN_CHARGE,    "change the team {}"
    INSPECT_BOT     = OWNER | STAFF,        "read the source and the logs of {}"
    READ_MARKS      = OWNER | STAFF,        "read the marks of {}"

    CHOOSE_TEAM     = MEMBER | IN_CHARGE,   "form or join a team in {}"
    ADD_BOT         = MEMBER | IN_CHARGE,   "add a bot to {}"
    PLAY_WITHIN     = MEMBER | STAFF,       "set up a match in {}"
    SEE_MEMBERS     = MEMBER | STAFF,       "see who is in {}"

    OVERSEE         = STAFF,                "read the records of {}"
    PLAY_AGAIN      = STAFF,                "have a match played again"

    ENTER_UNINVITED = IN_CHARGE,            "enter a bot while registration is closed"
    RUN_CONTESTS    = IN_CHARGE,            "run ladders and tournaments"
    RULE            = IN_CHARGE,            "make or reverse a ruling"
    HOST            = IN_CHARGE,            "run {}"
    PUT_AWAY        = IN_CHARGE,            "archive, copy or erase {}"

    CONVENE         = CONVENER | ORGANISER, "create a competition"
    SHARE_WORKERS   = ORGANISER,            "set a competition's share of the workers"
    MANAGE_USERS    = ORGANISER,            "manage accounts"
    ADMINISTER      = ORGANISER,            "see how the site runs"
    MANAGE_WORKERS  = ORGANISER,            "give and revoke workers' keys"
    EXCEED_QUOTAS   = ORGANISER,            "go past the quotas"

    PLAY_MATCHES    = WORKER,               "play matches"
    READ_METRICS    = MONITOR,              "read the metrics"
    # fmt: on

    def __init__(self, roles: Role, wording: str) -> None:
        self.roles, self.wording = roles, wording


# All that can still be done to an archived competition, and to what is in it.
OPEN_IN_AN_ARCHIVE = {
    *(Act.READ, Act.INSPECT_BOT, Act.READ_MARKS, Act.SEE_MEMBERS, Act.OVERSEE, Act.PUT_AWAY)
}


class Site:
    """The site itself, or whoever runs a command on its machine. It may do anything."""

    def __str__(self) -> str:
        return "The site"


SITE = Site()
Actor = AbstractBaseUser | AnonymousUser | Site


def places_of(user: Actor) -> Mapping[int, Place]:
    """By the competition's id."""
    return getattr(user, "places", {}) if USER in roles_of(user) else {}


def _their_own(user: Actor) -> Q:
    return Q(user=getattr(user, "pk", None))


def _competitions(user: Actor, through: str = "") -> Q:
    """The public ones and their own. What belongs to none, as the arena's rows do, is public."""
    if may(user, Act.OVERSEE):
        return Q()
    return (
        Q(**{f"{through}pk": None})
        | Q(**{f"{through}visibility": "public"})
        | Q(**{f"{through}pk__in": list(places_of(user))})
    )


def _by_competition(user: Actor) -> Q:
    return _competitions(user, "competition__")


def _matches(user: Actor) -> Q:
    if may(user, Act.OVERSEE):
        return Q()
    places = places_of(user)
    overseen = [pk for pk, place in places.items() if place.role in Act.OVERSEE.roles]
    teams = [place.team_id for place in places.values() if place.team_id]
    for_them = Q(unreleased=False) & (Q(private_to=None) | Q(private_to__in=teams))
    return Q(competition__in=overseen) | (_by_competition(user) & for_them)


def _rulings(user: Actor) -> Q:
    return _competitions(user, "contest__competition__") & _competitions(user, "bot__competition__")


# The rows that a user finds in a list, or by name. What belongs to one of these goes with it.
VISIBLE: dict[str, Callable[[Actor], Q]] = {
    "accounts.Notice": lambda user: _their_own(user) & _by_competition(user),
    "knox.AuthToken": _their_own,
    "competitions.Competition": lambda user: _competitions(user) & Q(erased_at=None),
    "bots.Bot": _by_competition,
    "matches.Contest": _by_competition,
    "matches.Match": _matches,
    "rulings.Ruling": _rulings,
    "ladders.Ladder": _by_competition,
    "tournaments.Tournament": _by_competition,
    "milestones.Milestone": _by_competition,
}

TOKEN_SETTINGS = {WORKER: "WORKER_TOKEN", MONITOR: "METRICS_TOKEN"}
CALLED = {
    USER: "a user who is logged in",
    OWNER: "its owner",
    MEMBER: "a member",
    ASSISTANT: "an assistant",
    HOST: "a host",
    CONVENER: "a user who has been given leave",
    ORGANISER: "an organiser",
}


def roles_of(user: Actor, subject: object = None) -> Role:
    if isinstance(user, Site):
        return ~Role(0)
    if not (user.is_authenticated and user.is_active):
        return ANYONE
    roles = ANYONE | USER
    if getattr(user, "is_organiser", False):
        roles |= ORGANISER
    if getattr(user, "is_convener", False):
        roles |= CONVENER
    if getattr(subject, "owner_id", None) == user.pk:
        roles |= OWNER
    competition_id = getattr(subject, "competition_id", None)
    if competition_id and (place := places_of(user).get(competition_id)):
        roles |= place.role
        if place.team_id and place.team_id == getattr(subject, "team_id", None):
            roles |= OWNER
    return roles


def may(user: Actor, act: Act, subject: object = None) -> bool:
    if isinstance(user, Site):
        return True
    return bool(act.roles & roles_of(user, subject)) and not _is_shut(act, subject)


def _is_shut(act: Act, subject: Any) -> bool:
    competition = act not in OPEN_IN_AN_ARCHIVE and getattr(subject, "competition", None)
    return bool(competition and competition.archived_at)


def require(user: Actor, act: Act, subject: object = None) -> None:
    if not may(user, act, subject):
        raise PermissionDenied(refusal(act, subject))


def might(user: Actor, act: Act, *, to_one_named: bool = False) -> bool:
    """Whether it depends on the subject, at worst. A door asks this before it has looked one up.

    A subject that the address names is always looked up, so that a hidden one gives its 404.
    """
    if may(user, act) or any(place.role in act.roles for place in places_of(user).values()):
        return True
    possible = OWNER | IN_A_COMPETITION if to_one_named else OWNER
    return bool(act.roles & possible) and USER in roles_of(user)


def refusal(act: Act, subject: Any = None) -> str:
    if _is_shut(act, subject):
        return f"{subject.competition} is archived, so nothing in it changes."
    within = getattr(subject, "competition_id", None)
    roles = act.roles & ~ORGANISER if within else act.roles & ~IN_A_COMPETITION
    who = " or ".join(CALLED[role] for role in roles or act.roles)
    return f"Only {who} may {act.wording.format(subject or 'it')}."


def those_who_might(act: Act, through: str = "") -> Q:
    """`might`, as a filter on users, or on rows that lead to one `through` a field."""
    needs = ["is_active"] if act.roles & (USER | OWNER) else ["is_active", "is_organiser"]
    return Q(**{f"{through}__{name}".removeprefix("__"): True for name in needs})


def program_may(request: HttpRequest, act: Act) -> bool:
    """Whether the request shows the token for it. One that is unset admits nobody."""
    return token_allows(bearer(request), act)


def bearer(request: HttpRequest) -> str:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return given if scheme == "Bearer" else ""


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

    def find(self, user: Actor, name: object, to: Act = Act.READ) -> Row:
        """What the user may not see is not there. What they may not act on is refused."""
        if row := self.visible_to(user).called(name).first():
            require(user, to, row)
            return row
        raise Http404(f"There is no {self.model._meta.verbose_name} {name}.")


class BySlug(Listed[Row]):
    def called(self, name: str) -> Self:
        return self.filter(slug__iexact=name)
