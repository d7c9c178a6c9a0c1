"""`bot.toml`, and what follows from a bot's files where it is silent."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import msgspec

from workers.hosting.errors import BadBot, listing
from workers.hosting.languages import LANGUAGES, Language, Method, language_named, language_of_file
from workers.hosting.params import check_defaults
from workers.seats.tail import printable

MANIFEST = "bot.toml"
MAX_MANIFEST_BYTES = 16 * 1024
ENTRY_STEMS = ("bot", "main")
_OTHER_LANGUAGES = {
    ".c": "C",
    ".cs": "C#",
    ".go": "Go",
    ".hs": "Haskell",
    ".jl": "Julia",
    ".kt": "Kotlin",
    ".lua": "Lua",
    ".php": "PHP",
    ".rb": "Ruby",
    ".swift": "Swift",
    ".zig": "Zig",
}
_HOSTED = ", ".join(language.title for language in LANGUAGES.values())


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str | None = None
    game: str | None = None
    language: str | None = None
    entry: str | None = None
    build: str | list[str] | None = None
    run: str | list[str] | None = None
    competition: str | None = None
    params: dict[str, Any] = {}


class Recipe(NamedTuple):
    manifest: Manifest
    # Either may be unknown, but only if the manifest gives `run`.
    language: Language | None
    entry: str | None
    method: Method | None = None
    # What a worker needs beyond the language. Empty if names alone lead to this recipe.
    builder: str = ""
    warning: str = ""


def parse_manifest(data: bytes) -> Manifest:
    if len(data) > MAX_MANIFEST_BYTES:
        raise BadBot(f"{MANIFEST} is over the limit of {MAX_MANIFEST_BYTES // 1024} KB.")
    try:
        # Lines copied from a web page often hold no-break spaces.
        lines = data.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ").splitlines()
        table = tomllib.loads("\n".join(lines))
        settings = {key.lower(): value for key, value in table.items()}
        manifest = msgspec.convert(settings, Manifest)
    except UnicodeDecodeError:
        raise BadBot(f"{MANIFEST} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise BadBot(f"{MANIFEST} is nested too deeply.") from None
    except msgspec.ValidationError as error:
        keys = ", ".join(Manifest.__struct_fields__)
        raise BadBot(f"{MANIFEST}: {printable(str(error))}. Its keys are {keys}.") from None
    except ValueError as error:
        example = 'A line looks like: run = "python src/bot.py"'
        raise BadBot(f"{MANIFEST} is not valid TOML: {error}. {example}") from None
    if len(settings) < len(table):
        raise BadBot(f"{MANIFEST} gives a key twice, in different letter case.")
    check_defaults(settings.pop("params", {}))
    for key, value in manifest.params.items():
        if key.lower() in Manifest.__struct_fields__ and isinstance(value, str):
            raise BadBot(f"{MANIFEST}: move `{key}` above [params], which takes all below it.")
    for key, value in settings.items():
        if not command_text(value).strip():
            raise BadBot(f"{MANIFEST}: `{key}` is empty. Fill it in, or leave the line out.")
        if re.search(r"[\x00-\x08\x0b-\x1f]", command_text(value)):
            raise BadBot(f"{MANIFEST}: `{key}` holds a control character. Write paths with /.")
    return msgspec.structs.replace(manifest, game=manifest.game and manifest.game.strip().lower())


def find_recipe(manifest: Manifest, files: Sequence[str]) -> Recipe:
    """By names alone. Uploads of the first release are built by this, so it must not change."""
    language = language_named(manifest.language or "")
    if manifest.run and not manifest.entry:
        if not manifest.language:
            language = language_of_run(manifest, files)
        if manifest.build or not language or not language.compiled:
            return Recipe(manifest, language, None)
    if manifest.language and not language and not manifest.run:
        raise not_hosted(manifest.language)
    entry = named_entry(manifest.entry, files) if manifest.entry else _find_entry(files, language)
    language = language or language_of_file(entry)
    if not language and not manifest.run:
        raise not_hosted(other_language([entry]))
    return Recipe(manifest, language, entry)


def not_hosted(title: str | None) -> BadBot:
    problem = (
        f"This bot is in {printable(title)}"
        if title
        else f"This bot's language is not clear (`language` in {MANIFEST} can name it)"
    )
    return BadBot(
        f"{problem}, and hosted bots must be in one of: {_HOSTED}. With a `run` command in "
        f"{MANIFEST}, a bot in any language can play from your machine through `ladder connect`."
    )


def other_language(files: Sequence[str]) -> str | None:
    suffixes = (PurePosixPath(name).suffix.lower() for name in files)
    return next((_OTHER_LANGUAGES[each] for each in suffixes if each in _OTHER_LANGUAGES), None)


def command_text(value: str | list[str] | None) -> str:
    return " ".join(value) if isinstance(value, list) else value or ""


def language_of_run(manifest: Manifest, files: Sequence[str]) -> Language | None:
    words = f"{command_text(manifest.run)} {command_text(manifest.build)}".split()
    by_tool = (each for word in words for each in LANGUAGES.values() if word in each.tools)
    return next(by_tool, None) or _only_language(words) or _only_language(files)


def _only_language(files: Sequence[str]) -> Language | None:
    found = {language_of_file(name) for name in files} - {None}
    return found.pop() if len(found) == 1 else None


def named_entry(written: str, files: Sequence[str]) -> str:
    wanted = PurePosixPath(written.replace("\\", "/")).as_posix()
    for name in files:
        if name.lower() == wanted.lower():
            return name
    raise BadBot(f"{MANIFEST} names the entry {printable(written)}. Found: {listing(files)}.")


def _find_entry(files: Sequence[str], language: Language | None) -> str:
    sources = [
        name
        for name in files
        if (found := language_of_file(name))
        and language in (None, found)
        and "node_modules/" not in name
    ]
    named = [name for name in sources if PurePosixPath(name).stem.lower() in ENTRY_STEMS]
    depth = min((name.count("/") for name in named), default=0)
    candidates = [name for name in named if name.count("/") == depth]
    if len(candidates) > 1:
        raise ambiguous(candidates)
    if candidates or len(sources) == 1:
        return (candidates or sources)[0]
    raise no_entry(files, has_sources=bool(sources))


def ambiguous(candidates: Sequence[str]) -> BadBot:
    return BadBot(
        f"The entry point is ambiguous. Found: {listing(candidates)}. Expected one bot.* or "
        f'main.*; or choose in {MANIFEST}: entry = "{printable(candidates[0])}"'
    )


def no_entry(files: Sequence[str], has_sources: bool) -> BadBot:
    if not has_sources and (title := other_language(files)):
        return not_hosted(title)
    suffixes = ", ".join(each.suffixes[0] for each in LANGUAGES.values())
    return BadBot(
        f"There is no entry point. Found: {listing(files)}. Expected a file named bot or main "
        f"({suffixes}), or `entry` or `run` in {MANIFEST}."
    )
