"""A user's own pages. django-allauth has the logins and passwords."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from knox.models import AuthToken

from ladder import access
from ladder.access import Act
from ladder.accounts import identities, services
from ladder.accounts.models import Notice
from ladder.bots.models import Bot
from ladder.competitions.models import Competition
from ladder.web.forms.accounts import TokenForm
from ladder.web.views.common import (
    button,
    needs,
    page_of,
    refusal_as_message,
    user_of,
    valid,
)


@needs(Act.USE_ACCOUNT)
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    bots = (
        Bot.objects.owned_by(user)
        .listed()
        .select_related("owner", "team", "active_version", "presence")
        .order_by("name")
    )
    tokens = access.visible(user, AuthToken.objects.select_related("details")).order_by("-created")
    context = {"bots": page_of(request, bots), "tokens": tokens, "token_form": TokenForm()}
    chairs = user.chairs.select_related("friendly").defer("friendly__steps")
    context["chairs"] = chairs.order_by(F("friendly__ended_at").desc(nulls_first=True), "-pk")[:20]
    context["connected"] = identities.is_connected(user)
    context["competitions"] = Competition.objects.filter(pk__in=user.places).order_by("-pk")[:24]
    return render(request, "you/account.html", context)


@button(Act.USE_ACCOUNT)
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        token = services.issue_token(user_of(request), valid(TokenForm(request.POST))["name"])
        return render(request, "you/token.html", {"token": token})
    return redirect("account")


@button(Act.USE_ACCOUNT)
def revoke_token(request: HttpRequest, prefix: str) -> HttpResponse:
    get_object_or_404(
        access.visible(request.user, AuthToken.objects.all()), token_key=prefix
    ).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


@needs(Act.USE_ACCOUNT)
def notices(request: HttpRequest) -> HttpResponse:
    own = Notice.objects.visible_to(request.user)
    if request.method == "POST":
        own.update(read=True)
        return redirect("notices")
    return render(request, "you/notices.html", {"notices": page_of(request, own.order_by("-pk"))})
