from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ladder import access
from ladder.access import Act, Actor
from ladder.bots.models import Bot
from ladder.matches import data_folders
from ladder.web.views.common import button, refusal_as_message


def of_bot(user: Actor, bot: Bot, offered: bool) -> dict[str, Any]:
    """For its page, which leaves it out where it has no data and no contest `offered` a folder."""
    if bot.kind != Bot.Kind.HOSTED or bot.deleted_at or not access.may(user, Act.INSPECT_BOT, bot):
        return {}
    folder = data_folders.described(user, bot)
    return {"data_folder": folder} if offered or folder.files else {}


@button(Act.CHANGE_BOT)
def replace(request: HttpRequest, name: str) -> HttpResponse:
    bot = Bot.objects.find(request.user, name, Act.CHANGE_BOT).as_seen(request.POST)
    with refusal_as_message(request):
        upload = request.FILES.get("file")
        if upload is None and "empty" not in request.POST:
            raise ValidationError("Choose a zip, a tar.gz or a single file.")
        data_folders.replace(request.user, bot, upload)
        messages.success(request, f"The data folder is {'replaced' if upload else 'emptied'}.")
    return redirect("bot", name)
