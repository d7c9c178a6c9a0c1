import socket
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import reverse
from gunicorn import util
from gunicorn.app.base import BaseApplication

from ladder.api.limits import refusal, refuse_unreadable_content_types
from ladder.runtime import boot
from workers import logs

THREADS = 8


def _write_error(client: socket.socket, status: int, reason: str, message: str) -> None:
    answer = refusal(status, message or reason)
    answer["Connection"], answer["Content-Length"] = "close", len(answer.content)
    util.write_nonblock(client, f"HTTP/1.1 {status} {reason}\r\n".encode() + answer.serialize())


class WebServer(BaseApplication):
    def __init__(self, bind: str, processes: int) -> None:
        self._settings = {
            "bind": bind,
            "workers": processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": 10,
            "loglevel": "warning",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        # gunicorn refuses an overlong or malformed request by itself, and has no setting for JSON.
        util.write_error = _write_error
        with boot.loading_for_good():
            application = get_wsgi_application()
            # It loads every view, which each process would otherwise do at its first request.
            reverse("schema")
        logs.name_broken_games()
        # A connection must not be carried across the fork that follows.
        connections.close_all()
        return refuse_unreadable_content_types(application)
