"""`ladder new`: a folder with a working bot in it."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from engines import get_game
from engines.house import HOUSE_BOTS, usual_rival
from ladder import starters
from ladder.cli.errors import Refusal, WrongCall
from workers.hosting.languages import LANGUAGES, Language, language_named

app = typer.Typer(add_completion=False)


@app.command()
def new(
    folder: Annotated[
        Path, typer.Argument(metavar="NAME", help="The bot's name, and the folder to make for it.")
    ],
    game: Annotated[str, typer.Option(help="The game that it plays.")] = "manhattan-project",
    language: Annotated[str, typer.Option(help=", ".join(LANGUAGES))] = "python",
) -> None:
    """Start a bot that already plays legal games."""
    rules = get_game(game.lower())
    chosen = language_named(language)
    if chosen is None:
        raise WrongCall(f"There is no starter in {language!r}. Choose from {', '.join(LANGUAGES)}.")
    name = folder.resolve().name
    if not starters.NAME.match(name):
        raise WrongCall(f"{name!r} cannot be a bot's name. {starters.NAME_RULE}")
    written = write_starter(folder, name, rules.id, chosen)
    path = shlex.quote(folder.as_posix())
    # A folder called "greedy" must not be taken for the house bot.
    bot = f"./{path}" if path in HOUSE_BOTS else path
    rivals = " ".join([usual_rival(rules)] * (rules.player_counts[0] - 1))
    print(f"Wrote a {chosen.title} bot for {rules.title} in {folder}: {', '.join(written)}.")
    if not chosen.version:
        print(f"To play it on this machine, install {chosen.tools[0]}.")
    print("Next:")
    print(f"  ladder play {rules.id} {bot} {rivals}")
    print("  ladder login")
    print(f"  ladder submit {path}")


def write_starter(folder: Path, name: str, game: str, language: Language) -> list[str]:
    """Returns the names of the files. Nothing that is already there is overwritten."""
    files = starters.files(name, game, language)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if taken := [each for each in files if (folder / each).exists()]:
            raise Refusal(f"{folder} already holds {', '.join(taken)}. Choose another name.")
        for each, content in files.items():
            (folder / each).write_bytes(content)
    except OSError as error:
        raise Refusal(f"{folder} cannot be written: {error.strerror}.") from None
    return list(files)
