"""Every route and method under /api/ and /worker/: a good call, and what each caller gets."""

from dataclasses import dataclass, field

import msgspec
from django.core.files.base import ContentFile
from rest_framework.test import APIClient

from engines.records import Outcome
from tests.support.rows import GAME, PASSWORD, hello
from workers.tickets import Report, SeatReport

CALLERS = ("stranger", "other", "owner", "organiser", "worker")


def anyone(status=200):
    """The worker token is no user's, and a wrong token is refused even where none is needed."""
    return (status, status, status, status, 401)


def users(status=200):
    return (401, status, status, status, 401)


def owner(status=200):
    return (401, 403, status, status, 401)


def organisers(status=200):
    return (401, 403, 403, status, 401)


WORKERS = (401, 401, 401, 401, 200)


@dataclass
class Call:
    line: str
    statuses: tuple
    body: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    callers: tuple = CALLERS

    @property
    def able_caller(self):
        """The one with the most rights, of those who get furthest."""
        users = [
            pair for pair in zip(self.callers, self.statuses, strict=True) if pair[0] != "worker"
        ]
        return min(reversed(users), key=lambda pair: pair[1] >= 400)[0]

    @property
    def method(self):
        return self.line.split()[0]

    def path(self, world):
        route = self.line.split()[1].format(**world.names)
        return route if route.startswith("/") else f"/api/v1/{route}"

    def data(self, world):
        """A value such as "{queued}" stands for that row's id."""
        ids = {f"{{{name}}}": value for name, value in world.names.items()}
        body = {name: ids.get(str(value), value) for name, value in self.body.items()}
        return body | {name: ContentFile(data, f"{name}.py") for name, data in self.files.items()}

    def send(self, client, world):
        method, form = getattr(client, self.method.lower()), "multipart" if self.files else "json"
        return method(self.path(world), self.data(world), format=form)


def client_with(token):
    return APIClient(headers={"Authorization": f"Bearer {token}"} if token else {})


WHY = {"reason": "Why."}
LADDER = {"slug": "new", "game": GAME, "table_size": 2}
TOURNAMENT = LADDER | {"format": "swiss", "starts_at": "2130-01-01T00:00:00Z"}
REPORT = Report(Outcome([1, 2], [9, 8], "goal"), [SeatReport(None, 1, 1, "")] * 2)
ATTEMPT = "/worker/v1/attempts/{attempt}"

CALLS = [
    Call("GET /api/docs/", (200,) * 5),
    Call("GET schema/", anyone()),
    Call("GET /api/nothing/", (404,) * 5),
    Call("GET site/", anyone()),
    Call("GET games/", anyone()),
    Call("GET games/manila/", anyone()),
    Call("GET me/", users()),
    # The world has one organiser.
    Call("POST me/erase/", (401, 204, 204, 409, 401), {"password": PASSWORD}),
    Call("DELETE users/owner/", organisers(204)),
    Call("GET notices/", users()),
    Call("GET tokens/", users()),
    Call("POST tokens/", anyone(201), {"name": "owner", "password": PASSWORD}),
    Call("DELETE tokens/{prefix}/", (401, 404, 204, 404, 401)),
    Call("GET users/owner/email/", organisers()),
    Call("PUT users/owner/email/", organisers(), {"email": "owner@example.org"}),
    Call("GET users/owner/convener/", organisers()),
    Call("PUT users/owner/convener/", organisers(), {"convener": True}),
    Call("GET competitions/", anyone()),
    Call("POST competitions/", organisers(201), {"slug": "new", "game": GAME, "team_size": 2}),
    Call("GET bots/", anyone()),
    Call("POST bots/", users(201), {"name": "new", "game": GAME, "kind": "remote"}),
    Call("GET bots/mine/", anyone()),
    Call("PATCH bots/mine/", owner(), {"description": "Better."}),
    Call("PATCH bots/mine/", owner(), {"name": "renamed"}),
    Call("DELETE bots/mine/", owner(204)),
    Call("POST bots/dialler/key/", owner()),
    Call("POST bots/mine/unbench/", owner()),
    Call("POST bots/mine/bench/", organisers(), WHY),
    Call("POST bots/idler/unbench/", organisers(), WHY),
    Call("GET bots/idler/rulings/", anyone()),
    Call("POST bots/idler/rulings/{bench}/reverse/", organisers(), WHY),
    Call("GET bots/mine/versions/", anyone()),
    Call("POST bots/mine/versions/", owner(201), files={"file": b"print(2)\n"}),
    Call("GET bots/mine/versions/1/", anyone()),
    Call("DELETE bots/mine/versions/1/", owner(409)),
    Call("POST bots/mine/versions/1/activate/", owner()),
    Call("GET bots/mine/versions/1/source/", owner()),
    Call("GET bots/mine/data/", owner()),
    Call("POST bots/mine/data/", owner(), files={"file": b"rivals"}),
    Call("DELETE bots/mine/data/", owner(204)),
    Call("GET bots/mine/data.zip", owner()),
    Call("PATCH bots/mine/versions/1/", owner(), {"note": "Looks ahead."}),
    Call("GET bots/mine/comparisons/", owner()),
    Call("POST bots/mine/comparisons/", owner(400), {"new": 9, "old": 1}),
    Call("GET bots/idler/comparisons/{comparison}/", owner()),
    Call("POST bots/idler/comparisons/{comparison}/stop/", owner()),
    Call("GET matches/", anyone()),
    Call("GET matches.zip", anyone()),
    Call("GET matches/summary/?bot=mine", anyone()),
    Call("POST matches/", users(201), {"game": GAME, "bots": ["mine", "theirs"]}),
    Call("GET matches/{finished}/", anyone()),
    Call("GET matches/{finished}/replay/", anyone()),
    Call("GET matches/{running}/replay/", anyone(404)),
    Call("GET matches/{withheld}/replay/", anyone(403)),
    Call("GET matches/{running}/live/", anyone()),
    Call("GET matches/{withheld}/live/", anyone(403)),
    Call("GET matches/{finished}/logs/", owner()),
    Call("GET matches/{withheld}/logs/", users(403)),
    Call("POST matches/{running}/cancel/", owner()),
    Call("GET ladders/", anyone()),
    Call("POST ladders/", organisers(201), LADDER),
    Call("GET ladders/main/", anyone()),
    Call("PATCH ladders/main/", organisers(), {"paused": True}),
    Call("POST ladders/main/freeze/", organisers()),
    Call("POST ladders/main/close/", organisers()),
    Call("POST ladders/past/open/", organisers()),
    Call("POST ladders/main/rebuild/", organisers()),
    Call("POST ladders/main/void/", organisers(), {"match": "{finished}", "reason": "Why."}),
    Call("GET ladders/main/seasons/", anyone()),
    Call("GET ladders/main/standings/", anyone()),
    Call("GET ladders/main/standings.csv", anyone()),
    Call("GET ladders/main/ledger/", anyone()),
    Call("GET ladders/main/rulings/", anyone()),
    Call("POST ladders/main/rulings/{void}/reverse/", organisers(), WHY),
    Call("GET ladders/main/entries/", anyone()),
    Call("POST ladders/main/entries/", owner(201), {"bot": "dialler"}),
    Call("POST ladders/main/entries/", owner(201), {"bot": "mine"}),
    Call("GET ladders/main/entries/mine/", anyone()),
    Call("DELETE ladders/main/entries/mine/", owner(204)),
    Call("GET ladders/main/entries/mine/history/", anyone()),
    Call("GET ladders/main/entries/mine/head-to-head/", anyone()),
    Call("POST ladders/main/entries/mine/disqualify/", organisers(), {"reason": "Why."}),
    Call("GET tournaments/", anyone()),
    Call("POST tournaments/", organisers(201), TOURNAMENT),
    Call("GET tournaments/cup/", anyone()),
    Call("PATCH tournaments/coming/", organisers(), {"title": "Soon"}),
    Call("POST tournaments/cup/pause/", organisers()),
    Call("POST tournaments/halted/resume/", organisers()),
    Call("POST tournaments/cup/cancel/", organisers()),
    Call("POST tournaments/cup/replay-match/", organisers(201), {"match": "{withheld}"}),
    Call("GET tournaments/cup/standings/", anyone()),
    Call("GET tournaments/cup/standings.csv", anyone()),
    Call("GET tournaments/cup/matches.zip", anyone()),
    Call("GET tournaments/cup/rounds/", anyone()),
    Call("GET tournaments/cup/rounds/1/", anyone()),
    Call("GET tournaments/cup/entries/", anyone()),
    Call("POST tournaments/coming/entries/", owner(201), {"bot": "dialler"}),
    Call("POST tournaments/coming/entries/", owner(201), {"bot": "mine"}),
    Call("GET tournaments/cup/entries/mine/", anyone()),
    Call("DELETE tournaments/cup/entries/mine/", owner(204)),
    Call("POST tournaments/cup/entries/mine/disqualify/", organisers(), WHY),
    Call("GET tournaments/coming/rulings/", anyone()),
    Call("POST tournaments/coming/rulings/{disqualification}/reverse/", organisers(), WHY),
    Call("GET workers/", organisers()),
    Call("POST workers/", organisers(201), {"name": "new"}),
    Call("GET workers/lab/", organisers()),
    Call("POST workers/lab/revoke/", organisers()),
    Call("POST workers/lab/play-again/", organisers(), WHY),
    Call("POST /worker/v1/hello/", WORKERS, msgspec.to_builtins(hello())),
    Call(
        "POST /worker/v1/attempts/{fresh}/claim/",
        WORKERS,
        {"match": "{queued}", "worker": hello().name},
    ),
    Call(f"POST {ATTEMPT}/heartbeat/", WORKERS, {"live": None}),
    Call(f"POST {ATTEMPT}/abort/", WORKERS, {"detail": "Why."}),
    Call(
        f"POST {ATTEMPT}/report/",
        # It is heard, and does not verify.
        (*WORKERS[:-1], 409),
        files={"report": msgspec.json.encode(REPORT), "replay": b"replay"},
    ),
    # Its match has no data folders.
    Call(f"POST {ATTEMPT}/data/0/", (*WORKERS[:-1], 404)),
    Call("POST /worker/v1/archives/{sha256}/", WORKERS),
    Call("POST /worker/v1/friendlies/{visited}/", WORKERS, {"leaving": True}),
    Call("POST /worker/v1/friendlies/{visited}/archive/", WORKERS),
    Call("POST /worker/v1/bots/{bot_id}/whereabouts/", WORKERS),
]
