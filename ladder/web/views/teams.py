"""A competition's teams."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ladder import access
from ladder.access import Act
from ladder.api.returning import to_login
from ladder.competitions import people, teams
from ladder.competitions.models import Competition, Team
from ladder.web.forms.competitions import TeamForm
from ladder.web.views.common import (
    button,
    page_of,
    posted,
    refusal_as_message,
    refusal_on,
)


def team_list(request: HttpRequest, slug: str) -> HttpResponse:
    """Its own form makes a team."""
    found = Competition.objects.find(request.user, slug)
    form = TeamForm(posted(request))
    if form.is_bound:
        if not request.user.is_authenticated:
            return to_login(request)
        access.require(request.user, Act.CHOOSE_TEAM, found)
    if form.is_valid():
        with refusal_on(form):
            return redirect(teams.form(request.user, found, **form.cleaned_data))
    listed: Any = teams.listed(found).order_by("key")
    context = {
        "competition": found,
        "form": form,
        "may_form": teams.has_a_say(request.user, found),
        "teams": page_of(request, listed.with_members()),
        "names_shown": people.are_all_shown(request.user, found),
    }
    return render(request, "competitions/teams.html", context)


def _team(request: HttpRequest, slug: str, team_id: int) -> Team:
    found = Competition.objects.find(request.user, slug)
    return get_object_or_404(found.teams.competing(), pk=team_id)


def team(request: HttpRequest, slug: str, team_id: int) -> HttpResponse:
    found = _team(request, slug, team_id)
    return _team_page(request, found, None)


def _team_page(request: HttpRequest, found: Team, form: TeamForm | None) -> HttpResponse:
    competition = found.competition
    everyone = [*found.members.select_related("user"), *found.invited.select_related("user")]
    bots = found.bots.listed().select_related("team", "active_version", "presence").order_by("name")
    initial = {"name": found.name, "members": ", ".join(map(str, everyone))}
    context = {
        "competition": competition,
        "team": found,
        "is_own": people.team_of(request.user, competition) == found,
        "has_a_say": teams.has_a_say(request.user, competition),
        "members": people.shown_to(request.user, competition).filter(team=found),
        "bots": page_of(request, bots),
        "form": form or TeamForm(initial=initial),
    }
    return render(request, "competitions/team.html", context)


@button(Act.CHANGE_TEAM)
def change(request: HttpRequest, slug: str, team_id: int) -> HttpResponse:
    found, form = _team(request, slug, team_id).as_seen(request.POST), TeamForm(request.POST)
    access.require(request.user, Act.CHANGE_TEAM, found)
    if form.is_valid():
        with refusal_on(form):
            changed = teams.change(request.user, found, **form.cleaned_data)
            messages.success(request, f"The team {changed} is saved.")
            return redirect(changed)
    return _team_page(request, found, form)


@button(Act.CHOOSE_TEAM)
def join_or_leave(request: HttpRequest, slug: str, team_id: int, joins: bool) -> HttpResponse:
    found = _team(request, slug, team_id)
    with refusal_as_message(request):
        (teams.accept if joins else teams.leave)(request.user, found)
        messages.success(request, f"You have {'joined' if joins else 'left'} {found}.")
    return redirect(found.competition)
