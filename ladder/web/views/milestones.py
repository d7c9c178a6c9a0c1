"""A milestone's pages: what a team will be played with, and what came of it."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from ladder import access
from ladder.access import Act
from ladder.bots import choices
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import people
from ladder.competitions.models import Competition, Team
from ladder.matches import extensions
from ladder.milestones import marks, rulings, scoring, selection, services
from ladder.milestones.models import Milestone
from ladder.terms import fewest_players
from ladder.web.forms.contests import ReasonForm
from ladder.web.forms.milestones import ExtensionForm, MilestoneForm, OddsForm, OverrideForm
from ladder.web.views import editing
from ladder.web.views.common import (
    back,
    button,
    needs,
    page_of,
    refusal_as_message,
    user_of,
    valid,
)

VERSIONS_OFFERED = 100
RUNS_A_PAGE = 10


def _find(request: HttpRequest, slug: str, milestone: str, to: Act = Act.READ) -> Milestone:
    return services.find(request.user, Competition.objects.find(request.user, slug), milestone, to)


def milestone(request: HttpRequest, slug: str, milestone: str) -> HttpResponse:
    found = _find(request, slug, milestone)
    context: dict[str, Any] = {"competition": found.competition, "milestone": found}
    if team := people.team_of(request.user, found.competition):
        context |= _of_team(request, found, team) | {"mark": marks.own_mark(request.user, found)}
    if access.may(request.user, Act.OVERSEE, found):
        context |= _of_all(request, found)
    return render(request, "milestones/milestone.html", context)


def _versions(team: Team) -> Any:
    versions = BotVersion.objects.filter(bot__team=team, bot__kind=Bot.Kind.HOSTED)
    return versions.filter(status__in=choices.VALIDATED_OR_WAITING).select_related("bot")


def _of_team(request: HttpRequest, found: Milestone, team: Team) -> dict[str, Any]:
    chosen, now = selection.of_team(found, team), timezone.now()
    page = page_of(request, marks.runs_for(request.user, found).filter(team=team), RUNS_A_PAGE)
    return {
        "team": team,
        "chosen": chosen,
        "is_open": now < chosen.cutoff,
        "is_late": chosen.deadline < now,
        "versions": _versions(team).defer("log").order_by("-pk")[:VERSIONS_OFFERED],
        "run_page": page,
        "runs": [marks.of_run(found, run) for run in page],
        "is_playing": any(run.finished_at is None for run in page),
    }


def _of_all(request: HttpRequest, found: Milestone) -> dict[str, Any]:
    page = page_of(request, marks.teams_in(found).order_by("key"), key="teams")
    ids = [team.pk for team in page]
    chosen = selection.selections(found, Team.objects.filter(pk__in=ids).order_by("key"))
    counting = found.runs.filter(counts=True)
    return {
        "team_page": page,
        "rows": list(zip(chosen, marks.of_teams(found, [c.team for c in chosen]), strict=True)),
        "played": counting.exclude(finished_at=None).count(),
        "missing": counting.filter(finished_at=None).aggregate(all=Sum("missing"))["all"],
        "extensions": extensions.in_force(found).select_related("team").order_by("due_at"),
    }


@needs(Act.OVERSEE)
def team(request: HttpRequest, slug: str, milestone: str, team_id: int) -> HttpResponse:
    """One team's record, for the staff."""
    found = _find(request, slug, milestone, Act.OVERSEE)
    team = get_object_or_404(found.competition.teams.competing(), pk=team_id)
    spells = team.memberships.values("participant")
    overrides = found.overrides.filter(team=team) | found.overrides.filter(person__in=spells)
    context = _of_team(request, found, team) | {
        "competition": found.competition,
        "milestone": found,
        "mark": marks.of_teams(found, [team])[0],
        "people": found.competition.participants.filter(pk__in=spells).select_related("user"),
        "overrides": overrides.select_related("team", "person__user", "made_by").order_by("-pk"),
    }
    return render(request, "milestones/team.html", context)


@needs(Act.HOST)
def edit(request: HttpRequest, slug: str, milestone: str | None = None) -> HttpResponse:
    competition = Competition.objects.find(request.user, slug, Act.HOST)
    if milestone:
        found = services.find(request.user, competition, milestone)
    else:
        smallest = fewest_players(competition.game)
        found = Milestone.draft(competition=competition, table_size=smallest)
    return editing.edit(request, MilestoneForm, found, "milestones/edit.html")


@button(Act.HOST)
def odds(request: HttpRequest, slug: str) -> HttpResponse:
    """Of a milestone whose form is still being filled in."""
    Competition.objects.find(request.user, slug, Act.HOST)
    form, context = OddsForm(request.POST), {}
    if form.is_valid():
        games, tiers = form.cleaned_data["games"], form.cleaned_data["tiers"][: scoring.MOST_TIERS]
        context = {"games": games, "odds": scoring.odds(games, [tier["rate"] for tier in tiers])}
    return render(request, "milestones/odds.html", context)


@button(Act.HAND_IN)
def hand_in(request: HttpRequest, slug: str, milestone: str, practice: bool) -> HttpResponse:
    found = _find(request, slug, milestone)
    team = people.own_team(request.user, found.competition)
    with refusal_as_message(request):
        version = _chosen_version(request, team)
        if practice:
            run = services.practise(request.user, found, team, version)
            messages.success(request, f"{run.version} is practising.")
        else:
            services.hand_in(request.user, found, team, version)
            playing = selection.of_team(found, team).version
            messages.success(request, f"{playing or 'Nothing'} will be played.")
    return redirect(found)


def _chosen_version(request: HttpRequest, team: Team) -> BotVersion | None:
    if not (typed := request.POST.get("version", "")):
        return None
    if typed.isascii() and typed.isdecimal() and len(typed) < 18:
        version = _versions(team).filter(pk=typed).first()
        if version:
            return version
    raise ValidationError("That version is not one that your team can hand in.")


@button(Act.HOST)
def extend(request: HttpRequest, slug: str, milestone: str) -> HttpResponse:
    found = _find(request, slug, milestone, Act.HOST)
    with refusal_as_message(request):
        granted = services.extend(request.user, found, **valid(ExtensionForm(request.POST)))
        messages.success(request, f"{granted.team} has its new deadline.")
    return back(request)


@button(Act.HOST)
def override(request: HttpRequest, slug: str, milestone: str, team_id: int) -> HttpResponse:
    found = _find(request, slug, milestone, Act.HOST)
    team = get_object_or_404(found.competition.teams.competing(), pk=team_id)
    with refusal_as_message(request):
        given = valid(OverrideForm(request.POST))
        name = given.pop("user")
        whose = rulings.whose_mark(found.competition, None, name) if name else team
        rulings.override(user_of(request), found, whose, **given)
        messages.success(request, f"The mark of {whose} is saved.")
    return redirect("milestone_team", slug, milestone, team_id)


@button(Act.PLAY_AGAIN)
def play_again(
    request: HttpRequest, slug: str, milestone: str, team_id: int | None = None
) -> HttpResponse:
    found = _find(request, slug, milestone, Act.PLAY_AGAIN)
    team = get_object_or_404(found.competition.teams.competing(), pk=team_id) if team_id else None
    with refusal_as_message(request):
        reason = valid(ReasonForm(request.POST))["reason"]
        if team:
            rulings.play_team_again(request.user, found, team, reason)
        elif "missing" in request.POST:
            rulings.play_missing_again(request.user, found, reason)
        else:
            how = {name: name in request.POST for name in ("fresh_deals", "new_opponents")}
            rulings.play_all_again(request.user, found, reason, **how)
        messages.success(request, "The matches are being played again.")
    return back(request)


@button(Act.HOST)
def release(request: HttpRequest, slug: str, milestone: str, released: bool) -> HttpResponse:
    found = _find(request, slug, milestone)
    with refusal_as_message(request):
        rulings.release(request.user, found, released)
        messages.success(request, f"The results are {'released' if released else 'held back'}.")
    return redirect(found)


@button(Act.HOST)
def delete(request: HttpRequest, slug: str, milestone: str) -> HttpResponse:
    found = _find(request, slug, milestone)
    with refusal_as_message(request):
        services.delete(request.user, found)
        messages.success(request, f"{found} is deleted.")
        return redirect(found.competition)
    return redirect(found)
