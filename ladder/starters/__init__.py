"""A working bot in each language, as `ladder new` writes it and the site serves it."""

import re
from pathlib import Path

from workers.hosting.languages import Language

# What the site takes as a bot's name.
NAME = re.compile(r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,59}\Z")
NAME_RULE = "Use up to 60 letters, digits, - and _, starting with a letter or a digit."


def files(name: str, game: str, language: Language) -> dict[str, bytes]:
    folder = Path(__file__).with_name(language.id)
    sources = {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file()}
    manifest = f'name = "{name}"\ngame = "{game}"\nlanguage = "{language.id}"\n'
    return sources | {"bot.toml": manifest.encode()}
