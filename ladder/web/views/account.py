"""A user's own pages, and the organisers' desk. django-allauth has the logins and passwords."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from knox.models import AuthToken

from ladder.accounts import services
from ladder.web import signup
from ladder.web.views.common import organisers_only, page_of, refusal_as_message, user_of


@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    bots = user.bots.select_related("owner", "active_version", "presence").order_by("name")
    tokens = AuthToken.objects.filter(user=user).order_by("-created")
    return render(request, "you/account.html", {"bots": page_of(request, bots), "tokens": tokens})


@require_POST
@login_required
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        return render(request, "you/token.html", {"token": services.issue_token(user_of(request))})
    return redirect("account")


@require_POST
@login_required
def revoke_token(request: HttpRequest, prefix: str) -> HttpResponse:
    get_object_or_404(AuthToken, user=request.user, token_key=prefix).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


@login_required
def notices(request: HttpRequest) -> HttpResponse:
    own = user_of(request).notices
    if request.method == "POST":
        own.update(read=True)
        return redirect("notices")
    return render(request, "you/notices.html", {"notices": page_of(request, own.order_by("-pk"))})


@organisers_only
def organise(request: HttpRequest) -> HttpResponse:
    waiting = page_of(request, signup.waiting().order_by("pk"))
    return render(request, "you/organise.html", {"waiting": waiting})


@require_POST
@organisers_only
def approve(request: HttpRequest, name: str) -> HttpResponse:
    signup.approve(get_object_or_404(signup.waiting(), username=name))
    messages.success(request, f"{name} can log in now.")
    return redirect("organise")


@require_POST
@organisers_only
def decline(request: HttpRequest, name: str) -> HttpResponse:
    get_object_or_404(signup.waiting(), username=name).delete()
    messages.success(request, f"The sign-up of {name} is deleted.")
    return redirect("organise")
