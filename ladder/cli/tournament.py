"""`ladder tournament`: anyone's list of them, and an organiser's controls."""

from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from ladder.cli import entries, tables
from ladder.cli import local_play as local
from ladder.cli.errors import WrongCall
from ladder.cli.local_play import JsonOption, printable

if TYPE_CHECKING:
    from ladder.cli.site import Site

Slug = Annotated[str, typer.Argument(help="The tournament's; in a competition, cup@cs101.")]
Reason = Annotated[str, typer.Option(help="Why. Everyone can read it.")]
SETTINGS_HELP = "Settings, such as rounds=5 or title=Final. A list, an object or null is JSON."

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command("list")
def list_tournaments(
    game: Annotated[str, typer.Option(help="Only this game's.")] = "",
    status: Annotated[str, typer.Option(help="Such as scheduled, running or finished.")] = "",
    competition: Annotated[str, typer.Option(help="Only this competition's.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=100_000, help="List so many.")] = 50,
    as_json: JsonOption = False,
) -> None:
    """List the tournaments, newest first."""
    from ladder.cli.site import current_site

    found = current_site().each("tournaments/", game=game, status=status, competition=competition)
    rows = list(islice(found, limit))
    if as_json:
        typer.echo(msgspec.json.encode({"tournaments": rows}))
    elif rows:
        cells = (
            [row["slug"], row["game"], row["format"], tables.moment(row["starts_at"]), _state(row)]
            for row in rows
        )
        tables.show("", ["Tournament", "Game", "Format", "Starts", "Status"], cells)
    else:
        typer.echo("No tournament fits.")


@app.command()
def show(slug: Slug, as_json: JsonOption = False) -> None:
    """Show a tournament and its entrants."""
    from ladder.cli.site import current_site, route

    site = current_site()
    tournament = entries.find_tournament(site, slug)
    entered = list(site.each(route("tournaments", tournament["slug"], "entries")))
    _tell(site, tournament | {"entries": entered}, as_json)
    if entered and not as_json:
        columns = ["bot", "owner", "chosen_version", "seed", "status"]
        cells = ([entry.get(column) for column in columns] for entry in entered)
        typer.echo()
        tables.show("", ["Bot", "Owner", "Version", "Seed", "Status"], cells)


@app.command()
def create(
    slug: Annotated[str, typer.Argument(help="Its name in addresses.")],
    game: Annotated[str, typer.Option(help="The game's id.")],
    format: Annotated[
        str, typer.Option(help="round-robin, swiss, knockout or double-elimination.")
    ],
    table_size: Annotated[int, typer.Option(help="Seats at a table.")],
    starts_at: Annotated[str, typer.Option(help='`now`, or such as "2030-05-17 19:00+02:00".')],
    settings: Annotated[
        list[str] | None, typer.Argument(metavar="NAME=VALUE", help=SETTINGS_HELP)
    ] = None,
    time_zone: Annotated[str, typer.Option(help="Of times that have no offset.")] = "",
    bot: Annotated[list[str] | None, typer.Option(help="An entrant, in order of seed.")] = None,
    options: local.OptionsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Schedule a tournament."""
    site = _logged_in()
    needed = {"slug": slug, "game": game, "format": format, "table_size": table_size}
    optional = {"time_zone": time_zone, "bots": bot, "options": local.parse_pairs(options or [])}
    given = needed | {name: value for name, value in optional.items() if value}
    given |= _settings([f"starts_at={starts_at}", *(settings or [])])
    _tell(site, site.post("tournaments/", json=given), as_json)


@app.command()
def edit(
    slug: Slug,
    settings: Annotated[list[str], typer.Argument(metavar="NAME=VALUE", help=SETTINGS_HELP)],
    as_json: JsonOption = False,
) -> None:
    """Change a tournament's settings. After the draw, only its title and description."""
    site, changes = _logged_in(), _settings(settings)
    _tell(site, site.patch(_address(site, slug), json=changes), as_json)


@app.command()
def pause(slug: Slug, as_json: JsonOption = False) -> None:
    """Start no more matches. Those being played run to their end."""
    site = _logged_in()
    _tell(site, site.post(_address(site, slug, "pause")), as_json)


@app.command()
def resume(slug: Slug, as_json: JsonOption = False) -> None:
    """End a pause, and play again every match that ended with no result."""
    site = _logged_in()
    _tell(site, site.post(_address(site, slug, "resume")), as_json)


@app.command()
def cancel(slug: Slug, yes: entries.YesOption = False, as_json: JsonOption = False) -> None:
    """Call a tournament off, for good."""
    site = _logged_in()
    address = _address(site, slug, "cancel")
    if not yes:
        entries.confirm(f"Cancelling {slug} cannot be undone.")
    _tell(site, site.post(address), as_json)


@app.command()
def disqualify(
    slug: Slug,
    bot: Annotated[str, typer.Argument(help="The entrant.")],
    reason: Reason,
    as_json: JsonOption = False,
) -> None:
    """Put a bot out, and last in every match that it has played."""
    site = _logged_in()
    ruling = site.post(_address(site, slug, "entries", bot, "disqualify"), json={"reason": reason})
    typer.echo(msgspec.json.encode(ruling) if as_json else _ruling_in_words(ruling))


@app.command("play-again")
def play_again(
    slug: Slug,
    match: Annotated[int, typer.Argument(help="Its number.")],
    reason: Reason = "",
    as_json: JsonOption = False,
) -> None:
    """Strike a match from its table, and have a new one take its place."""
    site = _logged_in()
    new = site.post(_address(site, slug, "replay-match"), json={"match": match, "reason": reason})
    told = f"Match {match} is struck, and match {new['id']} takes its place."
    typer.echo(msgspec.json.encode(new) if as_json else told)


@app.command()
def rulings(slug: Slug, as_json: JsonOption = False) -> None:
    """List a tournament's rulings, newest first."""
    from ladder.cli.site import current_site

    site = current_site()
    rows = list(site.each(_address(site, slug, "rulings")))
    told = "\n".join(map(_ruling_in_words, rows)) or "It has no rulings."
    typer.echo(msgspec.json.encode({"rulings": rows}) if as_json else told)


@app.command()
def reverse(
    slug: Slug,
    ruling: Annotated[int, typer.Argument(help="See `ladder tournament rulings`.")],
    reason: Reason,
    as_json: JsonOption = False,
) -> None:
    """Reverse a ruling, by its number."""
    site = _logged_in()
    undone = site.post(_address(site, slug, "rulings", ruling, "reverse"), json={"reason": reason})
    typer.echo(msgspec.json.encode(undone) if as_json else _ruling_in_words(undone))


def _logged_in() -> "Site":
    from ladder.cli.site import current_site

    site = current_site()
    site.user()
    return site


def _address(site: "Site", slug: str, *parts: object) -> str:
    from ladder.cli.site import route

    return route("tournaments", entries.find_tournament(site, slug)["slug"], *parts)


def _settings(pairs: list[str]) -> dict[str, Any]:
    """The site reads numbers and `true` from text, and says which names it does not know."""
    settings: dict[str, Any] = {}
    for name, text in local.parse_pairs(pairs, "A setting").items():
        name = name.replace("-", "_")
        if name in ("title", "description"):
            settings[name] = text
        elif name.endswith("_at") and text == "now":
            settings[name] = datetime.now(UTC).isoformat()
        elif text == "null" or text.startswith(("[", "{")):
            try:
                settings[name] = msgspec.json.decode(text)
            except (ValueError, RecursionError) as error:
                raise WrongCall(printable(f"{name} is not JSON: {error}.")) from None
        else:
            settings[name] = text
    return settings


def _state(tournament: dict[str, Any]) -> str:
    return tournament["status"] + (", taking entries" if tournament["registration_open"] else "")


def _tell(site: "Site", tournament: dict[str, Any], as_json: bool) -> None:
    if as_json:
        typer.echo(msgspec.json.encode(tournament))
        return
    slug, estimate = tournament["slug"], tournament["estimate"]
    lines = [
        f"{slug} is {_state(tournament)}. {tournament['note']}".strip(),
        tournament["title"],
        "{game}, {format}, at tables of {table_size}. ".format_map(tournament)
        + f"Start: {tables.moment(tournament['starts_at'])}, by this machine's time.",
    ]
    if tournament["started_at"]:
        lines.append(f"See `ladder standings {slug} --tournament`.")
    elif not tournament["finished_at"]:
        expected = "With {entrants} entrants: {matches} matches, in about ".format_map(estimate)
        lines.append(f"{expected}{max(1, round(estimate['seconds'] / 60))} min.")
    typer.echo(printable("\n".join(filter(None, [*lines, f"{site.url}/tournaments/{slug}/"]))))


def _ruling_in_words(ruling: dict[str, Any]) -> str:
    subject = ruling["bot"] or f"match {ruling['match']}"
    undone = f" Reversed: {ruling['reversal_reason']}" if ruling["reversed_at"] else ""
    return printable(
        f"Ruling {ruling['id']}, {ruling['kind']}, {subject}: {ruling['reason']}{undone}"
    )
