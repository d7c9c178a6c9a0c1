"""All that a newcomer needs from the site: the authors' package, starters and the manual."""

from urllib.parse import quote

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control

from engines import game_ids, get_game
from engines.house import usual_rival
from ladder import release, starters
from ladder.api.downloads import attachment
from ladder.api.zips import zipped
from ladder.web import authors_package, manual
from ladder.web.forms.start import StarterForm
from ladder.web.views.games import require_game

TEXT = "text/plain; charset=utf-8"


def start(request: HttpRequest) -> HttpResponse:
    return _page(request, None)


def starter(request: HttpRequest) -> HttpResponse:
    defaults = {"name": "mybot", "language": "python", "template": "random"}
    form = StarterForm(defaults | request.GET.dict())
    if not form.is_valid():
        return _page(request, form)
    name, game, language = (form.cleaned_data[each] for each in ("name", "game", "language"))
    files = starters.files(name, game, starters.STARTERS[language], form.cleaned_data["template"])
    return _download(f"{name}.zip", zipped({f"{name}/{n}": data for n, data in files.items()}))


def _page(request: HttpRequest, refused: StarterForm | None) -> HttpResponse:
    asked = request.GET.get("game")
    game = get_game(asked if asked in game_ids() else game_ids()[0])
    is_apart = not authors_package.is_ours(game.id)
    is_served = is_apart and authors_package.of_game(game.id) is not None
    context = {
        "games": map(get_game, game_ids()),
        "game": game,
        "rivals": " ".join([usual_rival(game)] * (game.player_counts[0] - 1)),
        "release": release.version(),
        "install": release.install_command(settings.SITE_URL, game.id if is_served else ""),
        "game_is_not_served": is_apart and not is_served,
        "form": refused or StarterForm(initial={"game": game.id, "name": "mybot"}),
        "pages": manual.for_authors(),
    }
    return render(request, "start/start.html", context, status=400 if refused else 200)


# pip keeps what it may, and this changes when the site is upgraded.
@cache_control(no_cache=True)
def requirements(request: HttpRequest, game_id: str = "") -> HttpResponse:
    wheels = [authors_package.ours()]
    if game_id:
        require_game(game_id)
        if not (wheel := authors_package.of_game(game_id)):
            raise Http404
        wheels.append(wheel)
    paths = (reverse("wheel", args=[wheel.file_name]) for wheel in wheels)
    lines = (f"{settings.SITE_URL}{quote(path)}\n" for path in paths)
    return HttpResponse("".join(lines), content_type=TEXT)


def wheel(request: HttpRequest, file_name: str) -> HttpResponse:
    if not (found := authors_package.called(file_name)):
        raise Http404
    return _download(found.file_name, found.content)


def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.pages():
        raise Http404
    context = {"page": manual.pages()[name], "text": manual.rendered(name)}
    return render(request, "start/manual.html", context | {"pages": manual.for_authors()})


def source(request: HttpRequest, path: str) -> HttpResponse:
    if path not in manual.sources():
        raise Http404
    return HttpResponse(manual.sources()[path].read_bytes(), content_type=TEXT)


def _download(name: str, content: bytes) -> HttpResponse:
    return HttpResponse(content, content_type="application/zip", headers=attachment(name))
