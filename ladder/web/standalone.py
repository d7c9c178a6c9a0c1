"""Serves the viewer and one replay on loopback, with no service and no Django.

Browsers do not load JavaScript modules from files, hence a server.
"""

import html
import mimetypes
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from engines.assets import RENDERER, files_within, web_files

STATIC = Path(__file__).parent / "static"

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
<div class="viewer" data-replay="replay.jsonl.gz" data-board="{board}"></div>
</main>
"""


def folder_of(game_id: str) -> str:
    """Where a game's own files are among the static ones, here and on the site."""
    return f"games/{game_id}"


def board_for(game_id: str) -> str:
    """The viewer's `data-board`: the game's id if it has a renderer, else nothing."""
    return game_id if RENDERER in web_files(game_id) else ""


def _static_files(game_id: str) -> dict[str, Path]:
    """At the addresses that they have on the site, so that a renderer's imports work on both."""
    games = {f"{folder_of(game_id)}/{name}": path for name, path in web_files(game_id).items()}
    return {f"/static/{name}": path for name, path in (files_within(STATIC) | games).items()}


def viewer_server(
    title: str, game_id: str, replay: bytes, port: int = 0
) -> tuple[ThreadingHTTPServer, str]:
    """A bound server, and the page's address, which the machine's other users cannot guess."""
    folder = f"/{secrets.token_urlsafe(8)}/"
    page = PAGE.format(title=html.escape(title), board=board_for(game_id))
    made = {
        folder: ("text/html", page.encode(errors="replace")),
        f"{folder}replay.jsonl.gz": ("application/gzip", replay),
    }

    files = _static_files(game_id)
    # Python's own table: Windows may have registered a type for .js that a module may not have.
    types = mimetypes.MimeTypes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = unquote(self.path.partition("?")[0])
            if address in made:
                self._send(*made[address])
            elif address in files:
                # Read anew, so that a reload shows a renderer's author their change.
                content_type = types.guess_type(address)[0] or "application/octet-stream"
                self._send(content_type, files[address].read_bytes())
            else:
                self.send_error(404)

        def _send(self, content_type: str, body: bytes) -> None:
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    return server, f"http://127.0.0.1:{server.server_port}{folder}"
