"""A competition's bots, ladders and tournaments carry its slug: `agent@cs101`.

No name that is typed holds the sign, so no name can clash with, or betray, another competition's.
"""

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, RegexValidator

from ladder.accounts.models import plain_name

SIGN = "@"
LONGEST_COMPETITION = 40
ROOM_FOR_COMPETITION = len(SIGN) + LONGEST_COMPETITION
_PLAIN = "[A-Za-z0-9][A-Za-z0-9_-]*"
full_name = RegexValidator(rf"\A{_PLAIN}({SIGN}{_PLAIN})?\Z", plain_name.message)


def own_part(name: str) -> str:
    return name.partition(SIGN)[0]


def competition_part(name: str) -> str:
    """Empty in the arena."""
    return name.partition(SIGN)[2]


def joined(own: str, competition: object) -> str:
    return f"{own}{SIGN}{competition}" if competition else own


def qualified(typed: str, competition: object, longest: int) -> str:
    """The full name for a new one, which may be typed in full already."""
    own = own_part(typed)
    if typed.lower() not in (own.lower(), joined(own, competition).lower()):
        raise ValidationError(plain_name.message)
    plain_name(own)
    MaxLengthValidator(longest)(own)
    return joined(own, competition)
