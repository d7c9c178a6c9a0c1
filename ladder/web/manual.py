"""The pages of docs/, as the site shows them. A new page there needs nothing here."""

import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.urls import reverse

from engines import game_ids
from engines.assets import package_of
from ladder.web import markdown
from ladder.web.authors_package import ROOT

# A wheel has a copy of what lies outside the packages. An editable install's copy goes stale.
_SHIPPED = Path(__file__).with_name("shipped")
_HOME = _SHIPPED if _SHIPPED.is_dir() else ROOT
PROTO = "protos/tabletop/v1/bot.proto"
# Its table says whom each page is for.
_INDEX = _HOME / "docs/README.md"
_ROW = re.compile(r"^\|([^|]*)\| \[.*?\]\((.*?)\).*\| (.*) \|$", re.MULTILINE)
_AUTHORS = "Bot authors"


class Page(NamedTuple):
    name: str
    title: str
    text: str


@cache
def pages() -> dict[str, Page]:
    paths = [path for path in sorted(_HOME.glob("docs/*.md")) if path != _INDEX]
    texts = {path.stem: path.read_text("utf-8") for path in paths}
    return {
        name: Page(name, text.partition("\n")[0].lstrip("# "), text) for name, text in texts.items()
    }


@cache
def for_authors() -> list[tuple[Page, str]]:
    """Each with what it covers, in the index's order. One that it does not list comes last."""
    unlisted, listed, audience = dict(pages()), [], ""
    for heading, path, covers in _ROW.findall(_INDEX.read_text("utf-8")):
        audience = heading.strip() or audience
        page = unlisted.pop(path.removesuffix(".md"), None)
        if page and audience == _AUTHORS:
            listed.append((page, covers.replace("`", "")))
    return listed + [(page, "") for page in unlisted.values()]


@cache
def rendered(name: str) -> markdown.Document:
    return markdown.render(pages()[name].text, _address_of)


@cache
def sources() -> dict[str, Path]:
    """The code that the pages link to, by its path in the repository. No other file is served."""
    texts = "".join(page.text for page in pages().values())
    linked = re.findall(r"\]\(\.\./((examples|engines|protos)/[\w/-]+(?:\.\w+)?)\)", texts)
    paths = {name: (_HOME if top == "examples" else ROOT) / name for name, top in linked}
    return {name: path for name, path in paths.items() if path.is_file()}


def _address_of(link: str) -> str | None:
    parts = urlsplit(link)
    address = _served_at(posixpath.normpath(f"docs/{parts.path}"))
    return f"{address}#{parts.fragment}" if address and parts.fragment else address


def _served_at(path: str) -> str | None:
    if (name := path.removeprefix("docs/").removesuffix(".md")) in pages():
        return reverse("manual_page", args=[name])
    for game_id in game_ids():
        if path == f"{package_of(game_id).replace('.', '/')}/rules.md":
            return reverse("game", args=[game_id])
    if route := {"README.md": "start", "engines": "games", PROTO: "bot_proto"}.get(path):
        return reverse(route)
    return reverse("manual_source", args=[path]) if path in sources() else None
