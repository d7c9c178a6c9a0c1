"""A competition's front page, joining it, and what hosts do to the whole of it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from ladder import access
from ladder.access import Act
from ladder.competitions import newcomers, people, services
from ladder.competitions.models import Competition
from ladder.hosts import lifecycle
from ladder.matches import extensions
from ladder.removal import competitions as removal
from ladder.web.forms.competitions import CodeForm, CompetitionForm, CopyForm, WelcomeForm
from ladder.web.markdown import written
from ladder.web.match_pages import match_page
from ladder.web.views import editing
from ladder.web.views.common import (
    back,
    button,
    needs,
    page_of,
    posted,
    refusal_as_message,
    refusal_on,
    user_of,
)
from ladder.web.views.ladders import LADDERS, with_leaders
from ladder.web.views.tournaments import TOURNAMENTS

SHOWN = 24


def competitions(request: HttpRequest) -> HttpResponse:
    visible = Competition.objects.visible_to(request.user).order_by("-pk")
    own = visible.filter(pk__in=access.places_of(request.user))
    context = {
        "own": page_of(request, own, SHOWN, "own"),
        "others": page_of(request, visible.exclude(pk__in=own), SHOWN),
    }
    return render(request, "competitions/list.html", context)


def competition(request: HttpRequest, slug: str) -> HttpResponse:
    user, found = request.user, Competition.objects.find(request.user, slug)
    team = people.team_of(user, found)
    team_id = team.pk if team else None
    milestones = list(found.milestones.order_by("due_at", "pk"))
    own = found.participants.present().filter(user=user.pk).first() if user.pk else None
    context: dict[str, Any] = {
        "competition": found,
        "front_page": written(found.description),
        "own": own,
        "team": team,
        "milestones": [(m, extensions.deadline_of(m, team_id)) for m in milestones],
        "ladders": with_leaders(LADDERS.filter(competition=found)[:SHOWN]),
        "tournaments": TOURNAMENTS.filter(competition=found).order_by("-starts_at")[:SHOWN],
        "references": found.bots.listed().filter(team__of_hosts=True).order_by("pk"),
        "matches": match_page(user, 6, competition=found.pk).matches,
    }
    return render(request, "competitions/competition.html", context)


@needs(Act.CONVENE)
def new(request: HttpRequest) -> HttpResponse:
    return editing.edit(request, CompetitionForm, Competition(), "competitions/edit.html")


@needs(Act.HOST)
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug, Act.HOST)
    return editing.edit(request, CompetitionForm, found, "competitions/edit.html")


@needs(Act.JOIN)
def join_by_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request), initial={"code": request.GET.get("code")})
    if form.is_valid():
        with refusal_on(form):
            if not (found := people.with_code(form.cleaned_data["code"])):
                raise ValidationError({"code": "No competition has that code."})
            return _join(request, found, form.cleaned_data["code"])
    return render(request, "competitions/join.html", {"form": form})


@button(Act.JOIN)
def join(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug)
    with refusal_as_message(request):
        return _join(request, found, "")
    return redirect(found)


def _join(request: HttpRequest, found: Competition, code: str) -> HttpResponse:
    people.join(user_of(request), found, code)
    messages.success(request, f"You are in {found.heading}.")
    return redirect(found)


@never_cache
@sensitive_post_parameters()
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Where a newcomer sets a password."""
    if (person := newcomers.holder_of(token)) is None:
        return render(request, "competitions/welcome.html", status=404)
    form = WelcomeForm(person.user, posted(request))
    if form.is_valid():
        with refusal_on(form):
            newcomers.claim(person, form.cleaned_data["new_password1"])
            login(request, person.user)
            messages.success(request, f"Your password is set. You log in as {person.user}.")
            return redirect(person.competition)
    return render(request, "competitions/welcome.html", {"form": form, "person": person})


@button(Act.HOST)
def replace_code(request: HttpRequest, slug: str) -> HttpResponse:
    services.replace_code(request.user, Competition.objects.find(request.user, slug))
    messages.success(request, "The old code no longer works.")
    return back(request)


@needs(Act.OVERSEE)
def log(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug, Act.OVERSEE)
    lines = page_of(request, found.log.select_related("user").order_by("-pk"))
    return render(request, "competitions/log.html", {"competition": found, "lines": lines})


@needs(Act.PUT_AWAY)
def end_of_term(request: HttpRequest, slug: str) -> HttpResponse:
    """Its own form makes a copy."""
    found = Competition.objects.find(request.user, slug, Act.PUT_AWAY)
    form = CopyForm(posted(request), initial={"title": found.title})
    if form.is_valid():
        with refusal_on(form):
            made = lifecycle.copy(user_of(request), found, **form.cleaned_data)
            messages.success(request, f"{made} is a copy of {found}. Check its deadlines.")
            return redirect(made)
    context = {"competition": found, "form": form, "unfinished": lifecycle.why_unfinished(found)}
    return render(request, "competitions/end_of_term.html", context)


@button(Act.PUT_AWAY)
def archive(request: HttpRequest, slug: str, archived: bool) -> HttpResponse:
    found = Competition.objects.find(request.user, slug)
    with refusal_as_message(request):
        (lifecycle.archive if archived else lifecycle.reopen)(request.user, found)
        messages.success(request, f"{found} is {'archived' if archived else 'open again'}.")
    return redirect("competition_end", slug)


@button(Act.PUT_AWAY)
def erase(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug, Act.PUT_AWAY)
    with refusal_as_message(request):
        removal.erase(request.user, found, request.POST.get("slug", ""))
        messages.success(request, f"{found} is erased.")
        return redirect("competitions")
    return redirect("competition_end", slug)
