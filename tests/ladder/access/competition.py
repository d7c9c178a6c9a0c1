"""A private competition with a row behind every route, and what each role gets from them.

The outsider hosts another. The teammate is in the team Red, whose bot another made, and the member
is in Blue.
"""

from ladder.accounts.models import User
from ladder.accounts.services import issue_token
from ladder.bots.models import Bot
from ladder.competitions import newcomers
from ladder.ladders.models import Ladder
from ladder.matches.models import Match
from ladder.milestones.models import Run
from ladder.tournaments.models import Tournament
from tests.ladder.access.pages import IN, LOGIN, each
from tests.ladder.api.routes import WHY, Call
from tests.ladder.competitions.course import V1, Course, class_of_two_teams, later, ok, time_passes
from tests.ladder.ladders import running
from tests.ladder.tournaments import playing
from tests.support.rows import GAME

ROLES = ("stranger", "outsider", "member", "teammate", "assistant", "host")
USERS = dict(zip(ROLES[1:], ["otto", "bea", "abe", "tara", "hana"], strict=True))
# No page or answer that an outsider gets may hold one of these.
SECRETS = ("cs101", "Secret class", "Red", "Blue")


def add_to(world):
    course = class_of_two_teams(title="Secret class", replays="players")
    Course("club", host="otto")
    host, home = course.host, {"competition": "cs101", "table_size": 2}
    course.upload("hana", "ref")
    course.milestone("past", opponents=["ref"])
    time_passes(hours=2)
    graded = course.play()[0]
    ok(host.post(f"{course.url}milestones/past/release/"))
    course.milestone("next")
    ok(course.roster("name,email\nNew Comer,new@example.org"))
    red, blue = (Bot.objects.get(name=f"{name}@cs101") for name in ("red", "blue"))

    ok(host.post(f"{V1}ladders/", home | {"slug": "main", "paused": True}))
    for bot in (red, blue):
        ok(host.post(f"{V1}ladders/main@cs101/entries/", {"bot": bot.name}))
    ladder = Ladder.objects.get(slug="main@cs101")
    rated, void = (
        running.played(ladder, [red, Bot.objects.get(name=f"{GAME}-random")]) for _ in "ab"
    )
    running.tick()
    ruling = ok(host.post(f"{V1}ladders/main@cs101/void/", WHY | {"match": void.pk}))
    for slug, hours in [("cup", 0), ("final", 9)]:
        cup = {"slug": slug, "format": "swiss", "bots": [red.name, blue.name]}
        ok(host.post(f"{V1}tournaments/", home | cup | {"starts_at": later(hours=hours)}))
    playing.tick(Tournament.objects.get(slug="cup@cs101"))
    fixture = Match.objects.filter(contest__slug="cup@cs101").first()

    for role, name in USERS.items():
        world.users[role] = User.objects.get(username=name)
        world.tokens[role] = issue_token(world.users[role])
    world.secret_seeds.append(fixture.seed)
    world.names |= {
        "code": course.code,
        "red": course.red["id"],
        "graded": graded.pk,
        "rated": rated.pk,
        "fixture": fixture.pk,
        "ruling": ruling["id"],
        "run": Run.objects.get(team=course.red["id"]).pk,
        "welcome": newcomers.link_for(newcomers.awaited().get()).split("/")[-2],
    }
    return world


def call(line, *statuses, body=None, files=None, stranger=404):
    """`statuses` are of the member, the teammate, the assistant and the host."""
    return Call(line, (stranger, 404, *statuses), body or {}, files or {}, ROLES)


def inside(line, status=200, **rest):
    return call(line, *[status] * 4, **rest)


def staff(line, status=200, **rest):
    return call(line, 403, 403, status, status, **rest)


def hosts(line, status=200, **rest):
    return call(line, 403, 403, 403, status, **rest)


def arena_route(make, line, *statuses, **rest):
    """A stranger is asked for a token before any name is looked up."""
    return make(line, *statuses, stranger=401, **rest)


C, SOON = "competitions/cs101/", "2130-01-01T00:00:00Z"
PAST, NEXT, RED = f"{C}milestones/past/", f"{C}milestones/next/", f"{C}teams/{{red}}/"
BOT, LADDER, CUP, FINAL = (
    "bots/red@cs101/",
    "ladders/main@cs101/",
    "tournaments/cup@cs101/",
    "tournaments/final@cs101/",
)
EXTENSION = {"team": "Red", "due_at": SOON, "reason": "Ill."}
NEW = {"slug": "new", "competition": "cs101", "table_size": 2}
CALLS = [
    *(inside(f"GET {C}{rest}") for rest in ["", "teams/", "teams/{red}/", "odds/?games=60"]),
    *(inside(f"GET {C}{rest}") for rest in ["hosts/", "assistants/", "members/", "milestones/"]),
    *(staff(f"GET {C}{rest}") for rest in ["log/", "overview/", "marks.csv", "export.zip"]),
    hosts(f"GET {C}links.csv"),
    arena_route(hosts, f"PATCH {C}", body={"title": "Other", "languages": ["python"]}),
    arena_route(hosts, f"POST {C}code/"),
    *(
        hosts(f"POST {C}{r}/", 201, body={"user": "other"})
        for r in ["hosts", "assistants", "members"]
    ),
    Call(f"POST {C}members/", (401, *[201] * 5), {"code": "{code}"}, callers=ROLES),
    hosts(f"DELETE {C}hosts/hana/", 409),
    call(f"DELETE {C}assistants/tara/", 403, 403, 204, 204),
    hosts(f"DELETE {C}members/ann/", 204),
    hosts(f"POST {C}roster/", files={"file": b"name,email\nA B,ab@example.org"}),
    hosts(f"POST {C}mail-links/"),
    call(f"POST {C}teams/", 201, 201, 403, 201, body={"name": "Green", "members": []}),
    call(f"PATCH {RED}", 403, 200, 403, 200, body={"name": "Crimson", "members": ["ann", "abe"]}),
    call(f"POST {RED}join/", 403, 200, 403, 409),
    call(f"POST {RED}leave/", 204, 204, 403, 204),
    hosts(f"POST {C}archive/", 409),
    hosts(f"DELETE {C}archive/", 204),
    hosts(f"POST {C}erase/", 409, body={"slug": "cs101"}),
    hosts(f"POST {C}copy/", 201, body={"slug": "cs102", "days_later": 364}),
    hosts(
        f"POST {C}milestones/",
        201,
        body={
            **{"slug": "new", "due_at": SOON, "opponents": ["ref"], "games": 4, "tiers": []},
            **{"table_size": 2, "time_zone": "UTC", "late_hours": 1, "clock": {}, "options": {}},
        },
    ),
    inside(f"GET {PAST}"),
    hosts(f"PATCH {NEXT}", body={"due_at": SOON}),
    hosts(f"DELETE {NEXT}", 204),
    *(hosts(f"POST {PAST}{step}/") for step in ["release", "hold"]),
    *(staff(f"GET {PAST}{rest}/") for rest in ["marks", "extensions", "overrides"]),
    hosts(f"POST {PAST}extensions/", 201, body=EXTENSION),
    hosts(f"POST {PAST}overrides/", 201, body=WHY | {"team": "Red", "points": 1}),
    staff(f"POST {PAST}play-again/", 201, body=WHY | {"team": "Red"}),
    staff(f"POST {PAST}play-again/", 201, body=WHY | {"match": "{graded}"}),
    inside(f"GET {PAST}runs/"),
    call(f"GET {PAST}runs/{{run}}/", 404, 200, 200, 200),
    call(f"GET {PAST}submission/", 200, 200, 403, 403),
    call(f"POST {NEXT}hand-in/", 400, 200, 403, 403, body={"bot": "red@cs101", "version": 1}),
    call(f"POST {NEXT}practice/", 201, 201, 403, 403),
    # The arena's routes, on what is the competition's.
    *(inside(f"GET {route}") for route in [BOT, f"{BOT}versions/", f"{BOT}rulings/", LADDER, CUP]),
    *(inside(f"GET {LADDER}{rest}") for rest in ["standings/", "standings.csv", "ledger/"]),
    *(inside(f"GET {LADDER}{rest}") for rest in ["seasons/", "rulings/", "entries/red@cs101/"]),
    *(
        inside(f"GET {CUP}{rest}")
        for rest in ["standings/", "standings.csv", "matches.zip", "rounds/", "entries/"]
    ),
    arena_route(call, f"GET {BOT}versions/1/source/", 403, 200, 200, 200),
    arena_route(staff, "GET bots/ref@cs101/versions/1/source/"),
    arena_route(call, f"PATCH {BOT}", 403, 200, 403, 200, body={"name": "renamed"}),
    arena_route(call, f"DELETE {BOT}", 403, 409, 403, 409),
    arena_route(call, f"POST {BOT}versions/", 403, 201, 403, 201, files={"file": b"print()"}),
    arena_route(call, f"POST {BOT}versions/1/activate/", 403, 200, 403, 200),
    arena_route(hosts, f"POST {BOT}bench/", body=WHY),
    arena_route(
        call,
        "POST bots/",
        *(201, 201, 403, 201),
        body={"name": "new", "kind": "hosted", "competition": "cs101"},
    ),
    call("GET matches/{graded}/", 404, 200, 200, 200),
    inside("GET matches/{rated}/"),
    *(call(f"GET matches/{{rated}}/{rest}/", 403, 200, 200, 200) for rest in ["replay", "live"]),
    arena_route(call, "GET matches/{rated}/logs/", 403, 200, 200, 200),
    arena_route(hosts, "POST matches/{fixture}/cancel/"),
    arena_route(hosts, "POST ladders/", 201, body=NEW),
    arena_route(hosts, "POST tournaments/", 201, body=NEW | {"format": "swiss", "starts_at": SOON}),
    *(arena_route(hosts, f"POST {LADDER}{step}/") for step in ["freeze", "close", "rebuild"]),
    *(arena_route(hosts, f"POST {CUP}{step}/") for step in ["pause", "cancel"]),
    *(arena_route(hosts, f"PATCH {route}", body={"title": "T"}) for route in [LADDER, FINAL]),
    arena_route(hosts, f"POST {LADDER}void/", body=WHY | {"match": "{rated}"}),
    arena_route(hosts, f"POST {LADDER}rulings/{{ruling}}/reverse/", body=WHY),
    *(
        arena_route(hosts, f"POST {c}entries/red@cs101/disqualify/", body=WHY)
        for c in [LADDER, CUP]
    ),
    *(
        arena_route(call, f"DELETE {c}entries/red@cs101/", 403, 204, 403, 204)
        for c in [LADDER, CUP]
    ),
    arena_route(staff, f"POST {CUP}replay-match/", 201, body={"match": "{fixture}"}),
    arena_route(staff, f"GET {FINAL}extensions/"),
    arena_route(hosts, f"POST {FINAL}extensions/", 201, body=EXTENSION),
    # A host runs their competition, and nothing else.
    *(
        Call(line, (401, *[403] * 5), WHY, callers=ROLES)
        for line in ["POST ladders/main/freeze/", "POST bots/mine/bench/", "GET users/ann/email/"]
    ),
]

TO_READ = (404, 404, IN, IN, IN, IN)


def page(*answers):
    return (LOGIN, 404, *answers)


MEMBERS, TEAM = page(IN, IN, 403, 403), page(403, IN, 403, IN)
STAFF, HOSTS = page(403, 403, IN, IN), page(403, 403, 403, IN)
PAGES = {
    **each((IN,) * 6, "GET", "/", "competitions/", "welcome/{welcome}/"),
    "GET /join/": (LOGIN, *[IN] * 5),
    "GET /new/competition/": (LOGIN, IN, 403, 403, 403, IN),
    **each(TO_READ, "GET", "/", C, f"{C}teams/", RED, PAST, NEXT, BOT, LADDER, CUP, FINAL),
    "GET /matches/{rated}/": TO_READ,
    "GET /matches/{graded}/positions/": (404, 404, 404, 409, 409, 409),
    "GET /matches/{graded}/play/": page(404, IN, IN, IN),
    "GET /matches/{graded}/": (404, 404, 404, IN, IN, IN),
    "GET /matches/{graded}/logs/": page(404, IN, IN, IN),
    **each(STAFF, "GET", "/", f"{C}people/", f"{C}log/", f"{PAST}teams/{{red}}/"),
    **each(HOSTS, "GET", f"/{C}", "edit/", "end/", "roster/", "new/milestone/"),
    **each(HOSTS, "GET", "/", f"{NEXT}edit/", f"{PAST}edit/", f"{LADDER}edit/", f"{FINAL}edit/"),
    **each(HOSTS, "GET", "/new/", "ladder/?competition=cs101", "tournament/?competition=cs101"),
    "GET /new/bot/?competition=cs101": page(IN, IN, 403, IN),
    f"POST /{C}join/": page(IN, IN, IN, IN),
    **each(HOSTS, "POST", f"/{C}", "code/", "archive/", "reopen/", "erase/", "mail-links/"),
    **each(HOSTS, "POST", f"/{C}", "people/add/", "people/ann/remove/", "new/milestone/odds/"),
    f"POST /{RED}change/": TEAM,
    f"POST /{RED}join/": page(403, IN, 403, IN),
    f"POST /{RED}leave/": page(IN, IN, 403, IN),
    **each(MEMBERS, "POST", f"/{NEXT}", "hand-in/", "practise/"),
    **each(HOSTS, "POST", f"/{PAST}", "delete/", "extend/", "release/", "hold/"),
    f"POST /{PAST}teams/{{red}}/override/": HOSTS,
    **each(STAFF, "POST", f"/{PAST}", "play-again/", "teams/{red}/play-again/"),
    **each(STAFF, "POST", "/matches/", "{fixture}/play-again/"),
    "POST /matches/{graded}/play-again/": page(404, 403, IN, IN),
    **each(TEAM, "POST", f"/{BOT}", "describe/", "rename/", "delete/", "versions/", "unbench/"),
    "POST /bots/ref@cs101/challenges/": HOSTS,
    **each(HOSTS, "POST", "/", f"{BOT}bench/", f"{FINAL}extend/", "rulings/{ruling}/reverse/"),
    **each(HOSTS, "POST", "/", f"{LADDER}close/", f"{CUP}pause/", f"{CUP}disqualify/"),
    **each(HOSTS, "POST", "/matches/", "{rated}/void/", "{fixture}/cancel/"),
}
