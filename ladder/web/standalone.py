"""Serves the viewer on loopback, with no service and no Django.

Browsers do not load JavaScript modules from files, hence a server.
"""

import html
import mimetypes
import secrets
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote

import msgspec

from engines.assets import RENDERER, files_within, web_files

STATIC = Path(__file__).parent / "static"
MOST_BODY_BYTES = 1024

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/ladder/theme.css">
<link rel="stylesheet" href="/static/ladder/viewer/viewer.css">
<script type="module" src="/static/ladder/viewer/viewer.js"></script>
<main class="standalone">
<h1>{title}</h1>
<div class="viewer" {data}></div>
</main>
"""


class Reply(NamedTuple):
    content_type: str
    body: bytes
    status: int = HTTPStatus.OK
    location: str = ""


NOT_FOUND = Reply("text/plain", b"There is no such page.", HTTPStatus.NOT_FOUND)
# Takes the rest of the address, its query, and the body if it was posted.
Pages = Callable[[str, Mapping[str, str], bytes | None], Reply]


def folder_of(game_id: str) -> str:
    """Where a game's own files are among the static ones, here and on the site."""
    return f"games/{game_id}"


def board_for(game_id: str) -> str:
    """The viewer's `data-board`: the game's id if it has a renderer, else nothing."""
    return game_id if RENDERER in web_files(game_id) else ""


def viewer_page(title: str, game_id: str, **data: str) -> Reply:
    data["board"] = board_for(game_id)
    attributes = " ".join(f'data-{name}="{html.escape(value)}"' for name, value in data.items())
    page = PAGE.format(title=html.escape(title), data=attributes)
    return Reply("text/html", page.encode(errors="replace"))


def as_json(value: Any, status: int = HTTPStatus.OK) -> Reply:
    return Reply("application/json", msgspec.json.encode(value), status)


class LocalServer(ThreadingHTTPServer):
    def __init__(self, game_id: str, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self._folders: dict[str, Pages] = {}
        # At the addresses that they have on the site, so that a renderer's imports work on both.
        games = {f"{folder_of(game_id)}/{name}": path for name, path in web_files(game_id).items()}
        self._static = files_within(STATIC) | games
        # Python's own table: Windows may have registered a type for .js that a module may not have.
        self._types = mimetypes.MimeTypes()

    def add(self, pages: Pages) -> str:
        """Their address, which other sites and the machine's other users cannot guess."""
        folder = secrets.token_urlsafe(12)
        self._folders[folder] = pages
        return f"http://127.0.0.1:{self.server_port}/{folder}/"

    def reply(self, address: str, body: bytes | None) -> Reply:
        path, _, query = address.partition("?")
        folder, _, rest = unquote(path).removeprefix("/").partition("/")
        if folder == "static" and rest in self._static:
            content_type = self._types.guess_type(rest)[0] or "application/octet-stream"
            # Read anew, so that a reload shows a renderer's author their change.
            return Reply(content_type, self._static[rest].read_bytes())
        if folder in self._folders:
            return self._folders[folder](rest, dict(parse_qsl(query)), body)
        return NOT_FOUND


class _Handler(BaseHTTPRequestHandler):
    server: LocalServer

    def do_GET(self) -> None:
        self._send(self.server.reply(self.path, None))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or float(length) > MOST_BODY_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._send(self.server.reply(self.path, self.rfile.read(int(length))))

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
