"""The pages of workers' keys."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache

from ladder.access import Act
from ladder.matches.models import Attempt
from ladder.operations import worker_keys
from ladder.web.forms.workers import PlayAgainForm, WorkerKeyForm
from ladder.web.views.common import button, needs, page_of, refusal_as_message, user_of, valid


@needs(Act.MANAGE_WORKERS)
def workers(request: HttpRequest) -> HttpResponse:
    context = {"keys": page_of(request, worker_keys.listed(request.user)), "form": WorkerKeyForm()}
    return render(request, "workers/list.html", context)


@button(Act.MANAGE_WORKERS)
@never_cache
def add(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        key, secret = worker_keys.add(request.user, **valid(WorkerKeyForm(request.POST)))
        return render(request, "workers/key.html", {"key": key, "secret": secret})
    return redirect("workers")


@needs(Act.MANAGE_WORKERS)
def worker(request: HttpRequest, name: str) -> HttpResponse:
    key = worker_keys.find(request.user, name)
    attempts = key.attempts.defer("live").order_by("-match", "-number")
    context = {
        "key": key,
        "record": worker_keys.record_of(key),
        "form": PlayAgainForm(),
        "lost": page_of(request, attempts.filter(status__in=Attempt.LOST), 20),
        "standing": page_of(request, attempts.filter(recall=Attempt.Recall.STANDS), 20, "stands"),
    }
    return render(request, "workers/worker.html", context)


@button(Act.MANAGE_WORKERS)
def revoke(request: HttpRequest, name: str) -> HttpResponse:
    key = worker_keys.find(request.user, name)
    worker_keys.revoke(request.user, key)
    messages.success(request, f"The key of {key} is revoked.")
    return redirect(key)


@button(Act.MANAGE_WORKERS)
def play_again(request: HttpRequest, name: str) -> HttpResponse:
    key = worker_keys.find(request.user, name)
    with refusal_as_message(request):
        count = worker_keys.play_again(user_of(request), key, **valid(PlayAgainForm(request.POST)))
        matches = f"{count} match{pluralize(count, 'es')}"
        messages.success(request, f"The key of {key} is revoked, with {matches} to play again.")
    return redirect(key)
