"""A competition's people: the overview, and adding and removing them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ladder import access
from ladder.access import Act
from ladder.competitions import newcomers, people
from ladder.competitions.models import Competition
from ladder.hosts import overview as progress
from ladder.web.forms.competitions import PersonForm
from ladder.web.views.common import (
    button,
    needs,
    page_of,
    refusal_as_message,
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
