from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from ladder import access
from ladder.access import Act, Actor
from ladder.bots import choices
from ladder.bots.models import Bot
from ladder.comparisons import services
from ladder.web.forms.bots import ComparisonForm
from ladder.web.views.common import button, refusal_as_message, user_of, valid

SHOWN = 5
VERSIONS_OFFERED = 50


def of_bot(user: Actor, bot: Bot) -> dict[str, Any]:
    """For the bot's page."""
    if bot.kind != Bot.Kind.HOSTED or not access.may(user, Act.INSPECT_BOT, bot):
        return {}
    latest = bot.comparisons.select_related("new", "old").prefetch_related("fixtures")
    shown = list(latest.order_by("-pk")[:SHOWN])
    validated = bot.versions.filter(status__in=choices.VALIDATED).order_by("-number").defer("log")
    comparable = list(validated[:VERSIONS_OFFERED])
    # The newest against the live one, unless they are the same.
    baseline = next((each for each in comparable[1:] if each.pk == bot.active_version_id), None)
    return {
        "comparisons": shown,
        "is_comparing": any(each.finished_at is None for each in shown),
        "comparable": comparable if len(comparable) > 1 else [],
        "baseline": baseline or next(iter(comparable[1:]), None),
    }


@button(Act.CHANGE_BOT)
def start(request: HttpRequest, name: str) -> HttpResponse:
    bot = Bot.objects.find(request.user, name, Act.CHANGE_BOT)
    with refusal_as_message(request):
        given = {
            name: value for name, value in valid(ComparisonForm(request.POST)).items() if value
        }
        services.start(user_of(request), bot, **given)
        messages.success(request, "The comparison has begun. You get a notice when it ends.")
    return redirect(bot)


@button(Act.CHANGE_BOT)
def stop(request: HttpRequest, name: str, number: int) -> HttpResponse:
    bot = Bot.objects.find(request.user, name, Act.CHANGE_BOT)
    services.stop(request.user, get_object_or_404(bot.comparisons, pk=number))
    return redirect(bot)
