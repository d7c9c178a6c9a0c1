"""Loading a roster: its preview, and then the change."""

from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ladder.access import Act
from ladder.api.errors import blaming
from ladder.competitions import roster, roster_file
from ladder.competitions.models import Competition
from ladder.web.forms.competitions import RosterForm
from ladder.web.views.common import (
    needs,
    posted,
    refusal_as_message,
    refusal_on,
)


@needs(Act.HOST)
def load(request: HttpRequest, slug: str) -> HttpResponse:
    """A file gives a preview, which carries its rows on to the form that applies them."""
    found = Competition.objects.find(request.user, slug, Act.HOST)
    if "previewed" in request.POST:
        return _apply(request, found)
    form = RosterForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {"competition": found, "form": form}
    if form.is_valid():
        with refusal_on(form), blaming("file"):
            sheet = roster_file.read(form.cleaned_data["file"].read())
            keep_others = form.cleaned_data["keep_others"]
            plan = roster.plan(request.user, found, sheet.people, keep_others=keep_others)
            carried = [sheet.people, keep_others, plan.digest]
            previewed = signing.dumps(carried, salt=f"roster {found.pk}", compress=True)
            context |= {"sheet": sheet, "plan": plan, "previewed": previewed}
    return render(request, "competitions/roster.html", context)


def _apply(request: HttpRequest, found: Competition) -> HttpResponse:
    try:
        rows, keep, digest = signing.loads(request.POST["previewed"], salt=f"roster {found.pk}")
    except signing.BadSignature:
        raise PermissionDenied("That page is out of date. Open it again.") from None
    with refusal_as_message(request):
        done = roster.load(
            request.user,
            found,
            [roster_file.Person(*row) for row in rows],
            keep_others=keep,
            send_mail="send_mail" in request.POST,
            previewed=digest,
        )
        messages.success(request, f"The roster is loaded: {done.summary}.")
        return redirect("competition_people", found.slug)
    return redirect("competition_roster", found.slug)
