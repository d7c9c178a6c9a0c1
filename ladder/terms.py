"""The terms of play that a match, a contest and a competition all have."""

from typing import Annotated, Any

import msgspec
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from engines import SetupError, game_ids, get_game
from engines.messages import Clock, Limits

DAY_MS = 24 * 60 * 60 * 1000
Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=DAY_MS)]
MAY_BE_ZERO = {"increment_ms", "lag_ms"}


def known_game(game_id: str) -> None:
    try:
        get_game(game_id)
    except SetupError as error:
        raise ValidationError(str(error)) from None


def fewest_players(game_id: str) -> int:
    """A guess for a game that is broken or gone, whose contests are shown but stand still."""
    return get_game(game_id).player_counts[0] if game_id in game_ids() else 2


def default_clock() -> dict[str, int]:
    return msgspec.to_builtins(Clock())


def complete_clock(given: Any) -> dict[str, int]:
    """The default clock with the given parts changed."""
    try:
        parts = msgspec.convert(given or {}, dict[str, Milliseconds])
    except msgspec.ValidationError as error:
        raise ValidationError(f"Give whole milliseconds, up to a day: {error}.") from None
    clock = default_clock()
    for name, value in parts.items():
        if name not in clock:
            raise ValidationError(f"A clock has {', '.join(clock)}; it has no {name!r}.")
        if value == 0 and name not in MAY_BE_ZERO:
            raise ValidationError(f"With {name} at 0, every bot would time out.")
    return _with_a_bank_that_runs(clock | parts)


def _with_a_bank_that_runs(clock: dict[str, int]) -> dict[str, int]:
    """The total caps the bank. One that was left alone grows, and one that was chosen stands."""
    usual = Clock()
    if clock["total_ms"] == usual.total_ms < clock["bank_ms"]:
        room_for_increments = usual.total_ms - usual.bank_ms
        return clock | {"total_ms": min(clock["bank_ms"] + room_for_increments, DAY_MS)}
    return clock | {"bank_ms": min(clock["bank_ms"], clock["total_ms"])}


# The fields of `Terms`, which a competition hands to its contests, and a contest to its matches.
TERMS = ("game", "rules_version", "options", "clock", "memory_mb")


class Terms(models.Model):
    game = models.CharField(max_length=40, validators=[known_game])
    rules_version = models.PositiveSmallIntegerField(
        blank=True, help_text="The version of the game's rules. By default, the newest."
    )
    options = models.JSONField(default=dict, blank=True)
    clock = models.JSONField(default=default_clock, blank=True)
    memory_mb = models.PositiveIntegerField(
        default=Limits().memory_mb,
        validators=[MinValueValidator(256), MaxValueValidator(65536)],
        help_text="For each hosted bot.",
    )

    class Meta:
        abstract = True

    def clean(self) -> None:
        """Check the rules, the options and the clock, and fill in their defaults."""
        try:
            self.clock = complete_clock(self.clock)
        except ValidationError as error:
            raise ValidationError({"clock": error}) from None
        if self.game in game_ids():
            try:
                game = get_game(self.game, self.rules_version)
            except SetupError as error:
                raise ValidationError({"rules_version": str(error)}) from None
            self.rules_version = game.rules_version
            try:
                options = game.parse_options(self.options or {})
            except SetupError as error:
                raise ValidationError({"options": str(error)}) from None
            self.options = msgspec.to_builtins(options)

    def check_table_size(self, size: int | None, field: str = "table_size") -> None:
        if self.game in game_ids() and size is not None:
            try:
                get_game(self.game).check_players(size)
            except SetupError as error:
                raise ValidationError({field: str(error)}) from None
