from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from ladder import access
from ladder.access import Act
from ladder.bots.models import Bot
from ladder.removal import bots, people, versions
from ladder.web.forms.removal import EraseForm, RenameForm
from ladder.web.views.common import (
    button,
    needs,
    posted,
    refusal_as_message,
    refusal_on,
    user_of,
    valid,
)


def _bot(request: HttpRequest, name: str) -> Bot:
    """The forms note its id: since their page was opened, a new bot may have taken the name."""
    return Bot.objects.find(request.user, name).as_seen(request.POST)


@button(Act.CHANGE_BOT)
def rename(request: HttpRequest, name: str) -> HttpResponse:
    bot = _bot(request, name)
    # Before the form is judged.
    access.require(request.user, Act.CHANGE_BOT, bot)
    with refusal_as_message(request):
        bot = bots.rename(request.user, bot, **valid(RenameForm(request.POST)))
        messages.success(request, f"It is called {bot} now.")
    return redirect(bot)


@button(Act.REMOVE)
def delete_bot(request: HttpRequest, name: str) -> HttpResponse:
    bot = _bot(request, name)
    with refusal_as_message(request):
        bots.delete(request.user, bot)
        messages.success(request, f"{bot} is deleted.")
        return redirect("account")
    return redirect(bot)


@button(Act.REMOVE)
def remove_version(request: HttpRequest, name: str, number: int) -> HttpResponse:
    bot = _bot(request, name)
    with refusal_as_message(request):
        versions.remove(request.user, get_object_or_404(bot.versions, number=number))
        messages.success(request, f"Version {number} is removed.")
    return redirect(bot)


@needs(Act.USE_ACCOUNT)
@sensitive_post_parameters("password")
def erase(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), EraseForm(posted(request))
    if form.is_valid():
        with refusal_on(form):
            people.erase_self(user, form.cleaned_data["password"], request)
            logout(request)
            messages.success(request, "Your account is erased.")
            return redirect("home")
    context = {"form": form, "refusal": people.why_not_erase([user])}
    return render(request, "removal/erase.html", context)
