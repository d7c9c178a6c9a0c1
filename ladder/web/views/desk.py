"""The organisers' desk, where sign-ups wait."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from ladder.access import Act
from ladder.accounts import sign_ups
from ladder.web.views.common import button, needs, page_of


@needs(Act.MANAGE_USERS)
def organise(request: HttpRequest) -> HttpResponse:
    waiting = page_of(request, sign_ups.waiting().order_by("pk"))
    return render(request, "you/organise.html", {"waiting": waiting})


@button(Act.MANAGE_USERS)
def approve(request: HttpRequest, name: str) -> HttpResponse:
    newcomer = get_object_or_404(sign_ups.waiting(), username=name)
    messages.success(request, sign_ups.approve(request.user, newcomer))
    return redirect("organise")


@button(Act.MANAGE_USERS)
def decline(request: HttpRequest, name: str) -> HttpResponse:
    sign_ups.decline(request.user, get_object_or_404(sign_ups.waiting(), username=name))
    messages.success(request, f"The sign-up of {name} is deleted.")
    return redirect("organise")
