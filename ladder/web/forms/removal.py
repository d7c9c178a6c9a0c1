from django import forms

from ladder.accounts import passwords
from ladder.bots.models import LONGEST_FULL_NAME
from ladder.web.forms.base import SiteForm


class RenameForm(SiteForm, forms.Form):
    name = forms.CharField(max_length=LONGEST_FULL_NAME)


class EraseForm(SiteForm, forms.Form):
    password = forms.CharField(
        label="Your password",
        max_length=passwords.LONGEST,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
