"""Every route that is not the API's: a call, and what each caller gets."""

from django.contrib import admin
from django.urls import URLResolver, get_resolver, reverse

from tests.support.rows import GAME

# The page, or the one that its form leads to; and the login.
IN, LOGIN = "in", "login"
# By `routes.CALLERS`. To a page, a worker is a stranger.
ANYONE = (IN,) * 5
USERS = (LOGIN, IN, IN, IN, LOGIN)
OWNER = (LOGIN, 403, IN, IN, LOGIN)
ORGANISERS = (LOGIN, 403, 403, IN, LOGIN)
ADMIN = (LOGIN, LOGIN, LOGIN, IN, LOGIN)
FORM = {"bot": "mine", "reason": "Because."}


def each(answers, method, prefix, *paths):
    return {f"{method} {prefix}{path}": answers for path in paths}


BOT, LADDER, CUP = "/bots/mine/", "/ladders/main/", "/tournaments/coming/"
PAGES = {
    **each(ANYONE, "GET", "/", "", "favicon.ico", "games/", f"games/{GAME}/", "bots/", "matches/"),
    **each(ANYONE, "GET", "/", "ladders/", "tournaments/", "healthz", "readyz"),
    **each(ANYONE, "GET", "", BOT, LADDER, f"{LADDER}seasons/1/", CUP, "/matches/{finished}/"),
    **each(ANYONE, "GET", "/start/", "", "requirements.txt", "bot.proto"),
    f"GET /start/starter.zip?game={GAME}": ANYONE,
    # `web/test_start.py` has them with a game and a name that are served.
    **each((404,) * 5, "GET", "/start/", f"games/{GAME}/requirements.txt", "packages/other.whl"),
    **each(ANYONE, "GET", "/manual/", "", "sdk/", "files/examples/python/search.py"),
    f"GET {BOT}write/": OWNER,
    "GET /metrics": (401,) * 5,
    **each(USERS, "GET", "/", "new/bot/", f"games/{GAME}/challenge/"),
    **each(USERS, "GET", "/account/", "", "notices/", "erase/", "email/", "reauthenticate/"),
    **each(USERS, "GET", "/account/password/", "change/", "set/"),
    "POST /account/tokens/": USERS,
    "POST /account/tokens/{prefix}/revoke/": (LOGIN, 404, IN, 404, LOGIN),
    **each(ANYONE, "GET", "/account/", "login/", "logout/", "signup/", "inactive/"),
    **each(ANYONE, "GET", "/account/", "confirm-email/", "confirm-email/key/"),
    **each(ANYONE, "GET", "/account/password/reset/", "", "done/", "key/1-key/", "key/done/"),
    # allauth's, for codes by email, which the site does not offer.
    **each((LOGIN, 403, 403, 403, LOGIN), "GET", "/account/reauthenticate/code/", "", "confirm/"),
    "GET /account/login/code/confirm/": USERS,
    # With no provider set. `accounts/test_oidc.py` has them with one.
    **each((404,) * 5, "GET", "/account/oidc/", "login/", "callback/", "connect/", "disconnect/"),
    "GET /matches/{finished}/logs/": OWNER,
    # Its replay is a stand-in. `friendlies/` has them with a real one, and the moves with a body.
    "GET /matches/{finished}/positions/": (409,) * 5,
    "GET /matches/{withheld}/positions/": (403,) * 5,
    "GET /matches/{withheld}/play/": (LOGIN, 403, 403, 403, LOGIN),
    **each(USERS, "GET", "/", f"games/{GAME}/play/", "seats/{over}/replay/play/"),
    **each(ANYONE, "GET", "/", "seats/{seat}/", "seats/{seat}/sight/", "invitations/{invitation}/"),
    **each(ANYONE, "GET", "/seats/{over}/replay/", "", "replay.jsonl.gz", "positions/"),
    **each((404,) * 5, "GET", "/seats/{seat}/replay/", "replay.jsonl.gz", "positions/"),
    **each((400,) * 5, "POST", "/seats/{seat}/", "move/", "hint/", "resign/"),
    **each(OWNER, "POST", BOT, "describe/", "unbench/", "rename/", "delete/", "versions/"),
    **each(OWNER, "POST", BOT, "versions/1/activate/", "versions/1/remove/"),
    **each(OWNER, "POST", BOT, "versions/1/note/", "comparisons/", "data/", "people/"),
    "POST /bots/idler/comparisons/{comparison}/stop/": OWNER,
    "POST /bots/dialler/key/": OWNER,
    **each(OWNER, "POST", LADDER, "enter/", "withdraw/"),
    **each(OWNER, "POST", CUP, "enter/", "withdraw/"),
    **each(ORGANISERS, "GET", "/", "organise/", "operations/", "new/ladder/", "new/tournament/"),
    "POST /new/tournament/estimate/": ORGANISERS,
    **each(ORGANISERS, "POST", "/organise/sign-ups/newcomer/", "approve/", "decline/"),
    f"POST {BOT}bench/": ORGANISERS,
    "POST /matches/{queued}/cancel/": OWNER,
    "POST /matches/{finished}/void/": ORGANISERS,
    **each(ORGANISERS, "GET", "/workers/", "", "lab/"),
    **each(
        ORGANISERS, "POST", "/", "new/worker/", "workers/lab/revoke/", "workers/lab/play-again/"
    ),
    "POST /matches/{withheld}/play-again/": ORGANISERS,
    "POST /rulings/{bench}/reverse/": ORGANISERS,
    **each(ORGANISERS, "POST", LADDER, "edit/", "freeze/", "close/", "open/"),
    **each(ORGANISERS, "POST", f"{LADDER}seasons/1/", "rebuild/", "disqualify/"),
    **each(ORGANISERS, "POST", CUP, "edit/", "pause/", "resume/", "cancel/", "disqualify/"),
    **each(ADMIN, "GET", "/admin/", "", "jsi18n/", "password_change/done/", "bots/"),
    "GET /admin/password_change/": ANYONE,
    "GET /admin/login/": (LOGIN, 403, 403, IN, LOGIN),
    "POST /admin/logout/": ANYONE,
    "GET /admin/autocomplete/": (LOGIN, LOGIN, LOGIN, 403, LOGIN),
    **each((LOGIN, LOGIN, LOGIN, 404, LOGIN), "GET", "/admin/", "r/0/0/", "nothing"),
}


def admin_pages():
    """Of each model. To add or delete a row may be refused to everyone."""
    pages, or_refused = {}, (LOGIN, LOGIN, LOGIN, (IN, 403), LOGIN)
    for model in admin.site._registry:
        rows = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        ids = model.objects.values_list("pk", flat=True)
        assert ids, f"The world has no {model.__name__}."
        first = ids[0]
        # Any match's page could show a seed.
        shown = [f"{pk}/change/" for pk in (ids if model.__name__ == "Match" else [first])]
        own = [f"{first}/password/"] if model.__name__ == "User" else []
        pages |= each(ADMIN, "GET", rows, "", f"{first}/", f"{first}/history/", *shown, *own)
        pages |= each(or_refused, "GET", rows, "add/", f"{first}/delete/")
    return pages


def answer_of(response, path):
    leads_to = response.get("Location", "")
    if leads_to.startswith(("/account/login/", "/admin/login/")) and path != "/account/logout/":
        return LOGIN
    return IN if response.status_code in (200, 302) else response.status_code


def served_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from served_routes(pattern.url_patterns, route)
        else:
            yield route
