"""Creating and editing a ladder or a tournament, and anything else with a form of that kind."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ladder import access
from ladder.access import Act
from ladder.api.staleness import Stale, Watched
from ladder.ladders.models import Ladder
from ladder.tournaments import estimates
from ladder.tournaments.models import Tournament
from ladder.web.forms.contests import EstimateForm, LadderForm, ScheduleForm
from ladder.web.views.common import asked_competition, button, needs, posted, refusal_on

AFTER_A_STALE_EDIT = (
    "Below is how it stands now, with those of your changes that can still be made."
)


def _contest(request: HttpRequest, model: Any, slug: str | None) -> Any:
    """The one to edit, or a draft in the competition that the query names."""
    if slug:
        return model.objects.find(request.user, slug, Act.RUN_CONTESTS)
    competition = asked_competition(request, Act.RUN_CONTESTS)
    access.require(request.user, Act.RUN_CONTESTS, competition)
    return model.draft(competition=competition)


@needs(Act.RUN_CONTESTS)
def ladder(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    return edit(request, LadderForm, _contest(request, Ladder, slug), "ladders/edit.html")


@needs(Act.RUN_CONTESTS)
def tournament(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    return edit(request, ScheduleForm, _contest(request, Tournament, slug), "tournaments/edit.html")


def edit(request: HttpRequest, form_class: Any, row: Watched, template: str) -> HttpResponse:
    """`form_class` is a `SiteForm` and a `WatchedForm`, with a `commit`."""
    slug = str(row) if row.pk else None
    form = form_class(posted(request), instance=row, user=request.user)
    if form.is_valid():
        with refusal_on(form):
            try:
                saved = form.commit(request.user)
            except Stale as refusal:
                messages.error(request, f"{refusal.message} {AFTER_A_STALE_EDIT}")
                form = _brought_up_to_date(form)
            else:
                messages.success(request, f"The {saved._meta.verbose_name} {saved} is saved.")
                return redirect(saved)
    return render(request, template, {"form": form, "slug": slug})


def _brought_up_to_date(stale: Any) -> Any:
    row = type(stale.instance).objects.get(pk=stale.instance.pk)
    note = type(stale)(instance=row, user=stale.user).initial["seen"]
    for name, value in stale.typed_changes().items():
        setattr(row, name, value)
    form = type(stale)(instance=row, user=stale.user)
    form.initial["seen"] = note
    return form


@button(Act.RUN_CONTESTS)
def estimate(request: HttpRequest) -> HttpResponse:
    """Of a tournament whose form is still being filled in."""
    form = EstimateForm(request.POST, instance=_contest(request, Tournament, None))
    guess = estimates.estimate(form.instance) if form.is_valid() else None
    return render(request, "tournaments/estimate.html", {"estimate": guess, "form": form})
