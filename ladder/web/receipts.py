"""A form that is sent twice, by a double click, a reload or the Back button, acts once.

Django masks the CSRF token afresh for each page that it draws. So the token, with the address, its
cookie and what was filled in, names one sending, and no form needs anything of its own. The repeat
gets the first answer, which is kept under a key that only the same request gives.
"""

import hashlib
import time
from base64 import urlsafe_b64encode
from contextlib import suppress
from datetime import timedelta
from http.cookies import SimpleCookie
from typing import Any

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from ladder.api.returning import page_behind
from ladder.web.models import Receipt

# A repeat within this long of the answer is a double click, whose sender never saw the first.
DOUBLE_CLICK_SECONDS = 3
# How long a reload shows a new key or token again.
SHOWN_AGAIN_SECONDS = 600
LONGEST_WAIT_SECONDS = 20
LOOK_EVERY_SECONDS = 0.1


class Answer(msgspec.Struct):
    user: int | None
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes

    def as_response(self) -> HttpResponse:
        if self.status == 302:
            return HttpResponseRedirect(self.headers["Location"])
        return HttpResponse(self.content, status=self.status, headers=self.headers)


def _digest(file: UploadedFile) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


class Sending:
    def __init__(self, request: HttpRequest) -> None:
        files = [_digest(file) for _, sent in request.FILES.lists() for file in sent]
        cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        whole = repr((request.path, cookie, sorted(request.POST.lists()), files))
        secret = salted_hmac("receipt", whole, algorithm="sha512").digest()
        self._receipt = Receipt.objects.filter(pk=secret[:32].hex())
        self._id, self._cipher = secret[:32].hex(), Fernet(urlsafe_b64encode(secret[32:]))

    def is_first(self) -> bool:
        # By then its session has ended, so the form cannot come again.
        forgotten = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
        try:
            with transaction.atomic():
                Receipt.objects.filter(sent_at__lt=forgotten).delete()
                Receipt.objects.create(pk=self._id)
        except IntegrityError:
            return False
        return True

    def wait_for_answer(self) -> str | None:
        """None if the first sending came to nothing, and empty if it is still being handled."""
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        answers = self._receipt.values_list("answer", flat=True)
        while (answer := answers.first()) == "" and time.monotonic() < deadline:
            time.sleep(LOOK_EVERY_SECONDS)
        return answer

    def keep(self, user: int | None, response: HttpResponse) -> None:
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        answer = Answer(
            user, response.status_code, dict(response.items()), cookies, response.content
        )
        self._receipt.update(answer=self._cipher.encrypt(msgspec.json.encode(answer)).decode())

    def forget(self) -> None:
        self._receipt.delete()

    def answer_again(self, user: int | None, kept: str) -> HttpResponse | None:
        """None once it is too late for that, or for someone else."""
        with suppress(InvalidToken):
            answer = msgspec.json.decode(
                self._cipher.decrypt(kept, SHOWN_AGAIN_SECONDS), type=Answer
            )
            age = time.time() - self._cipher.extract_timestamp(kept)
            response = answer.as_response()
            # The next person at a shared computer can go back and reload.
            if answer.status == 200 and answer.user != user:
                return None
            if age <= DOUBLE_CLICK_SECONDS:
                response.cookies = SimpleCookie("; ".join(answer.cookies))
                return response
            if answer.status == 200:
                return response
        return None


class ActOnce(MiddlewareMixin):
    """Stands outside the sessions and the messages, so that their cookies are in what it keeps."""

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        is_form = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if not is_form or request.htmx or "csrfmiddlewaretoken" not in request.POST:
            return None
        sending = Sending(request)
        while not sending.is_first():
            kept = sending.wait_for_answer()
            if kept is not None:
                return sending.answer_again(request.user.pk, kept) or _sent_already(request)
        request.sending = sending
        return None

    def process_response(self, request: Any, response: HttpResponse) -> HttpResponse:
        if sending := getattr(request, "sending", None):
            if _has_acted(request, response):
                sending.keep(request.user.pk, response)
            else:
                sending.forget()
        return response


def _has_acted(request: HttpRequest, response: HttpResponse) -> bool:
    """A form that has leads on to a page, or shows a secret. A refused one may be sent again."""
    is_private = "no-store" in response.get("Cache-Control", "") and request.user.is_authenticated
    return response.status_code == 302 or (response.status_code == 200 and is_private)


def _sent_already(request: HttpRequest) -> HttpResponse:
    messages.warning(request, "That form had been sent already, so it was not acted on again.")
    return HttpResponseRedirect(page_behind(request))
