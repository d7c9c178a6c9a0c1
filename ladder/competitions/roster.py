"""Brings a competition's members into line with a roster: first as a plan, and then in fact."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Lower

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.api.staleness import Stale
from ladder.competitions import log, moves, newcomers, people, services, teams
from ladder.competitions.models import MOST_MEMBERS, Competition, Participant, team_key
from ladder.competitions.roster_file import Person

DETAILS = ("name", "email", "student_id")
MOST_PROBLEMS = 20


@dataclass
class Step:
    """What becomes of one line. `member` is unsaved if they are new here."""

    row: Person
    member: Participant
    # In words; none if nothing changes.
    changes: list[str]
    joins: bool


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    leaving: list[Participant] = field(default_factory=list)
    staff: list[Participant] = field(default_factory=list)

    @property
    def joining(self) -> list[Step]:
        return [step for step in self.steps if step.joins]

    @property
    def changing(self) -> list[Step]:
        return [step for step in self.steps if step.changes and not step.joins]

    @property
    def unchanged(self) -> int:
        return sum(not step.changes for step in self.steps)

    @property
    def summary(self) -> str:
        return (
            f"{len(self.joining)} added, {len(self.changing)} changed, "
            f"{len(self.leaving)} removed, {self.unchanged} unchanged"
        )

    @property
    def digest(self) -> str:
        told = [(str(step.member), step.changes) for step in self.steps], [*map(str, self.leaving)]
        return sha256(repr(told).encode()).hexdigest()


def plan(
    user: Actor, competition: Competition, rows: Sequence[Person], *, keep_others: bool = False
) -> Plan:
    """Those whom an earlier roster had, and this one lacks, leave unless `keep_others`."""
    access.require(user, Act.HOST, competition)
    everyone = list(competition.participants.select_related("user", "team").order_by("pk"))
    finder, made, problems = _Finder(competition, everyone, rows), Plan(), []
    lines: dict[str, int] = {}
    for row in rows:
        try:
            member = finder.member_for(row)
            if (first := lines.setdefault(str(member), row.line)) != row.line:
                raise ValidationError(f"It is {member} again, as line {first} is.")
            if member.role != Participant.Role.MEMBER and not member.left_at:
                made.staff.append(member)
            else:
                made.steps.append(Step(row, member, _changes(row, member), not member.team_id))
        except ValidationError as problem:
            problems.append(f"Line {row.line}: {problem.messages[0]}")
    absent = [one for one in everyone if one.team_id and str(one) not in lines]
    made.leaving = [one for one in absent if one.on_roster and not keep_others]
    problems += _too_many(competition, made, set(absent) - set(made.leaving))
    if problems:
        raise ValidationError({"file": problems[:MOST_PROBLEMS]})
    return made


class _Finder:
    """Who a line is: a member by student id or address, else a user by address, else new."""

    def __init__(
        self, competition: Competition, everyone: list[Participant], rows: Sequence[Person]
    ) -> None:
        self.competition = competition
        self.by_user = {one.user_id: one for one in everyone}
        self.by_email = {one.email: one for one in everyone if one.email}
        # One who is present comes last, and so takes an id that another had before.
        gone_first = sorted(everyone, key=lambda one: one.left_at is None)
        self.by_id = {one.student_id.casefold(): one for one in gone_first if one.student_id}
        self.taken = set(User.objects.values_list(Lower("username"), flat=True))
        # Another host holds the link to an account that their roster made.
        unclaimed = Participant.objects.filter(newcomers.UNCLAIMED).values("user")
        users = User.objects.filter(access.those_who_might(Act.JOIN)).exclude(pk__in=unclaimed)
        confirmed = EmailAddress.objects.filter(user=OuterRef("pk"), primary=True, verified=True)
        self.accounts = defaultdict(list)
        for user in users.annotate(address=Lower("email"), confirmed=Exists(confirmed)).filter(
            address__in=[row.email for row in rows if row.email]
        ):
            self.accounts[user.address].append(user)

    def member_for(self, row: Person) -> Participant:
        by_id, by_email = self.by_id.get(row.student_id.casefold()), self.by_email.get(row.email)
        if by_id and by_id.left_at and row.email and by_id != by_email:
            # A host removes a wrong account, and then corrects the address.
            by_id = None
        if by_id and by_email and by_id != by_email and not by_email.left_at:
            raise ValidationError(f"The student id is {by_id}'s, and the email is {by_email}'s.")
        if known := by_id or by_email:
            return known
        if user := self._account(row.email):
            return self.by_user.get(user.pk) or Participant(competition=self.competition, user=user)
        name = newcomers.free_name(row.name, row.email, self.taken)
        user = User(username=name, email=row.email, password=make_password(None))
        return Participant(competition=self.competition, user=user, is_newcomer=True)

    def _account(self, email: str) -> User | None:
        found = self.accounts[email]
        found = [user for user in found if user.pk in self.by_user] or found
        found = [user for user in found if user.confirmed] or found
        if len(found) > 1:
            raise ValidationError(
                f"Several accounts have {email}. Add the right one as a member by its name first."
            )
        return found[0] if found else None


def _changes(row: Person, member: Participant) -> list[str]:
    changes = []
    if member.user.pk is None:
        changes.append("a new account")
    elif member.pk is None:
        sure = getattr(member.user, "confirmed", False)
        changes.append("has an account" + ("" if sure else ", whose address is not confirmed"))
    elif member.left_at:
        changes.append("comes back")
    else:
        for name in DETAILS:
            if (value := getattr(row, name)) and value != getattr(member, name):
                changes.append(f"{name.replace('_', ' ')}: {value}")
    if _moves(row, member):
        teams.check_name(row.team)
        changes.append(f"team: {row.team}")
    return changes


def _moves(row: Person, member: Participant) -> bool:
    """An empty cell leaves a member where they are."""
    return bool(row.team) and not (member.team and member.team.key == team_key(row.team))


def _too_many(competition: Competition, made: Plan, staying: set[Participant]) -> list[str]:
    if len(made.steps) + len(staying) > MOST_MEMBERS:
        return [f"A competition has at most {MOST_MEMBERS} members."]
    names = [step.row.team or str(step.member.team or "") for step in made.steps]
    names += [str(one.team) for one in staying]
    spelt = {team_key(name): name for name in names}
    return [
        f"The team {spelt[key]} would have {size} members, of {competition.team_size} allowed."
        for key, size in Counter(map(team_key, names)).items()
        if key and size > competition.team_size
    ]


@transaction.atomic
def load(
    user: Actor,
    competition: Competition,
    rows: Sequence[Person],
    *,
    keep_others: bool = False,
    send_mail: bool = True,
    previewed: str = "",
) -> Plan:
    """`previewed` is the digest of the plan that the host saw, if they saw one."""
    competition = services.lock(user, Act.HOST, competition)
    made = plan(user, competition, rows, keep_others=keep_others)
    if previewed and previewed != made.digest:
        raise Stale("Nothing was done, because the members have changed since that preview.")
    people.take_out(made.leaving, by_a_host=True)
    changed = _save_members(made, send_mail and mail.is_set_up())
    moving = [step for step in changed if _moves(step.row, step.member)]
    named = moves.teams_called(competition, {step.row.team for step in moving})
    moves.move({step.member: named[step.row.team] for step in moving})
    moves.go_solo(competition, [step.member for step in changed if step.member.team is None])
    text, link = f"You are a member of {competition.heading}.", competition.get_absolute_url()
    accounts.notify_each([step.member.user_id for step in made.joining], text, link, competition.pk)
    log.note(user, competition, f"Loaded a roster: {made.summary}.")
    return made


def _save_members(made: Plan, mails: bool) -> list[Step]:
    """Returns the steps that change anything."""
    try:
        User.objects.bulk_create(s.member.user for s in made.steps if s.member.user.pk is None)
    except IntegrityError:
        raise Conflict("Someone took one of the new names just now. Load it again.") from None
    steps = [step for step in made.steps if step.changes]
    for step in steps:
        _take_details(step, mails)
    known = [step.member for step in steps if step.member.pk]
    Participant.objects.bulk_create(step.member for step in steps if not step.member.pk)
    columns = [*DETAILS, "role", "left_at", "was_removed", "welcome_mail"]
    Participant.objects.bulk_update(known, columns, batch_size=200)
    listed = [step.member.pk for step in made.steps]
    Participant.objects.filter(pk__in=listed).update(on_roster=True)
    # Until someone uses an account, the roster's word on its address stands.
    unclaimed = newcomers.awaited().filter(pk__in=[member.pk for member in known])
    address = unclaimed.filter(user=OuterRef("pk")).values("email")
    User.objects.filter(pk__in=unclaimed.values("user")).update(email=Subquery(address))
    return steps


def _take_details(step: Step, mails: bool) -> None:
    member, row = step.member, step.row
    if mails and row.email and (step.joins or row.email != member.email):
        member.welcome_mail = Participant.Mail.DUE
    for name in DETAILS:
        setattr(member, name, getattr(row, name) or getattr(member, name))
    member.role, member.left_at, member.was_removed = Participant.Role.MEMBER, None, False
