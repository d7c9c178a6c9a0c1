from typing import Any

from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ladder.bots.models import Bot
from ladder.competitions.models import Competition
from ladder.matches import downloads
from ladder.matches.models import Match
from ladder.web.forms.matches import CONTESTS, MatchFilterForm
from ladder.web.views.common import is_poll

MATCHES_A_PAGE = 30
NAMES_OFFERED = 500


def matches(request: HttpRequest) -> HttpResponse:
    form, page = MatchFilterForm(request.GET, request.user), None
    if form.is_valid() and form.search:
        among = Match.objects.visible_to(request.user).with_seats()
        page = form.search.page(among, MATCHES_A_PAGE, form.cleaned_data["before"])
    # A poll keeps only the list of matches.
    names = {} if is_poll(request) else _names(request)
    context: dict[str, Any] = {"form": form, "page": page, "names": names}
    if page:
        context |= {"zip_query": form.for_the_api(), "most_in_a_zip": downloads.MOST_MATCHES}
    return render(request, "matches/list.html", context)


def _names(request: HttpRequest) -> dict[str, list[tuple[str, str]]]:
    """Values and labels, by datalist. Of too many, the newest, the user's own and the house's."""
    familiar = Q(pk__in=Bot.objects.owned_by(request.user)) | Q(kind=Bot.Kind.HOUSE)
    bots = (
        Bot.objects.visible_to(request.user)
        .listed()
        .order_by(Case(When(familiar, then=0), default=1), "-pk")
    )
    offered = sorted(bots.values_list("name", flat=True)[:NAMES_OFFERED], key=str.lower)
    names = {"bots": [(name, "") for name in offered]}
    listed: dict[str, Any] = {**CONTESTS, "competition": Competition}
    for kind, model in listed.items():
        contests = model.objects.visible_to(request.user).order_by("-pk")
        names[f"{kind}s"] = list(contests.values_list("slug", "title")[:NAMES_OFFERED])
    return names
