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


def get_game(game_id: str, rules_version: int | None = None) -> Game:
    """The game under that version of its rules, or else the newest."""
    if game_id not in PACKAGES:
        raise SetupError(f"There is no game {game_id!r}. The games are: {', '.join(PACKAGES)}.")
    game = import_module(PACKAGES[game_id]).GAME
    return game if rules_version is None else game.under(rules_version)
