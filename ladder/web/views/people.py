"""A competition's people: the overview, the roster and the teams."""

from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ladder import access
from ladder.access import Act
from ladder.api.errors import blaming
from ladder.api.returning import to_login
from ladder.competitions import newcomers, people, roster, roster_file, teams
from ladder.competitions.models import Competition, Team
from ladder.hosts import overview as progress
from ladder.web.forms.competitions import PersonForm, RosterForm, TeamForm
from ladder.web.views.common import (
    button,
    needs,
    page_of,
    posted,
    refusal_as_message,
    refusal_on,
    valid,
)


@needs(Act.OVERSEE)
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug, Act.OVERSEE)
    concern = request.GET.get("concern", "")
    context = {
        "competition": found,
        "concern": concern,
        "counts": progress.counts(request.user, found),
        "members": page_of(request, progress.members(request.user, found, concern)),
        "staff": found.participants.staff().select_related("user").order_by("-role", "pk"),
        "has_links": newcomers.awaited().filter(competition=found).exists(),
    }
    return render(request, "competitions/people.html", context)


@button(Act.HOST)
def add(request: HttpRequest, slug: str) -> HttpResponse:
    found = Competition.objects.find(request.user, slug, Act.HOST)
    with refusal_as_message(request):
        given = valid(PersonForm(request.POST))
        person = people.user_called(found, given["user"])
        added = people.add(request.user, found, person, given["role"])
        messages.success(request, f"{added} is now {added.role}.")
    return _after_a_change_of_role(request, found)


@button(Act.JOIN)
def remove(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    is_self = name.lower() == str(request.user).lower()
    found = Competition.objects.find(request.user, slug, Act.JOIN if is_self else Act.HOST)
    with refusal_as_message(request):
        if person := found.participants.present().called(name).first():
            people.remove(request.user, person)
        messages.success(request, f"{name} is no longer in {found.heading}.")
    return _after_a_change_of_role(request, found)


def _after_a_change_of_role(request: HttpRequest, found: Competition) -> HttpResponse:
    user: Any = request.user
    user.forget_places()
    if access.may(user, Act.OVERSEE, found):
        return redirect("competition_people", found.slug)
    return redirect("competitions")


@button(Act.HOST)
def mail_links(request: HttpRequest, slug: str) -> HttpResponse:
    with refusal_as_message(request):
        due = newcomers.mail_again(request.user, Competition.objects.find(request.user, slug))
        messages.success(request, f"{due} emails are on their way. This page shows any that fail.")
    return redirect("competition_people", slug)


@needs(Act.HOST)
def load_roster(request: HttpRequest, slug: str) -> HttpResponse:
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
def change_team(request: HttpRequest, slug: str, team_id: int) -> HttpResponse:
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
