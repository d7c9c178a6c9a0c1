"""The list of games. Each is imported when first asked for, so a bot loads only its own."""

from importlib import import_module

from engines.contract import Game, SetupError

# A game's id, and the package whose `GAME` it is.
PACKAGES: dict[str, str] = {
    "manhattan-project": "engines.manhattan_project",
    "manifest": "engines.manifest",
    "manila": "engines.manila",
}


def game_ids() -> list[str]:
    return list(PACKAGES)


def get_game(game_id: str) -> Game:
    if game_id not in PACKAGES:
        raise SetupError(f"There is no game {game_id!r}. The games are: {', '.join(PACKAGES)}.")
    return import_module(PACKAGES[game_id]).GAME
