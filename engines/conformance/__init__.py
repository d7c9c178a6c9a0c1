"""What every game must satisfy, under each version of its rules. `ladder game check` runs it."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from engines import points
from engines.conformance import bots, encoding, leaks, play, set_up
from engines.conformance.tables import Failed, NotChecked, Table, tables_of
from engines.contract import Game
from engines.playing import Unplayable
from engines.registry import describe

__all__ = ["Verdict", "check"]

Check = Callable[[Any], None]


class Verdict(NamedTuple):
    rules_version: int
    check: str
    result: Literal["passed", "failed", "not checked"]
    cause: str = ""
    # What was raised, for its traceback.
    error: BaseException | None = None


class _TooSlow(BaseException):
    """No Exception, so that the game's own code does not swallow it."""


def check(game: Game, seconds: int = 0) -> Iterator[Verdict]:
    """A verdict for each check and version. `seconds` limits a check at one table, if given."""
    for version in game.rules_versions:
        yield from check_version(game.under(version), seconds)


def check_version(game: Game, seconds: int = 0) -> Iterator[Verdict]:
    tables = tables_of(game)
    first = _run(game, play.a_game_can_be_played_to_its_end, tables, seconds)
    yield first
    for each, subjects in _later_checks(game, tables):
        if first.result == "passed":
            yield _run(game, each, subjects, seconds)
        else:
            yield Verdict(game.rules_version, _name(each), "not checked", "It needs a whole game.")


def _later_checks(game: Game, tables: list[Table]) -> Iterator[tuple[Check, Sequence[object]]]:
    for each in (*play.CHECKS, *leaks.CHECKS, *bots.CHECKS):
        yield each, tables
    if points.are_explained(game):
        yield play.points_by_cause_add_up_to_the_scores, tables
    if game.has_encoding:
        for each in encoding.CHECKS:
            yield each, tables
        yield encoding.the_encoding_is_the_same_under_every_version, [game]
    yield set_up.components_fit_their_schema_and_survive_json, [game]
    yield set_up.a_wrong_set_up_is_refused_with_the_cause, [game]
    if "round_cap" in game.options_type.__struct_fields__:
        yield set_up.a_round_cap_works_alike_in_every_game_that_has_one, [game]
    yield set_up.other_processes_with_other_hash_seeds_play_the_same_games, [game]


def _run(game: Game, each: Check, subjects: Sequence[object], seconds: int) -> Verdict:
    """It stops at the first table that fails."""
    verdict = Verdict(game.rules_version, _name(each), "passed")
    for subject in subjects:
        try:
            with _within(seconds):
                each(subject)
        except NotChecked as reason:
            return verdict._replace(result="not checked", cause=str(reason))
        except (Exception, SystemExit, _TooSlow) as error:
            ours = isinstance(error, Failed | Unplayable | points.WrongPoints | _TooSlow)
            where = f"With {subject}: " if isinstance(subject, Table) else ""
            cause = where + (str(error) if ours else describe(error))
            return verdict._replace(result="failed", cause=cause, error=error)
    return verdict


def _name(each: Check) -> str:
    return each.__name__.replace("_", " ")


@contextmanager
def _within(seconds: int) -> Iterator[None]:
    """Only a signal gets out of an endless loop in the rules. Windows has none."""
    if not (seconds and hasattr(signal, "SIGALRM")):
        yield
        return

    def give_up(*_: object) -> None:
        raise _TooSlow(f"It was still running after {seconds} s. Do the rules loop?")

    before = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, before)
