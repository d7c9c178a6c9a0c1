"""Serves the viewer and one replay on loopback, with no service and no Django.

Browsers do not load JavaScript modules from files, hence a server.
"""

import html
import secrets
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

STATIC = Path(__file__).parent / "static" / "ladder"

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/theme.css">
<link rel="stylesheet" href="/viewer/viewer.css">
<script type="module" src="/viewer/viewer.js"></script>
<main class="standalone">
<h1>{title}</h1>
<div class="viewer" data-replay="replay.jsonl.gz" data-board="{board}"></div>
</main>
"""


def board_for(game_id: str) -> str:
    """The viewer's `data-board`: the game's id if it has a renderer, else nothing."""
    drawn = {path.stem for path in (STATIC / "boards").glob("*.js")}
    return game_id if game_id in drawn else ""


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

    class Handler(SimpleHTTPRequestHandler):
        # Windows may have registered another type for it, which a module may not have.
        extensions_map = {".js": "text/javascript"}

        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=STATIC)

        def do_GET(self) -> None:
            if self.path not in made:
                super().do_GET()
                return
            content_type, body = made[self.path]
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    return server, f"http://127.0.0.1:{server.server_port}{folder}"
