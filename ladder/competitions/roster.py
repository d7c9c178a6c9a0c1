"""Brings a competition's members into line with a roster: first as a plan, and then in fact."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import OuterRef, Subquery

from ladder import access
from ladder.access import Act, Actor
from ladder.accounts import mail
from ladder.accounts import services as accounts
from ladder.accounts.models import User
from ladder.api.errors import Conflict
from ladder.api.staleness import Stale
from ladder.competitions import log, moves, newcomers, people, roster_lookup, services, teams
from ladder.competitions.models import MOST_MEMBERS, Competition, Participant, Team, team_key
from ladder.competitions.roster_file import MOST_MESSAGES, Person

DETAILS = ("name", "email", "student_id")


@dataclass
class Step:
    """What becomes of one line. `member` is unsaved if they are new here."""

    row: Person
    member: Participant
    # What the site calls the line's team; empty if the line has none.
    team: str
    # In words; none if nothing changes.
    changes: list[str]
    joins: bool

    @property
    def moves(self) -> bool:
        return bool(self.team) and self.team != str(self.member.team or "")


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    leaving: list[Participant] = field(default_factory=list)
    staff: list[Participant] = field(default_factory=list)
    renamed: dict[Team, str] = field(default_factory=dict)
    # They have bots, and would be left with nobody.
    abandoned: list[Team] = field(default_factory=list)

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
    found = _people_of(rows, roster_lookup.People(competition, everyone, rows))
    cells = {name: row.team for name, (row, _) in found.items()}
    known = roster_lookup.Teams(competition, everyone, cells)
    made = Plan(renamed=known.renamed)
    for row, member in found.values():
        if member.role != Participant.Role.MEMBER and not member.left_at:
            made.staff.append(member)
        else:
            made.steps.append(_step(row, member, known))
    absent = [one for one in everyone if one.team_id and str(one) not in found]
    made.leaving = [one for one in absent if one.on_roster and not keep_others]
    staying = set(absent) - set(made.leaving)
    sizes = Counter(step.team or str(step.member.team or "") for step in made.steps)
    sizes.update(str(one.team) for one in staying)
    _check_sizes(competition, sizes)
    owning = competition.teams.competing().filter(is_active=True, bots__isnull=False).distinct()
    made.abandoned = [team for team in owning.order_by("key") if not sizes[team.name]]
    return made


def _people_of(
    rows: Sequence[Person], finder: roster_lookup.People
) -> dict[str, tuple[Person, Participant]]:
    """By user's name."""
    found: dict[str, tuple[Person, Participant]] = {}
    problems = []
    for row in rows:
        try:
            member = finder.member_for(row)
            if (first := found.setdefault(str(member), (row, member))[0]) != row:
                raise ValidationError(f"It is {member} again, as line {first.line} is.")
            # A sheet of marks gives a team of one by the name that the site gave it.
            if row.team and row.team != str(member.team):
                teams.check_name(row.team)
        except ValidationError as problem:
            problems.append(f"Line {row.line}: {problem.messages[0]}")
    if problems:
        raise ValidationError({"file": problems[:MOST_MESSAGES]})
    return found


def _step(row: Person, member: Participant, known: roster_lookup.Teams) -> Step:
    """An empty cell changes nothing."""
    step = Step(row, member, known.name_for(row.team), [], joins=not member.team_id)
    if member.user.pk is None:
        step.changes.append("a new account")
    elif member.pk is None:
        doubt = "" if getattr(member.user, "confirmed", 0) else ", whose address is not confirmed"
        step.changes.append(f"has an account{doubt}")
    elif member.left_at:
        step.changes.append("comes back")
    else:
        for name in DETAILS:
            if (value := getattr(row, name)) and value != getattr(member, name):
                step.changes.append(f"{name.replace('_', ' ')}: {value}")
    if step.moves:
        step.changes.append(f"team: {row.team}")
    elif member.team in known.renamed:
        step.changes.append(f"{member.team} is renamed {row.team}")
    return step


def _check_sizes(competition: Competition, sizes: Counter[str]) -> None:
    problems = [
        f"The team {name} would have {size} members, of {competition.team_size} allowed."
        for name, size in sizes.items()
        if name and size > competition.team_size
    ]
    if sizes.total() > MOST_MEMBERS:
        problems = [f"A competition has at most {MOST_MEMBERS} members."]
    if problems:
        raise ValidationError({"file": problems[:MOST_MESSAGES]})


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
    _seat_in_teams(competition, made)
    moves.go_solo(competition, [step.member for step in changed if step.member.team is None])
    text, link = f"You are a member of {competition.heading}.", competition.get_absolute_url()
    accounts.notify_each([step.member.user_id for step in made.joining], text, link, competition.pk)
    log.note(user, competition, f"Loaded a roster: {made.summary}.")
    return made


def _seat_in_teams(competition: Competition, made: Plan) -> None:
    cells = {step.team: step.row.team for step in made.steps if step.team}
    named = moves.teams_called(competition, cells)
    moves.move({step.member: named[step.team] for step in made.steps if step.moves})
    for name, team in named.items():
        team.roster_key = team_key(cells[name])
        if team in made.renamed:
            team.name, team.key = cells[name], team.roster_key
    Team.objects.bulk_update(named.values(), ["name", "key", "roster_key"], batch_size=200)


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
