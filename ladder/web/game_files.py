"""Makes each game's `web` folder static files of the site, under `games/ID/`."""

from collections.abc import Iterator
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

from engines import game_ids
from engines.assets import web_files
from ladder.web.standalone import folder_of


class GameFinder(BaseFinder):
    def find(self, path: str, find_all: bool = False, **_: Any) -> Any:
        found = [
            storage.path(name)
            for name, storage in self.list(None)
            if path == f"{storage.prefix}/{name}"
        ]
        return found[0] if found and not find_all else found

    def list(self, ignore_patterns: Any) -> Iterator[tuple[str, Any]]:
        for game_id in game_ids():
            for name, path in web_files(game_id).items():
                storage: Any = FileSystemStorage(path.parents[name.count("/")])
                storage.prefix = folder_of(game_id)
                yield name, storage
