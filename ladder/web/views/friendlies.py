"""Taking a seat. A seat's address is its key, so a friend needs no account."""

import io

import msgspec
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from engines.study import Study
from ladder.access import Act
from ladder.api.downloads import attachment
from ladder.friendlies import opening, playing
from ladder.friendlies.models import KEPT, Chair, Friendly
from ladder.matches import disclosure
from ladder.matches.models import Match
from ladder.web import studies
from ladder.web.forms.friendlies import FriendlyForm
from ladder.web.standalone import board_for
from ladder.web.studies import for_the_viewer, number_in
from ladder.web.views.common import needs, posted, refusal_as_message, refusal_on, user_of
from ladder.web.views.games import require_game
from workers.sitting import Asking

# In a session: the seats that it took by invitation, so that the same link leads back to each.
TAKEN = "seats_taken"
MOST_REMEMBERED = 20


def _chair(**named: str) -> Chair:
    if not (found := Chair.objects.filter(**named).values_list("friendly", "number").first()):
        raise Http404(f"There is no such game. One is kept for {KEPT.days} days after its end.")
    return get_object_or_404(Friendly.objects.with_chairs(), pk=found[0]).chairs.all()[found[1]]


def _asking(request: HttpRequest) -> Asking:
    if request.content_type != "application/json":
        raise ValidationError("Send JSON.")
    try:
        return msgspec.json.decode(request.body, type=Asking)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise ValidationError(str(error)) from None


def _as_json(value: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), content_type="application/json")


@needs(Act.TAKE_SEAT)
def new(request: HttpRequest, game_id: str) -> HttpResponse:
    require_game(game_id)
    form = FriendlyForm(game_id, request.GET, posted(request), user=request.user)
    if form.is_valid():
        with refusal_on(form):
            return redirect(opening.start(user_of(request), game_id, **form.cleaned_data))
    return render(request, "friendlies/new.html", {"form": form, "game": game_id})


def _from_replay(request: HttpRequest, replay: bytes, page: str) -> HttpResponse:
    with refusal_as_message(request):
        move = number_in(request, "move") or 0
        with studies.rationed(request):
            so_far = Study(io.BytesIO(replay)).opening(move)
        game, players = so_far.plan.game, len(so_far.plan.seats)
        form = FriendlyForm(game, request.GET, posted(request), user=request.user, players=players)
        if form.is_valid():
            with refusal_on(form):
                seats = form.cleaned_data["seats"]
                chair = opening.start(user_of(request), game, seats, None, so_far)
                return redirect(chair)
        context = {"form": form, "game": game, "from": f"{page}#move={move}", "move": move}
        return render(request, "friendlies/new.html", context | {"were": so_far.plan.seats})
    return redirect(page)


@needs(Act.TAKE_SEAT)
def from_match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = Match.objects.with_seats().find(request.user, match_id)
    replay = disclosure.replay_bytes(request.user, match)
    return _from_replay(request, replay, match.get_absolute_url())


@needs(Act.TAKE_SEAT)
def from_friendly(request: HttpRequest, secret: str) -> HttpResponse:
    chair = _chair(secret=secret)
    page = f"{chair.get_absolute_url()}replay/"
    return _from_replay(request, _replay_of(chair), page)


@never_cache
def invitation(request: HttpRequest, invitation: str) -> HttpResponse:
    chair, taken = _chair(invitation=invitation), request.session.get(TAKEN, [])
    if chair.pk in taken or (chair.user and chair.user == request.user):
        return redirect(chair)
    if request.method == "POST":
        with refusal_as_message(request):
            opening.accept(request.user, chair)
            request.session[TAKEN] = [*taken, chair.pk][-MOST_REMEMBERED:]
            return redirect(chair)
        return redirect(request.path)
    return render(request, "friendlies/invitation.html", {"chair": chair})


@never_cache
@ensure_csrf_cookie
def seat(request: HttpRequest, secret: str) -> HttpResponse:
    chair = _chair(secret=secret)
    friendly = chair.friendly
    invites = not (chair.invitation or friendly.ended_at)
    vacant = [each for each in friendly.chairs.all() if each.is_vacant and invites]
    context = {"chair": chair, "vacant": vacant, "board": board_for(friendly.game)}
    return render(request, "friendlies/seat.html", context)


@never_cache
@for_the_viewer
def sight(request: HttpRequest, secret: str) -> HttpResponse:
    return _as_json(playing.sight(_chair(secret=secret), number_in(request, "since") or 0))


@require_POST
@for_the_viewer
def move(request: HttpRequest, secret: str) -> HttpResponse:
    chair, asking = _chair(secret=secret), _asking(request)
    playing.move(chair, asking)
    return _as_json(playing.sight(chair, asking.at))


@require_POST
@for_the_viewer
def hint(request: HttpRequest, secret: str) -> HttpResponse:
    chair, asking = _chair(secret=secret), _asking(request)
    with studies.rationed(request):
        return _as_json({"index": playing.hint(chair, asking.at)})


@require_POST
@for_the_viewer
def resign(request: HttpRequest, secret: str) -> HttpResponse:
    chair, asking = _chair(secret=secret), _asking(request)
    playing.resign(chair)
    return _as_json(playing.sight(_chair(secret=secret), asking.at))


def _replay_of(chair: Chair) -> bytes:
    try:
        replay = playing.replay(chair.friendly)
    except ValidationError as refusal:
        raise Http404(refusal.message) from None
    if not replay:
        raise Http404("A game has a replay once it has a result.")
    return replay


def replay(request: HttpRequest, secret: str) -> HttpResponse:
    chair = _chair(secret=secret)
    if not chair.friendly.has_result:
        return redirect(chair)
    context = {"chair": chair, "board": board_for(chair.friendly.game)}
    return render(request, "friendlies/replay.html", context)


@for_the_viewer
def replay_file(request: HttpRequest, secret: str) -> HttpResponse:
    chair = _chair(secret=secret)
    headers = attachment(f"friendly-{chair.friendly_id}.jsonl.gz")
    return HttpResponse(_replay_of(chair), content_type="application/gzip", headers=headers)


@for_the_viewer
def positions(request: HttpRequest, secret: str) -> HttpResponse:
    return studies.positions(request, _replay_of(_chair(secret=secret)))
