"""The inputs for the version of a game's rules, for its options and for its clock."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from engines import game_ids, get_game
from ladder.terms import DAY_MS, default_clock

CLOCK_LABELS = {
    "start_ms": "To start",
    "bank_ms": "Bank",
    "increment_ms": "Added per move",
    "lag_ms": "Remote lag per move",
    "total_ms": "Most in all",
}


class Parts(forms.Widget):
    template_name = "parts/inputs.html"
    use_fieldset = True

    def parts(self, name: str, value: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        raise NotImplementedError

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return {"parts": list(self.parts(name, value or {}))}


@cache
def _option_schemas(game_id: str) -> dict[str, dict[str, Any]]:
    schema = get_game(game_id).schemas()["options"]
    return schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]


class OptionInputs(Parts):
    """The options of one game; or of all, of which site.js shows the chosen one's."""

    def __init__(self, game: str | None) -> None:
        super().__init__()
        self.game = game

    def parts(self, name: str, value: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        for game in game_ids():
            if self.game and game != self.game:
                continue
            for option, schema in _option_schemas(game).items():
                yes_or_no = [False, True] if schema.get("type") == "boolean" else None
                yield {
                    "name": f"{name}-{game}-{option}",
                    "label": option.replace("_", " ").capitalize(),
                    "value": value.get(option, schema.get("default")),
                    "choices": schema.get("enum", yes_or_no),
                    "game": game,
                }

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[str, str]:
        prefix = f"{name}-{self.game or data.get('game')}-"
        typed = {key: data[key].strip() for key in data if key.startswith(prefix)}
        return {key.removeprefix(prefix): text for key, text in typed.items() if text}


class OptionsField(forms.Field):
    def __init__(self, game: str | None = None) -> None:
        super().__init__(required=False, widget=OptionInputs(game))


class RulesField(forms.TypedChoiceField):
    """The versions of one game, or of any. `usual` names the choice that leaves it open."""

    def __init__(self, game: str | None, usual: str = "The newest") -> None:
        games = [get_game(each) for each in game_ids() if game in (None, each)]
        versions = sorted({version for each in games for version in each.rules_versions})
        choices = [("", usual), *((version, f"Version {version}") for version in versions)]
        super().__init__(
            label="Rules", choices=choices, coerce=int, empty_value=None, required=False
        )


class ClockInputs(Parts):
    def parts(self, name: str, value: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        for part, given in (default_clock() | dict(value)).items():
            # Numbers are stored milliseconds, and text is what was typed.
            shown = f"{given / 1000:.10g}" if isinstance(given, int) else given
            yield {"name": f"{name}-{part}", "label": CLOCK_LABELS[part], "value": shown}

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> dict[str, str]:
        typed = {part: data.get(f"{name}-{part}", "").strip() for part in CLOCK_LABELS}
        return {part: text for part, text in typed.items() if text}


class ClockField(forms.Field):
    def __init__(self) -> None:
        help_text = "In seconds, for each seat. A bank above the usual most in all raises that too."
        super().__init__(required=False, widget=ClockInputs, help_text=help_text)

    def to_python(self, value: Any) -> dict[str, int]:
        return {part: self._milliseconds(part, text) for part, text in value.items()}

    def _milliseconds(self, part: str, text: str) -> int:
        try:
            return round(1000 * forms.FloatField(min_value=0, max_value=DAY_MS / 1000).clean(text))
        except ValidationError:
            raise ValidationError(
                f"{CLOCK_LABELS[part]}: give seconds, such as 30 or 0.1, up to a day."
            ) from None
