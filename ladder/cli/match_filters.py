"""The flags that choose among a site's matches, for `matches` and `replay download` alike."""

import heapq
import inspect
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ladder.cli import own_bot
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

Query = dict[str, list[str]]

# The site's filters, under their own names. Each may be repeated.
FILTERS = {
    "bot": "This bot's matches. Repeated: all sat.",
    "opponent": "The bot's, against this one, or this kind of house bot.",
    "result": "It won, lost, tied or forfeited.",
    "version": "It played this version.",
    "ladder": "This ladder's matches.",
    "season": "The ladder's, in this season.",
    "tournament": "This tournament's matches.",
    "milestone": "This milestone's, such as m1@cs101.",
    "competition": "This competition's matches.",
    "game": "This game's matches.",
    "status": "queued, running, finished, failed or cancelled.",
    "purpose": "What it was played for, such as ladder or challenge.",
}
SWITCHES = {
    "mine": ("--mine", "Those of any bot of yours, or of your teams'."),
    "lost": ("--lost", "Short for --result lost."),
    "forfeited": ("--forfeited/--not-forfeited", "Whether the bot forfeited."),
}
ABOUT_A_BOT = {"opponent", "result", "version", "forfeited"}
# What the value of each of these filters names.
NAMED = {"opponent": "bot"} | {
    kind: kind for kind in ("bot", "ladder", "tournament", "competition")
}
PANEL = "Filters"


def as_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Has Typer offer every filter, and pass them in the command's `**flags`."""
    options: dict[str, tuple[Any, Any]] = {
        name: (bool | None, typer.Option(flag, help=text, rich_help_panel=PANEL))
        for name, (flag, text) in SWITCHES.items()
    } | {
        name: (list[str] | None, typer.Option(help=text, rich_help_panel=PANEL))
        for name, text in FILTERS.items()
    }
    *own, _ = inspect.signature(command).parameters.values()
    added = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
        )
        for name, (kind, option) in options.items()
    ]
    command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    return command


def given(flags: dict[str, Any]) -> Query:
    """Those that are set. The site knows all but `mine`."""
    query = {name: list(filter(None, flags[name] or [])) for name in FILTERS}
    query["result"] += ["lost"] if flags["lost"] else []
    query["mine"] = ["true"] if flags["mine"] else []
    query["forfeited"] = [] if flags["forfeited"] is None else [str(flags["forfeited"]).lower()]
    return {name: values for name, values in query.items() if values}


def queries(site: "Site", asked: Query, needs_a_bot: bool = False) -> list[Query]:
    """What to ask the site. A bot that is needed and unnamed is this folder's, or each own one."""
    from ladder.cli.site import route

    house_kinds = set()
    for flag, kind in NAMED.items():
        for name in asked.get(flag, []):
            if site.find(route(f"{kind}s", name)) is not None:
                continue
            if not (flag == "opponent" and own_bot.is_a_kind(name)):
                raise Refusal(f"{site.url} has no {kind} called {name!r}.")
            house_kinds.add(name)
    found = _for_each_bot(site, asked, needs_a_bot)
    for query in found if house_kinds else []:
        game = site.get(route("bots", query["bot"][0]))["game"]
        query["opponent"] = [
            own_bot.house_bot(game, name) if name in house_kinds else name
            for name in query["opponent"]
        ]
    return found


def _for_each_bot(site: "Site", asked: Query, needs_a_bot: bool) -> list[Query]:
    from workers.hosting.manifest import MANIFEST

    query = {name: values for name, values in asked.items() if name != "mine"}
    needs_a_bot = needs_a_bot or not query or bool(ABOUT_A_BOT & query.keys())
    if "mine" not in asked and ("bot" in query or not needs_a_bot):
        return [query]
    if "mine" not in asked and Path(MANIFEST).is_file():
        bots = [own_bot.find(site, ".")["name"]]
    elif not (bots := _own_bots(site)):
        raise WrongCall(f"Name the bot with --bot: you have none on {site.url}.")
    return [query | {"bot": [bot, *query.get("bot", [])]} for bot in bots]


def _own_bots(site: "Site") -> list[str]:
    holders = [{"owner": site.user()}] + [
        {"competition": competition["slug"], "team": competition["team"]}
        for competition in site.each("competitions/")
        if competition["team"]
    ]
    return [bot["name"] for holder in holders for bot in site.each("bots/", **holder)]


def found(site: "Site", asked: list[Query], page_size: int) -> Iterator[dict[str, Any]]:
    """The matches that fit any of the queries, newest first, and each once."""
    lists = [_listed(site, query, page_size) for query in asked]
    merged = heapq.merge(*lists, key=itemgetter("id"), reverse=True)
    return (next(alike) for _, alike in groupby(merged, itemgetter("id")))


def _listed(site: "Site", query: Query, page_size: int) -> Iterator[dict[str, Any]]:
    for number, page in enumerate(site.pages("matches/", page_size=page_size, **query)):
        if number == 0:
            warn(page)
        yield from page["results"]


def warn(answer: dict[str, Any]) -> None:
    for warning in answer.get("warnings", []):
        typer.echo(printable(warning), err=True)
