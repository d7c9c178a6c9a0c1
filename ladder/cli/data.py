"""`ladder data`: a hosted bot's data folder on the site."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from engines.records import counted
from ladder.cli import own_bot
from ladder.cli.errors import Refusal, WrongCall
from ladder.cli.local_play import JsonOption, printable

app = typer.Typer(add_completion=False)


@app.command()
def data(
    bot: own_bot.BotArgument = ".",
    download: Annotated[Path | None, typer.Option(help="Save it as this new zip.")] = None,
    replace: Annotated[
        Path | None,
        typer.Option(exists=True, help="Put this folder, archive or file in its place."),
    ] = None,
    empty: Annotated[bool, typer.Option("--empty", help="Delete all that it holds.")] = False,
    as_json: JsonOption = False,
) -> None:
    from ladder.cli.site import current_site, route

    if replace and empty:
        raise WrongCall("Give --replace or --empty, and not both.")
    site = current_site()
    site.user()
    name = own_bot.find(site, bot)["name"]
    folder = route("bots", name, "data")
    if download:
        _save(download, site.fetch(f"{folder.removesuffix('/')}.zip"))
    if replace:
        site.post(folder, files={"file": _upload(replace)})
    elif empty:
        site.delete(folder)
    now = site.get(folder)
    told = (
        f"The data folder of {name} holds {counted(now['files'], 'file')}, {now['size']:,} bytes."
    )
    typer.echo(msgspec.json.encode(now) if as_json else printable(told))


def _save(path: Path, archive: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(archive)
    except OSError as error:
        raise Refusal(printable(f"Cannot write {path}: {error.strerror}.")) from None


def _upload(path: Path) -> tuple[str, bytes]:
    from workers.hosting import data_folder

    try:
        if path.is_dir():
            return "data.zip", data_folder.pack(data_folder.read_folder(path))
        with path.open("rb") as file:
            # Enough for the site to tell that it is too large.
            return path.name, file.read(data_folder.MAX_ARCHIVE_BYTES + 1)
    except data_folder.BadData as error:
        raise Refusal(printable(f"{path}: {error}")) from None
