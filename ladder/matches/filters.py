"""The filters of a list of matches, as a query gives them. The API and the page both read these."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from engines import game_ids
from ladder.access import Actor
from ladder.bots.models import Bot, BotVersion
from ladder.competitions.models import Competition
from ladder.matches.models import Contest, Match
from ladder.matches.search import Result, Search
from ladder.terms import known_game

MOST_REPEATS = 10
LARGEST_NUMBER = 2**31 - 1
# Each of these filters is about the one named beside it.
NEEDS = {
    "opponent": "bot",
    "version": "bot",
    "result": "bot",
    "forfeited": "bot",
    "season": "ladder",
}
RESULT_SPELLINGS = {
    Result.WON: ["win", "wins", "winner", "victory"],
    Result.LOST: ["loss", "losses", "lose", "loses", "defeat"],
    Result.TIED: ["tie", "ties", "draw", "draws", "drawn", "drew"],
    Result.FORFEITED: ["forfeit", "forfeits"],
}
# The kind of contest that a purpose is for, where they are not called the same.
KIND_OF = {Match.Purpose.PRACTICE.value: Contest.Kind.MILESTONE.value}
YES_OR_NO = {"true": ["on", "yes", "1"], "false": ["off", "no", "0"]}


class Filter(forms.Field):
    """A parameter that may be repeated. It cleans to a list of its distinct values."""

    widget = forms.MultipleHiddenInput

    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, help_text=help_text)

    def spell(self, text: str) -> str:
        return text

    def read(self, text: str) -> Any:
        return text

    def prepare_value(self, value: Iterable[str] | None) -> list[str]:
        given = (text.strip() for text in value or ())
        return list(dict.fromkeys(self.spell(text) for text in given if text))

    def to_python(self, value: Iterable[str] | None) -> list[Any]:
        given = self.prepare_value(value)
        if len(given) > MOST_REPEATS:
            raise ValidationError(f"Give at most {MOST_REPEATS} values.")
        return [self.read(text) for text in given]


class NumberFilter(Filter):
    def read(self, text: str) -> int:
        return forms.IntegerField(min_value=0, max_value=LARGEST_NUMBER).clean(text)


class VersionFilter(NumberFilter):
    def spell(self, text: str) -> str:
        """Pages show a version as v2."""
        return text.lower().removeprefix("v") or text


class GameFilter(Filter):
    def spell(self, text: str) -> str:
        return text.lower() if text.lower() in game_ids() else text

    def read(self, text: str) -> str:
        known_game(text)
        return text


class ChoiceFilter(Filter):
    def __init__(
        self, help_text: str, choices: Iterable[str], also: Mapping[Any, list[str]] | None = None
    ) -> None:
        super().__init__(help_text)
        self.choices = list(choices)
        self.spellings = {
            spelling: choice
            for choice in self.choices
            for spelling in [choice, *(also or {}).get(choice, [])]
        }

    def spell(self, text: str) -> str:
        return self.spellings.get(text.lower(), text)

    def read(self, text: str) -> str:
        if text not in self.choices:
            raise ValidationError(f"{text} is not one of: {', '.join(self.choices)}.")
        return text


class MatchFilters(forms.Form):
    """A query that cannot be read has errors. One that names what is not there has `warnings`."""

    bot = Filter("A bot that is seated. If repeated, all of them are.")
    opponent = Filter("A bot in another seat than the first `bot`.")
    result = ChoiceFilter("How the first `bot` did.", Result.values, RESULT_SPELLINGS)
    version = VersionFilter("The number of the version that the first `bot` played.")
    forfeited = ChoiceFilter("Whether the first `bot` forfeited.", YES_OR_NO, YES_OR_NO)
    ladder = Filter("A ladder's slug.")
    season = NumberFilter("The number of a season of the `ladder`.")
    tournament = Filter("A tournament's slug.")
    milestone = Filter("A milestone's slug, with `@` and its competition's.")
    competition = Filter("A competition's slug.")
    game = GameFilter("A game's id.")
    status = ChoiceFilter("How far the match has got.", Match.Status.values)
    purpose = ChoiceFilter("What the match is played for.", Match.Purpose.values)

    def __init__(self, query: QueryDict, user: Actor, paging: Iterable[str] = ()) -> None:
        """`paging` names the parameters that the caller reads itself."""
        super().__init__(query)
        self.user = user
        known = {*self.fields, *paging}
        self.warnings = [
            f"There is no filter called {name}, so it is ignored."
            for name in query
            if name not in known
        ]
        # Once valid: what to look for, or None if no match can fit.
        self.search: Search | None = None

    def require_valid(self) -> None:
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())

    def given(self) -> dict[str, list[Any]]:
        cleaned = self.cleaned_data
        return {name: cleaned[name] for name in MatchFilters.base_fields if cleaned.get(name)}

    def clean(self) -> None:
        given = self.given()
        for name, needed in NEEDS.items():
            if name in given and needed not in given and needed not in self.errors:
                self.add_error(name, f"Name the {needed} that this is about.")
        if not self.errors:
            self.search = self._search(given)

    def contest_called(self, kind: str, name: str) -> Contest | None:
        return Contest.objects.visible_to(self.user).filter(kind=kind).called(name).first()

    def _search(self, given: dict[str, list[Any]]) -> Search | None:
        bots = self._find("bot", given.get("bot", []), self._bot_called)
        opponents = self._find("bot", given.get("opponent", []), self._bot_called)
        columns: dict[str, list[Any]] = {
            name: given[name] for name in ("game", "status", "purpose", "season") if name in given
        }
        kinds = [kind for kind in Contest.Kind.values if kind in given]
        for kind in kinds:
            contests = self._find(kind, given[kind], partial(self.contest_called, kind))
            columns["contest"] = list({contest.pk for contest in contests})
        if "competition" in given:
            found = self._find("competition", given["competition"], self._competition_called)
            columns["competition"] = list({competition.pk for competition in found})
        purposes = {KIND_OF.get(purpose, purpose) for purpose in given.get("purpose", kinds)}
        if len(kinds) > 1 or not set(kinds) <= purposes:
            self.warnings.append("A match is of one kind. Clear one of these filters.")
            return None
        if len(bots) < len(given.get("bot", [])) or not all(columns.values()):
            return None
        versions = self._versions(bots[0], given["version"]) if "version" in given else []
        if ("opponent" in given and not opponents) or ("version" in given and not versions):
            return None
        forfeited = {("true",): True, ("false",): False}.get(tuple(given.get("forfeited", ())))
        return Search(columns, bots, opponents, versions, given.get("result", []), forfeited)

    def _competition_called(self, name: str) -> Competition | None:
        return Competition.objects.visible_to(self.user).called(name).first()

    def _bot_called(self, name: str) -> Bot | None:
        return Bot.objects.visible_to(self.user).called(name).first()

    def _find(self, kind: str, names: list[str], called: Callable[[str], Any]) -> list[Any]:
        rows = {name: called(name) for name in names}
        self.warnings += [f"There is no {kind} called {name}." for name in names if not rows[name]]
        return [row for row in rows.values() if row]

    def _versions(self, bot: Bot, numbers: list[int]) -> list[BotVersion]:
        found = {each.number: each for each in bot.versions.filter(number__in=numbers).defer("log")}
        self.warnings += [f"{bot} has no version {n}." for n in numbers if n not in found]
        return list(found.values())


class FiltersFromAMatch(MatchFilters):
    before = forms.IntegerField(min_value=1, max_value=2**63 - 1, required=False)
