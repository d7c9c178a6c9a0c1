from django import forms

from ladder import starters
from ladder.web.forms.base import SiteForm, game_choices


class StarterForm(SiteForm, forms.Form):
    game = forms.ChoiceField(choices=game_choices)
    language = forms.ChoiceField(
        choices=[(each.id, each.title) for each in starters.STARTERS.values()]
    )
    template = forms.ChoiceField(choices=list(starters.TEMPLATES.items()))
    name = forms.RegexField(starters.NAME, error_messages={"invalid": starters.NAME_RULE})
