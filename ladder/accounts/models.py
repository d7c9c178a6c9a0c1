from functools import cached_property

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from knox.models import AuthToken

from ladder import access
from ladder.access import Act, Place, Role

# Names stand in addresses, file names and terminals, so they are kept plain.
plain_name = RegexValidator(
    r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z",
    "Use letters, digits, hyphens and underscores, and start with a letter or a digit.",
)
TOKEN_NAME_LENGTH = 60
# An erased person's name begins so, as none that is typed may.
ERASED = "_erased-"


def printable(text: str) -> None:
    if not text.isprintable():
        raise ValidationError("Use one line of printable characters.")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)

    def not_erased(self) -> models.QuerySet["User"]:
        return self.exclude(username__startswith=ERASED)


class User(AbstractBaseUser):
    username = models.CharField("name", max_length=40, unique=True, validators=[plain_name])
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(
        "may log in", default=True, help_text="Off while a sign-up waits for approval."
    )
    is_organiser = models.BooleanField(
        default=False, help_text="Runs ladders and tournaments, and sees every source and log."
    )
    is_convener = models.BooleanField(
        "may create competitions", default=False, help_text="And is the host of those."
    )
    date_joined = models.DateTimeField(default=timezone.now)

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="user_name_in_any_case",
                violation_error_message="That name is taken.",
            )
        ]

    @cached_property
    def places(self) -> dict[int, Place]:
        """In competitions, by their ids. It is read once for a request."""
        rows = self.participations.filter(left_at=None).values_list("competition", "role", "team")
        return {pk: Place(Role[role.upper()], team) for pk, role, team in rows}

    def forget_places(self) -> None:
        vars(self).pop("places", None)

    # Django's admin asks these three.
    @property
    def is_staff(self) -> bool:
        return access.may(self, Act.ADMINISTER)

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class TokenDetails(models.Model):
    """What knox's row has no place for. A token without one gets it when it is next used."""

    token = models.OneToOneField(
        AuthToken, models.CASCADE, primary_key=True, related_name="details"
    )
    name = models.CharField(max_length=TOKEN_NAME_LENGTH, blank=True, validators=[printable])
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "token details"

    def __str__(self) -> str:
        return self.name


class Notice(models.Model):
    """Something that a user should know: a bot was benched, a tournament needs a hand."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    text = models.TextField()
    # The path of the page that has more; empty if none has.
    link = models.CharField(max_length=200, blank=True)
    # It is shown only while its user can see this.
    competition = models.ForeignKey(
        "competitions.Competition", models.CASCADE, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)

    objects = access.Listed.as_manager()

    def __str__(self) -> str:
        return self.text
