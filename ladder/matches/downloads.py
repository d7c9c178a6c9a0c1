"""A list of matches as one zip: the replays that the caller may watch, and an index of all."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipInfo

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.http import Http404, QueryDict, StreamingHttpResponse
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle
from rest_framework.utils.urls import replace_query_param

from ladder.access import Actor
from ladder.api import zips
from ladder.api.downloads import attachment
from ladder.api.spreadsheets import csv_file
from ladder.matches import disclosure
from ladder.matches.filters import FiltersFromAMatch
from ladder.matches.models import Match
from ladder.matches.search import Search

MOST_MATCHES = 2000
# Each looks through `search.LOOK_BACK` matches at most.
MOST_LOOKS = 25
FOUND_AT_A_LOOK = 500
LOADED_AT_ONCE = 100
ZIPS_AN_HOUR = 30
COLUMNS = [
    *("match", "file", "left_out", "game", "rules_version", "purpose", "contest", "status"),
    *("counts", "finished_at", "bots", "versions", "places", "scores", "faults"),
]


class Throttle(UserRateThrottle):
    """By user, and for a stranger by address."""

    scope = "zips"
    rate = f"{ZIPS_AN_HOUR}/hour"


def file_name(match: Match) -> str:
    mark = f"-{match.annulled}" if match.annulled else ""
    return f"match-{match.pk}{mark}.jsonl.gz"


def response(
    request: Request, query: QueryDict, name: str, beside: Mapping[str, bytes] | None = None
) -> StreamingHttpResponse:
    """`beside` has further files to put in it."""
    filters = FiltersFromAMatch(query, request.user)
    filters.require_valid()
    before = filters.cleaned_data["before"]
    ids, further = _find(request.user, filters.search, before) if filters.search else ([], None)
    if ids:
        # Now, while storage that is away can still be answered with an error.
        default_storage.exists("replays/0/0.jsonl.gz")
    headers = attachment(f"{name}-before-{before}.zip" if before else f"{name}.zip")
    last_word = "No older match fits."
    if further:
        following = replace_query_param(request.build_absolute_uri(), "before", further)
        headers["Link"] = f'<{following}>; rel="next"'
        last_word = f"Older matches may fit too. They are in the next zip:\n{following}"
    members = _members(request.user, ids, [*filters.warnings, last_word], beside or {})
    return StreamingHttpResponse(zips.streamed(members), "application/zip", headers=headers)


def _find(user: Actor, search: Search, before: int | None) -> tuple[list[int], int | None]:
    """Newest first, and the `before` of the next zip if there may be one."""
    among, ids = Match.objects.visible_to(user).only("pk"), list[int]()
    for _ in range(MOST_LOOKS):
        page = search.page(among, min(FOUND_AT_A_LOOK, MOST_MATCHES - len(ids)), before)
        ids += [match.pk for match in page.matches]
        before = page.further
        if before is None or len(ids) == MOST_MATCHES:
            break
    return ids, before


def _members(
    user: Actor, ids: list[int], notes: list[str], beside: Mapping[str, bytes]
) -> Iterator[zips.Member]:
    index, replays = [], 0
    for match in _loaded(user, ids):
        try:
            replay = _opened(user, match)
        except (PermissionDenied, Http404) as refusal:
            index.append([match.pk, "", str(refusal), *_facts(match)])
            continue
        name = f"replays/{file_name(match)}"
        with replay:
            yield _info(name), replay
        index.append([match.pk, name, "", *_facts(match)])
        replays += 1
    about = [
        f"Matches: {len(index)}. Replays: {replays}. Left out: {len(index) - replays}.",
        "index.csv lists the matches, and says why any has no replay here.",
        *notes,
    ]
    texts = {"index.csv": csv_file(COLUMNS, index), "README.txt": "\n".join([*about, ""]).encode()}
    for name, text in {**texts, **beside}.items():
        yield _info(name), BytesIO(text)


def _loaded(user: Actor, ids: list[int]) -> Iterator[Match]:
    visible = Match.objects.visible_to(user).with_seats().order_by("-pk")
    for start in range(0, len(ids), LOADED_AT_ONCE):
        yield from visible.filter(pk__in=ids[start : start + LOADED_AT_ONCE])


def _opened(user: Actor, match: Match) -> IO[bytes]:
    try:
        return default_storage.open(str(disclosure.replay_file(user, match)))
    except FileNotFoundError:
        raise Http404(f"The replay of {match} is no longer stored.") from None


def _info(name: str) -> ZipInfo:
    info = ZipInfo(name, timezone.now().timetuple()[:6])
    # Even a replay, which gains nothing: some readers refuse a streamed member that is stored.
    info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
    return info


def _facts(match: Match) -> list[Any]:
    by_seat = [
        (seat.bot.name, seat.version.number, seat.place, seat.score, seat.fault or None)
        for seat in match.seats.all()
    ]
    return [
        *(match.game, match.rules_version, match.purpose, str(match.contest or ""), match.status),
        *(str(match.counts).lower(), match.finished_at and match.finished_at.isoformat()),
        *(
            " ".join("none" if cell is None else str(cell) for cell in column)
            for column in zip(*by_seat, strict=True)
        ),
    ]
