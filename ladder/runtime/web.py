from typing import Any

from django.core.wsgi import get_wsgi_application
from django.db import connections
from gunicorn.app.base import BaseApplication

from ladder.api.limits import refuse_unreadable_content_types

THREADS = 8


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
        application = get_wsgi_application()
        # A connection must not be carried across the fork that follows.
        connections.close_all()
        return refuse_unreadable_content_types(application)
