"""Creating and editing a ladder or a tournament."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ladder.access import Act
from ladder.api.staleness import Stale
from ladder.ladders.models import Ladder
from ladder.tournaments import estimates
from ladder.tournaments.models import Tournament
from ladder.web.forms.contests import EstimateForm, LadderForm, ScheduleForm
from ladder.web.views.common import button, needs, posted, refusal_on

AFTER_A_STALE_EDIT = (
    "Below is how it stands now, with those of your changes that can still be made."
)


@needs(Act.RUN_CONTESTS)
def ladder(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    found = Ladder.objects.find(request.user, slug) if slug else None
    return _edit(request, LadderForm(posted(request), instance=found), "ladders/edit.html", slug)


@needs(Act.RUN_CONTESTS)
def tournament(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    found = Tournament.objects.find(request.user, slug) if slug else None
    form = ScheduleForm(posted(request), instance=found)
    return _edit(request, form, "tournaments/edit.html", slug)


def _edit(
    request: HttpRequest, form: LadderForm | ScheduleForm, template: str, slug: str | None
) -> HttpResponse:
    if form.is_valid():
        with refusal_on(form):
            try:
                saved = form.commit(request.user)
            except Stale as refusal:
                messages.error(request, f"{refusal.message} {AFTER_A_STALE_EDIT}")
                form = _brought_up_to_date(form)
            else:
                messages.success(request, f"The {saved.KIND} {saved} is saved.")
                return redirect(saved)
    return render(request, template, {"form": form, "slug": slug})


def _brought_up_to_date(stale: LadderForm | ScheduleForm) -> LadderForm | ScheduleForm:
    row = type(stale.instance).objects.get(pk=stale.instance.pk)
    note = type(stale)(instance=row).initial["seen"]
    for name, value in stale.typed_changes().items():
        setattr(row, name, value)
    form = type(stale)(instance=row)
    form.initial["seen"] = note
    return form


@button(Act.RUN_CONTESTS)
def estimate(request: HttpRequest) -> HttpResponse:
    """Of a tournament whose form is still being filled in."""
    form = EstimateForm(request.POST)
    guess = estimates.estimate(form.instance) if form.is_valid() else None
    return render(request, "tournaments/estimate.html", {"estimate": guess, "form": form})
