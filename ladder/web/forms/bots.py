from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from engines import get_game
from ladder.bots import naming
from ladder.bots.models import LONGEST_FULL_NAME, LONGEST_NAME, Bot
from ladder.competitions.models import LONGEST_TEAM_NAME, Team
from ladder.competitions.names import LONGEST_COMPETITION
from ladder.ladders.models import Ladder
from ladder.matches.challenges import MOST_GAMES
from ladder.web.forms.base import BotField, Prose, SiteForm, game_choices
from ladder.web.forms.terms import OptionsField, RulesField


class DescriptionForm(SiteForm, forms.Form):
    description = Prose(max_length=2000, required=False)


class NewBotForm(SiteForm, forms.Form):
    name = forms.CharField(
        max_length=LONGEST_NAME, help_text="Letters, digits, hyphens and underscores."
    )
    game = forms.ChoiceField(choices=game_choices)
    kind = forms.ChoiceField(
        label="Where it runs",
        choices=[
            (Bot.Kind.HOSTED, "Hosted: you upload it, and this site runs it"),
            (Bot.Kind.REMOTE, "Remote: it runs on your machine, and dials in"),
        ],
        initial=Bot.Kind.HOSTED,
        widget=forms.RadioSelect,
    )
    description = Prose(max_length=2000, required=False)
    enter = forms.BooleanField(label="Enter it on its game's ladder", initial=True, required=False)

    def __init__(self, team: Team | None, *args: Any, **kwargs: Any) -> None:
        """With a team, the bot is for its competition."""
        super().__init__(*args, **kwargs)
        self.ladder = None
        if team is None:
            return
        fields: Any = self.fields
        competition = team.competition
        fields["game"].choices = [each for each in game_choices() if each[0] == competition.game]
        if not team.of_hosts:
            fields["kind"].choices = [
                c for c in fields["kind"].choices if c[0] in competition.kinds
            ]
        self.ladder = Ladder.objects.filter(competition=competition).order_by("pk").first()
        fields["enter"].label = f"Enter it on the ladder {self.ladder}"
        fields["enter"].initial = not team.of_hosts
        if self.ladder is None:
            del fields["enter"]


class BotFilterForm(SiteForm, forms.Form):
    name = forms.CharField(max_length=LONGEST_FULL_NAME, required=False)
    owner = forms.CharField(max_length=40, required=False)
    competition = forms.CharField(max_length=LONGEST_COMPETITION, required=False)
    team = forms.CharField(max_length=LONGEST_TEAM_NAME, required=False)
    game = forms.ChoiceField(choices=lambda: [("", "Any"), *game_choices()], required=False)
    kind = forms.ChoiceField(choices=[("", "Any"), *Bot.Kind.choices], required=False)


class ChosenBotForm(SiteForm, forms.Form):
    bot = BotField()


class ComparisonForm(SiteForm, forms.Form):
    new = forms.IntegerField(min_value=1, max_value=10**9)
    old = forms.IntegerField(min_value=1, max_value=10**9)
    elo1 = forms.IntegerField(label="Gain", min_value=1, required=False)


class ChallengeForm(SiteForm, forms.Form):
    def __init__(self, game_id: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        counts = get_game(game_id).player_counts
        self.seats = [f"seat{number}" for number in range(counts[-1])]
        for number, name in enumerate(self.seats):
            self.fields[name] = forms.CharField(
                max_length=naming.LONGEST,
                label=f"Seat {number}",
                required=number < counts[0],
                widget=forms.TextInput({"list": "bot-names", "autocomplete": "off"}),
            )
        self.fields["rules_version"] = RulesField(game_id, "Those that the bots compete under")
        self.fields["options"] = OptionsField(game_id)
        self.fields["games"] = forms.IntegerField(
            min_value=1, max_value=MOST_GAMES, initial=1, required=False, help_text="Seats rotate."
        )
        self.fields["seed"] = forms.CharField(
            required=False, help_text="Any text, or a replay's seed. The same seed deals the same."
        )

    def clean(self) -> None:
        typed = self.cleaned_data
        typed["games"], typed["bots"] = typed.get("games") or 1, []
        for seat in self.seats:
            try:
                if name := typed.pop(seat, ""):
                    typed["bots"].append(naming.bot_or_version(self.user, name))
            except ValidationError as error:
                self.add_error(seat, error)
