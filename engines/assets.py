"""What a game's package holds besides its code: its page of rules, and the files for browsers."""

import sys
from functools import cache
from pathlib import Path

from engines import registry

EMBLEM, RENDERER = "emblem.svg", "board.js"
# All that is ever served of a package, and only from its folder `web`.
_FOR_BROWSERS = {".css", ".js", ".json", ".jpeg", ".jpg", ".png", ".svg", ".webp", ".woff2"}


def package_of(game_id: str) -> str:
    """The package that has the game. Empty if it is a lone module, or does not work."""
    if registry.why_missing(game_id):
        return ""
    return sys.modules[registry.entry_of(game_id).module].__package__ or ""


def rules_page(game_id: str) -> str | None:
    """Its Markdown."""
    page = _inside(game_id, "rules.md")
    return page.read_text("utf-8-sig", errors="replace") if page and page.is_file() else None


def web_files(game_id: str) -> dict[str, Path]:
    """By their paths within the folder `web`."""
    folder = _inside(game_id, "web")
    return _for_browsers(folder) if folder else {}


@cache
def _for_browsers(folder: Path) -> dict[str, Path]:
    files = files_within(folder)
    return {name: path for name, path in files.items() if path.suffix.lower() in _FOR_BROWSERS}


def files_within(folder: Path) -> dict[str, Path]:
    """By their paths in it. Hidden files and links that lead out of it are its author's own."""
    found = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    home = folder.resolve()
    return {
        name.as_posix(): path
        for name, path in found.items()
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in name.parts)
        and path.resolve().is_relative_to(home)
    }


def _inside(game_id: str, name: str) -> Path | None:
    package = package_of(game_id)
    return Path(next(iter(sys.modules[package].__path__)), name) if package else None
