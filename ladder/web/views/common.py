"""Who may call a view, and how a service's refusal reaches the reader."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render

from ladder import access
from ladder.access import Act
from ladder.accounts.models import User
from ladder.api.returning import page_behind, to_login
from ladder.bots.models import Bot
from ladder.competitions import people
from ladder.competitions.models import Competition
from ladder.web.forms.bots import ChosenBotForm

View = Callable[..., HttpResponse]
PAGE_SIZE = 50


def user_of(request: HttpRequest) -> User:
    """The reader, in a view that has already turned strangers away."""
    return cast(User, request.user)


def is_poll(request: HttpRequest) -> bool:
    """Whether a page that is already open asks, to refresh a part of itself."""
    return bool(cast(Any, request).htmx)


def needs(act: Act) -> Callable[[View], View]:
    """Turns away those who could not do it to anything. The service asks about its subject."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return to_login(request)
            if not access.might(request.user, act, to_one_named=bool(kwargs)):
                raise PermissionDenied(access.refusal(act))
            return view(request, **kwargs)

        return guarded

    return decorate


def button(act: Act) -> Callable[[View], View]:
    """For a view that a form posts to, and that has no page of its own."""

    def decorate(view: View) -> View:
        guarded = needs(act)(view)

        @wraps(view)
        def pressed(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.method == "POST":
                return guarded(request, **kwargs)
            response = render(request, "405.html", {"page": page_behind(request)}, status=405)
            response["Allow"] = "POST"
            return response

        # For `page_behind`.
        cast(Any, pressed).is_button = True
        return pressed

    return decorate


def page_of(request: HttpRequest, rows: Any, size: int = PAGE_SIZE, key: str = "page") -> Page:
    """Not for matches, which are too many to count: see `matches.search`."""
    return Paginator(rows, size).get_page(request.GET.get(key))


def posted(request: HttpRequest) -> Any:
    """A form's data; None, which leaves it unbound, unless it was posted."""
    return request.POST if request.method == "POST" else None


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """For a small form that has no page of its own, inside `refusal_as_message`."""
    if not form.is_valid():
        raise ValidationError([f"{field.label}: {e}" for field in form for e in field.errors])
    return form.cleaned_data


def chosen_bot(request: HttpRequest) -> Bot:
    return valid(ChosenBotForm(request.POST, user=request.user))["bot"]


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))


@contextmanager
def refusal_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


def back(request: HttpRequest) -> HttpResponse:
    """To the page that the button was on."""
    return HttpResponseRedirect(page_behind(request))


def asked_competition(request: HttpRequest, to: Act) -> Competition | None:
    """The one in the query, in which something new is to be made; None for the arena."""
    slug = request.GET.get("competition")
    return Competition.objects.find(request.user, slug, to) if slug else None


def bylines(request: HttpRequest, subject: Any, owners: Iterable[str | None]) -> dict[str, Any]:
    """For standings: the name that the reader's own rows have, and who is in these teams."""
    if (competition := subject.competition) is None:
        return {"own_name": str(request.user) if request.user.is_authenticated else ""}
    line_ups = defaultdict(list)
    shown = people.shown_to(request.user, competition).filter(team__name__in=set(owners))
    for team, name in shown.order_by("pk").values_list("team__name", "user__username"):
        line_ups[team].append(name)
    return {
        "own_name": str(people.team_of(request.user, competition) or ""),
        "line_ups": {team: ", ".join(names) for team, names in line_ups.items()},
    }
