"""The in-page editor's form, and the texts that it starts from."""

import zipfile
from typing import Any

from django import forms
from django.core.files.base import ContentFile

from ladder import starters
from ladder.api.zips import zipped
from ladder.bots.models import Bot, BotVersion
from ladder.web.forms.base import Prose, SiteForm
from workers.hosting.manifest import MANIFEST

LONGEST_CODE = 100_000
LONGEST_MANIFEST = 10_000
_AS_TYPED = {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off", "wrap": "off"}


class Code(Prose):
    def __init__(self, rows: int, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows, "class": "code", **_AS_TYPED})
        super().__init__(strip=False, widget=widget, **kwargs)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # Not `maxlength`, which cuts a paste short in silence.
        return {"data-longest": self.max_length}


class CodeForm(SiteForm, forms.Form):
    """A Python bot of one file. It carries all of it, so its starting point may go meanwhile."""

    file_name = forms.RegexField(r"\A\w[\w.-]{0,59}\.py\Z", widget=forms.HiddenInput)
    code = Code(24, max_length=LONGEST_CODE)
    manifest = Code(5, max_length=LONGEST_MANIFEST, label=MANIFEST, required=False)

    def as_upload(self) -> ContentFile:
        typed = self.cleaned_data
        files = {typed["file_name"]: typed["code"], MANIFEST: typed["manifest"]}
        kept = {name: text.encode() for name, text in files.items() if text}
        return ContentFile(zipped(kept), name="bot.zip")


def starter_text(bot: Bot) -> dict[str, str]:
    """What a `CodeForm` starts with. The site knows the bot's name and game already."""
    code = starters.files(bot.name, bot.game, starters.STARTERS["python"])["bot.py"]
    return {"file_name": "bot.py", "code": code.decode()}


def text_of(version: BotVersion) -> dict[str, str] | None:
    """The same from a version. None unless the form can hold all of it."""
    if version.language != "python" or version.is_removed or not version.file:
        return None
    with version.file.open() as stored, zipfile.ZipFile(stored) as archive:
        members = archive.infolist()
        # A character takes up to four bytes.
        if len(members) > 2 or any(each.file_size > 4 * LONGEST_CODE for each in members):
            return None
        try:
            texts = {each.filename: archive.read(each).decode("utf-8-sig") for each in members}
        except UnicodeDecodeError:
            return None
    manifest = texts.pop(MANIFEST, "")
    if len(texts) != 1:
        return None
    ((name, code),) = texts.items()
    text = {"file_name": name, "code": code, "manifest": manifest}
    return text if CodeForm(text).is_valid() else None
