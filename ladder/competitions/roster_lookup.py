"""Which person, and which team, a roster's line means."""

from collections import defaultdict
from collections.abc import Sequence

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower

from ladder.accounts.models import User
from ladder.competitions import newcomers
from ladder.competitions.models import Competition, Participant, Team, team_key
from ladder.competitions.roster_file import Person


class People:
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
        users = newcomers.known_to(competition)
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


class Teams:
    """A team keeps its code, so neither its members nor a roster lose it by renaming it."""

    def __init__(
        self, competition: Competition, everyone: list[Participant], cells: dict[str, str]
    ) -> None:
        """`cells` has the team column by user's name."""
        teams = list(competition.teams.competing())
        self.by_key = {team.key: team for team in teams}
        self.by_key |= {team.roster_key: team for team in teams if team.roster_key}
        going_to = defaultdict(set)
        for one in everyone:
            if one.team and not one.team.is_unnamed and str(one) in cells:
                going_to[one.team].add(cells[str(one)])
        listed = {self.by_key.get(team_key(cell)) for cell in cells.values()}
        whole = defaultdict(list)
        for team, (name, *others) in going_to.items():
            if name and not others and team not in listed and team_key(name) not in self.by_key:
                whole[name].append(team)
        # All of one team, and of no other, are under a name that is new.
        self.renamed = {found[0]: name for name, found in whole.items() if len(found) == 1}
        self.by_key |= {team_key(name): team for team, name in self.renamed.items()}

    def name_for(self, cell: str) -> str:
        """What the site calls it, before any renaming."""
        team: Team | None = self.by_key.get(team_key(cell))
        return team.name if team else cell
