"""`ladder new`: a folder with a working bot in it."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from engines import get_game
from engines.house import HOUSE_BOTS, usual_rival
from ladder import starters
from ladder.cli.errors import Refusal, WrongCall
from ladder.starters import STARTERS, TEMPLATES, Starter
from workers.hosting.languages import build_tool, hosted_as

app = typer.Typer(add_completion=False)


@app.command()
def new(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The bot's name, and the folder to make for it.")
    ],
    game: Annotated[str, typer.Option(help="The game that it plays.")] = "manhattan-project",
    language: Annotated[str, typer.Option(help=", ".join(STARTERS))] = "python",
    template: Annotated[
        str, typer.Option(help="random, or search: a short search that beats greedy.")
    ] = "random",
) -> None:
    rules = get_game(game.lower())
    chosen = starters.starter_named(language)
    if chosen is None:
        raise WrongCall(f"There is no starter in {language!r}. Choose from {', '.join(STARTERS)}.")
    if (kind := template.strip().lower()) not in TEMPLATES:
        raise WrongCall(f"There is no template {template!r}. Choose from {', '.join(TEMPLATES)}.")
    name = folder.resolve().name
    if not starters.NAME.match(name):
        raise WrongCall(f"{name!r} cannot be a bot's name. {starters.NAME_RULE}")
    written = write_starter(folder, name, rules.id, chosen, kind)
    path = shlex.quote(folder.as_posix())
    # A folder called "greedy" must not be taken for the house bot.
    bot = f"./{path}" if path in HOUSE_BOTS else path
    rivals = " ".join([usual_rival(rules)] * (rules.player_counts[0] - 1))
    print(f"Wrote a {chosen.title} bot for {rules.title} in {folder}: {', '.join(written)}.")
    if lacking := _lacking(chosen):
        print(f"To play it on this machine, install {' and '.join(lacking)}.")
    print("Next:")
    print(f"  ladder play {rules.id} {bot} {rivals}")
    print("  ladder login")
    print(f"  ladder submit {path}")


def _lacking(starter: Starter) -> list[str]:
    language = hosted_as(starter.id)
    assert language
    tools = [] if language.version else [language.tools[0]]
    return (
        [*tools, starter.builder] if starter.builder and not build_tool(starter.builder) else tools
    )


def write_starter(
    folder: Path, name: str, game: str, starter: Starter, template: str = "random"
) -> list[str]:
    """Returns the names of the files. Nothing that is already there is overwritten."""
    files = starters.files(name, game, starter, template)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [each for each in files if (folder / each).exists()]:
            raise Refusal(f"{folder} already holds {', '.join(taken)}. Choose another name.")
        for each, content in files.items():
            (folder / each).write_bytes(content)
    except OSError as error:
        raise Refusal(f"{folder} cannot be written: {error.strerror}.") from None
    return list(files)
