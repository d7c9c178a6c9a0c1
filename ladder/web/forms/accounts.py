from django import forms

from ladder.accounts.models import TOKEN_NAME_LENGTH, User


class TokenForm(forms.Form):
    name = forms.CharField(label="Name (optional)", max_length=TOKEN_NAME_LENGTH, required=False)


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="New address", max_length=User._meta.get_field("email").max_length
    )
