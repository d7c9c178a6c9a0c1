"""What the standalone viewer serves: a replay, or a person's seat in a game on this machine."""

import io
from collections.abc import Mapping
from http import HTTPStatus

import msgspec

from engines import get_game
from engines.house import usual_rival
from engines.messages import Clock
from engines.replay import ReplayError, SeatInfo
from engines.study import Study
from ladder.web.standalone import NOT_FOUND, LocalServer, Reply, as_json, viewer_page
from workers.local_sitting import LocalSitting
from workers.seats.house import HouseSeat
from workers.sitting import Asking, OutOfTurn
from workers.tickets import Step

REPLAY = "replay.jsonl.gz"


def _refusal(detail: object, status: int = HTTPStatus.BAD_REQUEST) -> Reply:
    return as_json({"detail": str(detail)}, status)


class ReplayPages:
    def __init__(self, server: LocalServer, title: str, game_id: str, replay: bytes) -> None:
        self._server, self._title, self._game_id, self._replay = server, title, game_id, replay

    def __call__(self, route: str, query: Mapping[str, str], body: bytes | None) -> Reply:
        if route == "":
            links = {"replay": REPLAY, "positions": "positions/", "play": "play/"}
            return viewer_page(self._title, self._game_id, **links)
        if route == REPLAY:
            return Reply("application/gzip", self._replay)
        try:
            if route == "positions/":
                seat = int(query["seat"]) if "seat" in query else None
                return Reply("application/gzip", Study(io.BytesIO(self._replay)).packed(seat))
            if route == "play/":
                return self._take_over(int(query.get("move", 0)), int(query.get("seat", 0)))
        except (ReplayError, ValueError) as error:
            return _refusal(f"The replay cannot be played again: {error}.")
        return NOT_FOUND

    def _take_over(self, move: int, seat: int) -> Reply:
        plan, moves = Study(io.BytesIO(self._replay)).opening(move)
        if seat not in range(len(plan.seats)):
            raise ReplayError(f"it has no seat {seat}")
        rival = usual_rival(get_game(plan.game))
        plan.clock = Clock()
        plan.seats = [SeatInfo(rival, None, "house")] * len(plan.seats)
        plan.seats[seat] = SeatInfo("human", None, "human")
        bots = {other: HouseSeat(rival) for other in range(len(plan.seats)) if other != seat}
        sitting = LocalSitting(plan, bots, map(Step, moves))
        address = self._server.add(SeatPages(self._server, sitting, seat))
        return Reply("text/plain", b"", HTTPStatus.SEE_OTHER, address)


class SeatPages:
    def __init__(self, server: LocalServer, sitting: LocalSitting, seat: int) -> None:
        self._server, self._sitting, self._seat = server, sitting, seat
        self._game = get_game(sitting.plan.game)

    def __call__(self, route: str, query: Mapping[str, str], body: bytes | None) -> Reply:
        title = self._game.title
        if route == "":
            return viewer_page(title, self._game.id, seat="./")
        if route.startswith("replay/") and (result := self._sitting.result):
            pages = ReplayPages(self._server, title, self._game.id, result.replay)
            return pages(route.removeprefix("replay/"), query, body)
        try:
            if route == "sight/":
                return as_json(self._sitting.sight(self._seat, max(0, int(query.get("since", 0)))))
            return NOT_FOUND if body is None else self._act(route, body)
        except OutOfTurn as error:
            return _refusal(error, HTTPStatus.CONFLICT)
        except ValueError as error:
            return _refusal(error)

    def _act(self, route: str, body: bytes) -> Reply:
        sitting, seat, asking = self._sitting, self._seat, msgspec.json.decode(body, type=Asking)
        if route == "hint/":
            return as_json({"index": sitting.hint(seat, asking.at)})
        if route == "move/":
            sitting.choose(seat, asking)
        elif route == "resign/":
            sitting.resign(seat)
        else:
            return NOT_FOUND
        return as_json(sitting.sight(seat, asking.at))


def viewer_server(
    title: str, game_id: str, replay: bytes, port: int = 0
) -> tuple[LocalServer, str]:
    """A bound server, and the address of the replay on it."""
    server = LocalServer(game_id, port)
    return server, server.add(ReplayPages(server, title, game_id, replay))
