"""Writing a Python bot in the page. `?from=` is `starter`, or the number of a version."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from ladder.access import Act
from ladder.api.staleness import Stale
from ladder.bots import fleet
from ladder.bots.models import Bot, BotVersion
from ladder.web.forms.editor import LONGEST_CODE, CodeForm, starter_text, text_of
from ladder.web.views.bots import BOTS, submit
from ladder.web.views.common import needs, posted, refusal_on

STARTER = "starter"
VERSIONS_OFFERED = 8
AFTER_A_STALE_TAB = "Submit again to add yours all the same."


@needs(Act.CHANGE_BOT)
def write(request: HttpRequest, name: str) -> HttpResponse:
    bot = BOTS.find(request.user, name, Act.CHANGE_BOT).as_seen(request.POST)
    form = CodeForm(posted(request))
    if form.is_valid():
        with refusal_on(form):
            try:
                return _open(bot, submit(request, bot, form.as_upload()).number)
            except Stale as refusal:
                raise Stale(f"{refusal.message} {AFTER_A_STALE_TAB}") from None

    versions = bot.versions.filter(language="python").exclude(status=BotVersion.Status.REMOVED)
    recent = list(versions.order_by("-number")[:VERSIONS_OFFERED])
    asked = request.GET.get("from", "")
    shown = versions.filter(number=asked).first() if asked.isdecimal() and len(asked) < 10 else None
    if not form.is_bound:
        if bot.kind != Bot.Kind.HOSTED or bot.deleted_at:
            messages.error(request, f"{bot} takes no code: only a hosted bot does.")
            return redirect(bot)
        # The address names the starting point, so that a reload finds the same draft.
        if not asked:
            return _open(bot, recent[0].number if recent else STARTER)
        if not (text := starter_text(bot) if asked == STARTER else shown and text_of(shown)):
            messages.warning(
                request,
                f"That version cannot be opened here, which takes one Python file of up to "
                f"{LONGEST_CODE:,} characters and a bot.toml. This is the starter.",
            )
            return _open(bot, STARTER)
        form = CodeForm(initial=text)
    context = {
        "bot": bot,
        "form": form,
        "origin": shown.number if shown else STARTER,
        "version": shown,
        "recent": recent,
        "hosting": fleet.hosting(bot.competition_id),
    }
    return render(request, "bots/write.html", context)


def _open(bot: Bot, origin: int | str) -> HttpResponse:
    return redirect(reverse("bot_write", args=[bot.name], query={"from": origin}))
