"""`ladder submit`: upload a bot, see it through validation, and enter it on a ladder."""

import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer
from rich.text import Text

from ladder.cli import registration
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, console, printable, tell
from ladder.cli.registration import (
    CompetitionOption,
    EnterOption,
    GameOption,
    LadderOption,
    NameOption,
)

if TYPE_CHECKING:
    from ladder.cli.site import Site
    from workers.hosting.archive import Packed

POLL_SECONDS = 0.5

app = typer.Typer(add_completion=False)


@app.command()
def submit(
    bot: Annotated[Path, typer.Argument(help="A source file, folder, zip or tar.gz.")] = Path(),
    name: NameOption = None,
    game: GameOption = None,
    ladder: LadderOption = None,
    enter: EnterOption = True,
    wait: Annotated[int, typer.Option(min=0, help="Seconds to wait for the verdict.")] = 900,
    as_json: JsonOption = False,
    competition: CompetitionOption = None,
    note: Annotated[str, typer.Option(help="What changed. Rivals do not see it.")] = "",
    live: Annotated[bool, typer.Option(help="Whether it takes over once it has validated.")] = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Send nothing: try it here, as the site would.")
    ] = False,
) -> None:
    from ladder.cli.rehearsal import Offer
    from ladder.cli.site import current_site, route

    bot = bot.expanduser()
    if not bot.exists():
        raise WrongCall(f"There is no file or folder {bot}.")
    if ladder and not live:
        raise WrongCall("--no-live enters no ladder. Leave out --ladder, and use `ladder enter`.")
    site = current_site()
    # Packing a whole folder is slow, so a missing login is found out first.
    site.user()
    identity = registration.identify(bot, name, game, competition)
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "bot.zip")
        offered = site.get("site/")
        packed = _pack(bot, archive, offered)
        registered = registration.register(site, identity, "hosted", dry_run)
        slug = registration.choose_ladder(site, registered, ladder) if enter and live else None
        if dry_run:
            from ladder.cli import dry_run as trial

            return trial.dry_run(
                site, Offer.of(offered), registered, slug, archive, packed, as_json
            )
        # First, so that it is validated under that ladder's rules.
        not_entered = _try_to_enter(site, registered["name"], slug) if slug else None
        with archive.open("rb") as file:
            # --game overrules bot.toml.
            data = {"note": note, "go_live": live, "any_game": bool(game)}
            versions = route("bots", registered["name"], "versions")
            version = site.post(versions, files={"file": file}, data=data)
    _say_how_it_was_read(version)
    if not_entered:
        raise Refusal(f"{_title(version)} is uploaded, but not entered. {not_entered}")
    version = _await_verdict(site, version, wait)
    if as_json:
        typer.echo(msgspec.json.encode(version | {"ladder": slug}))
    else:
        _report(version, slug)
        if version["status"] == "ready" and not registered["version"]:
            typer.echo(printable(f"To put it on a ladder then: ladder enter {version['bot']}"))
        if registered.get("competition") and not registered["reference"]:
            _report_next_milestone(site, registered["competition"])
    if version["status"] == "rejected":
        raise typer.Exit(1)
    return None


def _try_to_enter(site: "Site", bot: str, slug: str) -> Refusal | None:
    try:
        registration.enter(site, bot, slug)
    except Refusal as refusal:
        return refusal
    return None


def _pack(bot: Path, archive: Path, offered: dict[str, Any]) -> "Packed":
    """Refuse here what the site would refuse, before a name is taken or a byte is sent."""
    from ladder.cli.rehearsal import Offer
    from workers.hosting.errors import BadBot

    if offered["uploads_refused"]:
        raise Refusal(printable(f"The site takes no uploads now. {offered['uploads_refused']}"))
    try:
        packed = Offer.of(offered).pack(bot, archive)
    except BadBot as error:
        raise Refusal(printable(f"{bot}: {error}")) from None
    if packed.size > (limit := offered["quotas"]["upload_mb"]) * 2**20:
        raise Refusal(f"Packed, it is {packed.size / 2**20:.1f} MB. The site takes {limit} MB.")
    return packed


def _say_how_it_was_read(version: dict[str, Any]) -> None:
    from workers.hosting.recipes import summary

    # A site of 1.0.0 does not say.
    if version.get("entry"):
        tell(summary(version["entry"], version["built"]), *version["warnings"])


def _await_verdict(site: "Site", version: dict[str, Any], seconds: float) -> dict[str, Any]:
    from ladder.cli.site import Unreachable, route

    deadline = time.monotonic() + seconds
    terminal, told = console(stderr=True), None
    with terminal.status(Text(f"{_title(version)} is being built and tried out")) as spinner:
        while version["status"] == "validating" and time.monotonic() < deadline:
            # A site of 1.0.0 does not say.
            if (progress := version.get("progress")) and progress != told:
                told, line = progress, Text(printable(f"{_title(version)}: {progress['text']}"))
                # A log file shows no spinner.
                (spinner.update if terminal.is_terminal else terminal.print)(line)
            time.sleep(POLL_SECONDS)
            with suppress(Unreachable):
                version = site.get(route("bots", version["bot"], "versions", version["number"]))
    return version


def _title(version: dict[str, Any]) -> str:
    return printable(f"{version['bot']} v{version['number']}")


def _report(version: dict[str, Any], slug: str | None) -> None:
    title, status = _title(version), version["status"]
    if status == "rejected":
        typer.echo(printable(f"ladder: {title} was rejected.\n{version['log']}"), err=True)
    elif status == "validating":
        typer.echo(f"{title} is uploaded, and waits to be validated.")
    elif status == "ready":
        command = f"ladder rollback {version['bot']} {version['number']}"
        typer.echo(printable(f"{title} passed validation. To make it live: {command}"))
    elif status == "retired":
        typer.echo(f"{title} passed validation, but a later version is already active.")
    else:
        typer.echo(f"{title} passed validation, and is active.")
        if slug:
            typer.echo(printable(f"It is on the ladder. Follow it with: ladder standings {slug}"))


def _report_next_milestone(site: "Site", competition: str) -> None:
    """An upload is not always what is played: it may be late, or another may be handed in."""
    from ladder.cli.site import route

    home = ("competitions", competition, "milestones")
    coming = [each for each in site.each(route(*home)) if each["status"] != "finished"]
    for milestone in sorted(coming, key=lambda each: each["due_at"]):
        chosen = site.get(route(*home, milestone["slug"], "submission"))
        if datetime.fromisoformat(chosen["late_until"]) > datetime.now(UTC):
            version, due_at = chosen["version"], datetime.fromisoformat(chosen["due_at"])
            what = f"{version['bot']} v{version['version']}" if version else "nothing"
            when = f"{due_at.astimezone():%d %b %H:%M %Z}"
            typer.echo(
                printable(f"As things stand, {milestone['slug']} (due {when}) plays {what}.")
            )
            return
