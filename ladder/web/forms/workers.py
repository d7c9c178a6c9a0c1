from django import forms

from ladder.bots.models import LONGEST_NAME
from ladder.competitions.models import Competition
from ladder.rulings.models import LONGEST_REASON


class WorkerKeyForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    competition = forms.ModelChoiceField(
        Competition.objects.filter(archived_at=None).order_by("slug"),
        to_field_name="slug",
        label="Plays for",
        empty_label="The whole site",
        required=False,
    )


class PlayAgainForm(forms.Form):
    reason = forms.CharField(label="Reason, shown to everyone", max_length=LONGEST_REASON)
    since = forms.DateTimeField(
        label="Only those that ended since (UTC, optional)",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )
