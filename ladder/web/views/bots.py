from typing import Any

from django.contrib import messages
from django.core.files import File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from ladder import access
from ladder.access import Act, Actor
from ladder.bots import choices, fleet, house_versions, services, uploads
from ladder.bots.models import Bot, BotVersion
from ladder.competitions import people
from ladder.friendlies.opening import why_not_met
from ladder.ladders import services as ladders
from ladder.ladders import standings
from ladder.ladders.matchmaker import why_left_out
from ladder.ladders.models import Entry, Ladder
from ladder.matches import challenges, extensions
from ladder.matches.search import Search
from ladder.matches.summary import summarise
from ladder.tournaments.models import Tournament
from ladder.web.charts import rating_chart
from ladder.web.forms.bots import BotFilterForm, DescriptionForm, NewBotForm
from ladder.web.match_pages import match_page
from ladder.web.views import comparisons, data_folders, rulings
from ladder.web.views.common import (
    asked_competition,
    back,
    button,
    needs,
    page_of,
    posted,
    refusal_as_message,
    refusal_on,
    user_of,
)

BOTS = Bot.objects.select_related("owner", "team", "active_version", "presence")
LOOKUPS = {
    "name": "name__icontains",
    "owner": "owner__username__iexact",
    "game": "game",
    "kind": "kind",
    "competition": "competition__slug__iexact",
    "team": "team__name__iexact",
}


def bots(request: HttpRequest) -> HttpResponse:
    form = BotFilterForm(request.GET)
    found = BOTS.none()
    if form.is_valid():
        wanted = {LOOKUPS[name]: value for name, value in form.cleaned_data.items() if value}
        found = BOTS.visible_to(request.user).listed().filter(**wanted).order_by("-pk")
    return render(request, "bots/list.html", {"form": form, "bots": page_of(request, found)})


def bot(request: HttpRequest, name: str) -> HttpResponse:
    bot = BOTS.find(request.user, name)
    if bot.name.lower() != name.lower():
        return redirect(request.get_full_path().replace(request.path, bot.get_absolute_url(), 1))
    versions = page_of(request, bot.versions.select_related("sent_by").order_by("-number"), 10)
    validating = any(version.status == BotVersion.Status.VALIDATING for version in versions)
    places = _places(request.user, bot)
    context: dict[str, Any] = {
        "bot": bot,
        "places": places,
        "versions": versions,
        "validating": validating,
        "matches": match_page(request.user, 10, bot=bot).matches,
        "forfeits": match_page(request.user, 5, bot=bot, forfeited=True).matches,
        "summary": summarise(request.user, Search(bots=[bot])),
        "tournaments": _tournaments(request.user, bot),
        "may_challenge": bot.active_version and challenges.is_open_to(request.user, bot),
        "may_play": not why_not_met(request.user, bot),
        "chosen": choices.last(bot),
        **rulings.listed(request, bot=bot),
        **comparisons.of_bot(request.user, bot),
    }
    contests = [place[0] for place in places] + [e.tournament for e, _ in context["tournaments"]]
    context |= data_folders.of_bot(request.user, bot, any(each.data_folders for each in contests))
    if entries := [entry for _, entry, _ in places if entry]:
        asked = request.GET.get("ladder")
        context |= _record(max(entries, key=lambda e: (e.season.ladder.slug == asked, e.games)))
    if access.may(request.user, Act.CHANGE_BOT, bot) and not bot.deleted_at:
        context |= {"yours": True, "hosting": fleet.hosting(bot.competition_id)}
        context["key_warning"] = bot.kind == Bot.Kind.REMOTE and services.key_warning(bot)
    return render(request, "bots/bot.html", context)


def _places(user: Actor, bot: Bot) -> list[tuple[Ladder, Entry | None, str]]:
    """Each ladder of its game, its entry in the latest season, and why it is not being paired."""
    of_game = (
        Ladder.objects.visible_to(user)
        .filter(game=bot.game, competition=bot.competition_id)
        .prefetch_related("seasons")
        .order_by("pk")
    )
    entries = bot.ladder_entries.filter(season__in=[ladder.season for ladder in of_game])
    by_ladder = {e.season.ladder_id: e for e in entries.select_related("season__ladder")}
    found = [(ladder, by_ladder.get(ladder.pk)) for ladder in of_game]
    return [(ladder, entry, why_left_out(entry) if entry else "") for ladder, entry in found]


def _tournaments(user: Actor, bot: Bot) -> list[tuple[Any, BotVersion | None]]:
    """Its latest entries, each with the version that plays there."""
    entries = bot.tournament_entries.listed().filter(
        tournament__in=Tournament.objects.visible_to(user)
    )
    found = []
    for entry in entries.select_related("tournament", "version").order_by("-pk")[:10]:
        tournament = entry.tournament
        if tournament.started_at or tournament.is_over:
            version = entry.version
        else:
            house = house_versions.by_bot(tournament.game, tournament.rules_version)
            deadline = extensions.deadline_of(tournament, bot.team_id)
            version = house.get(bot.pk) or choices.last(bot, deadline)
        found.append((entry, version))
    return found


def _record(entry: Entry) -> dict[str, Any]:
    name = entry.bot.name
    return {
        "entry": entry,
        "standing": next((s for s in standings.standings(entry.season) if s.bot == name), None),
        "chart": rating_chart({name: standings.history(entry)}),
        "rivals": standings.head_to_head(entry)[:10],
        "fits": standings.version_fits(entry)[:5],
    }


@needs(Act.REGISTER_BOT)
@never_cache
def new_bot(request: HttpRequest) -> HttpResponse:
    competition = asked_competition(request, Act.ADD_BOT)
    team = people.acting_team(request.user, competition) if competition else None
    form = NewBotForm(team, posted(request), initial={"game": request.GET.get("game")})
    if form.is_valid():
        enter = form.cleaned_data.pop("enter", False)
        with refusal_on(form):
            bot, key = services.register_bot(
                user_of(request), **form.cleaned_data, competition=competition
            )
            if enter and (ladder := form.ladder or Ladder.objects.called(bot.game).first()):
                with refusal_as_message(request):
                    ladders.enter(request.user, ladder, bot)
            if key:
                return render(request, "bots/key.html", {"bot": bot, "key": key})
            if "write" in request.GET:
                return redirect("bot_write", bot.name)
            messages.success(request, f"{bot} is registered. Upload its first version.")
            return redirect("bot", bot.name)
    return render(
        request, "bots/new.html", {"form": form, "competition": competition, "team": team}
    )


@button(Act.CHANGE_BOT)
def upload(request: HttpRequest, name: str) -> HttpResponse:
    with refusal_as_message(request):
        version = submit(request, BOTS.find(request.user, name), request.FILES.get("file"))
        messages.success(request, f"Version {version.number} is submitted.")
    return redirect("bot", name)


def submit(request: HttpRequest, bot: Bot, file: File | None) -> BotVersion:
    """With what was chosen in bots/version_choices.html."""
    note, go_live = request.POST.get("note", ""), "hold" not in request.POST
    version = uploads.submit_version(request.user, bot, file, note, go_live)
    for warning in version.warnings:
        messages.warning(request, warning)
    return version


@button(Act.CHANGE_BOT)
def set_note(request: HttpRequest, name: str, number: int) -> HttpResponse:
    version = get_object_or_404(BOTS.find(request.user, name).versions, number=number)
    with refusal_as_message(request):
        services.set_note(request.user, version, request.POST.get("note", ""))
        messages.success(request, f"The note of version {number} is saved.")
    return back(request)


@button(Act.CHANGE_BOT)
def roll_back(request: HttpRequest, name: str, number: int) -> HttpResponse:
    with refusal_as_message(request):
        services.roll_back(
            request.user, get_object_or_404(BOTS.find(request.user, name).versions, number=number)
        )
        messages.success(request, f"Version {number} plays from now on.")
    return redirect("bot", name)


@button(Act.CHANGE_BOT)
@never_cache
def rotate_key(request: HttpRequest, name: str) -> HttpResponse:
    bot = BOTS.find(request.user, name).as_seen(request.POST)
    with refusal_as_message(request):
        return render(
            request, "bots/key.html", {"bot": bot, "key": services.rotate_key(request.user, bot)}
        )
    return redirect("bot", name)


@button(Act.CHANGE_BOT)
def describe(request: HttpRequest, name: str) -> HttpResponse:
    """A refused text comes back in a form of its own, so that it is not lost."""
    found = BOTS.find(request.user, name, Act.CHANGE_BOT).as_seen(request.POST)
    form = DescriptionForm(request.POST)
    if form.is_valid():
        with refusal_on(form):
            services.describe(request.user, found, **form.cleaned_data)
            messages.success(request, "The description is saved.")
            return redirect(found)
    return render(request, "bots/describe.html", {"bot": found, "form": form})


@button(Act.CHANGE_BOT)
def open_to_challenges(request: HttpRequest, name: str) -> HttpResponse:
    bot = BOTS.find(request.user, name, Act.CHANGE_BOT)
    with refusal_as_message(request):
        services.open_to_challenges(request.user, bot, "open" in request.POST)
    return redirect(bot)


@button(Act.CHANGE_BOT)
def open_to_people(request: HttpRequest, name: str) -> HttpResponse:
    bot = BOTS.find(request.user, name, Act.CHANGE_BOT)
    with refusal_as_message(request):
        services.open_to_people(request.user, bot, "open" in request.POST)
    return redirect(bot)
