"""Refuses a form whose subject has changed since its page was drawn, and says what changed.

The page notes the facts that its form rests on, in the hidden field `seen`. The view hands them to
the row, and the service that locks the row is refused if they are no longer so. A caller that sends
none, as the API's do, acts on things as they are.
"""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Self

from django import forms
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from ladder.api.errors import Conflict

LONGEST_VALUE_SHOWN = 40
NUMBER_OF = "number_of_"


class Stale(Conflict):
    pass


class Watched(models.Model):
    """A row that services lock before they change it.

    A fact is one of its fields or properties, or counts related rows, as `number_of_versions` does.
    """

    seen: Mapping[str, Any] = {}

    class Meta:
        abstract = True

    def facts(self, names: Iterable[str]) -> dict[str, Any]:
        values = {name: self._fact(name) for name in names}
        return json.loads(json.dumps(values, cls=DjangoJSONEncoder))

    def _fact(self, name: str) -> Any:
        if name.startswith(NUMBER_OF):
            return getattr(self, name.removeprefix(NUMBER_OF)).count()
        value = self.serializable_value(name)
        return value.astimezone(UTC) if isinstance(value, datetime) else value

    def signed_facts(self, names: Iterable[str]) -> str:
        """Signed, so that nobody can ask after other facts than a page showed them."""
        return signing.dumps(self.facts(names), salt=self._meta.label)

    def as_seen(self, posted: Mapping[str, Any]) -> Self:
        try:
            note = posted.get("seen")
            self.seen = signing.loads(note, salt=self._meta.label) if note else {}
        except signing.BadSignature:
            raise PermissionDenied("That page is out of date. Open it again.") from None
        return self

    def locked(self) -> Self:
        """A fresh copy, which no other transaction can lock until this one ends."""
        fresh = type(self)._base_manager.select_for_update(no_key=True).get(pk=self.pk)
        changes = [
            _describe(name, self.seen[name], now)
            for name, now in fresh.facts(self.seen).items()
            if now != self.seen[name]
        ]
        if changes:
            raise Stale(
                f"Nothing was done, because {fresh} has changed since the page was opened: "
                f"{'; '.join(changes)}."
            )
        return fresh


def _describe(name: str, *values: Any) -> str:
    label = name.replace("_", " ")
    before, now = ({True: "yes", False: "no"}[v] if isinstance(v, bool) else v for v in values)
    if all(isinstance(v, str | int) and 0 < len(str(v)) <= LONGEST_VALUE_SHOWN for v in values):
        return f"{label} was “{before}” and is now “{now}”"
    return f"{label} is different"


class WatchedForm(forms.ModelForm):
    """Edits a `Watched` row. It rests on all of its own fields, and on the facts in `also_on`."""

    also_on: list[str] = []

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["seen"] = self.instance.signed_facts([*self.also_on, *self.chosen()])
            self.instance.as_seen(self.data)

    def chosen(self) -> dict[str, Any]:
        """The row's values, which are the form's once it has validated."""
        columns = {field.name for field in self.instance._meta.fields}
        return {name: getattr(self.instance, name, None) for name in self.fields if name in columns}

    def typed_changes(self) -> dict[str, Any]:
        """What its sender changed of what the page showed."""
        chosen, seen = self.chosen(), self.instance.seen
        now = self.instance.facts(chosen)
        return {name: chosen[name] for name in chosen if now[name] != seen.get(name, now[name])}
