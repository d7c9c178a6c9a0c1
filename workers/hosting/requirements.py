"""A Python bot's requirements.txt, held against the packages that it will have."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion

from workers.hosting.errors import BadBot, listing
from workers.hosting.members import Member

REQUIREMENTS = "requirements.txt"
MAX_REQUIREMENTS = 1_000
MAX_LINE_CHARACTERS = 300
MAX_INCLUDED = 10

# Only an import at the margin is sure to run.
_IMPORT = re.compile(r"^(?:from +([\w.]+) +import +\(?([\w, ]*)|import +([\w., ]+))", re.MULTILINE)
_LONG_STRING = re.compile(r"(\"\"\"|''').*?\1", re.DOTALL)
_INCLUDED = re.compile(r"^(?:-r|--requirement)[ =]*+(\S+)", re.MULTILINE)
_MODULE_ENDS = (".py", "/__init__.py")
_IMPORTED_AS = {
    "beautifulsoup4": "bs4",
    "opencv-python": "cv2",
    "pillow": "pil",
    "pyyaml": "yaml",
    "scikit-learn": "sklearn",
}
_REMEDY = "Copy a package into the bot's folder with `pip install --target . NAME`."


def check_requirements(
    files: Mapping[str, Member], entry: str, offered: Mapping[str, str]
) -> list[str]:
    """Raises BadBot for a package that the bot cannot start without, and warns of the rest.

    The file often lists tools for tests and training too, which do no harm.
    """
    if REQUIREMENTS not in files:
        return []
    records = (re.search(r"(?:^|/)([^/-]++)-[^/]*\.dist-info/METADATA$", name) for name in files)
    vendored = {canonicalize_name(found[1]) for found in records if found}
    lacking, differing = [], []
    for wanted in _requirements(_with_included(files)):
        if (name := canonicalize_name(wanted.name)) in vendored:
            continue
        if name not in offered:
            lacking.append(name)
        else:
            with suppress(InvalidVersion):
                if not wanted.specifier.contains(offered[name], prereleases=True):
                    differing.append(f"{name}{wanted.specifier} (it has {offered[name]})")
    imported = _imported(files, entry) if lacking and entry in files else set()
    has = f"It has {listing(offered, 30)}. {_REMEDY}"
    if fatal := [name for name in lacking if _IMPORTED_AS.get(name, name) in imported]:
        raise BadBot(f"The bot imports {listing(fatal)}, which the site lacks. {has}")
    warnings = []
    if lacking:
        warnings.append(f"{REQUIREMENTS} lists what the site lacks: {listing(lacking)}. {has}")
    if differing:
        warnings.append(f"{REQUIREMENTS} asks the site for other versions: {listing(differing)}.")
    return warnings


def _with_included(files: Mapping[str, Member]) -> str:
    names = [REQUIREMENTS]
    for name in names:
        for written in _INCLUDED.findall(files[name].text()):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), written))
            if path in files and path not in names and len(names) < MAX_INCLUDED:
                names.append(path)
    return "\n".join(files[name].text() for name in names)


def _requirements(text: str) -> Iterator[Requirement]:
    """Options, paths and addresses name no package, and are passed over."""
    for line in text.splitlines()[:MAX_REQUIREMENTS]:
        written = re.split(r"#| --|\\", line[:MAX_LINE_CHARACTERS])[0].strip()
        with suppress(InvalidRequirement, ValueError, KeyError, RecursionError):
            wanted = Requirement(written)
            if not wanted.marker or wanted.marker.evaluate(
                {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
            ):
                yield wanted


def _imported(files: Mapping[str, Member], entry: str) -> set[str]:
    """The packages from outside that the entry imports, itself or through the bot's modules."""
    outside, pending, seen = set(), [entry], {entry}
    homes = {"", "src", posixpath.dirname(entry)}
    while pending:
        name = pending.pop()
        for module in _modules(files[name].text()):
            places = {posixpath.dirname(name)} if module.startswith(".") else homes
            paths = [posixpath.join(each, module.strip(".").replace(".", "/")) for each in places]
            own = {p + end for p in paths for end in _MODULE_ENDS if p + end in files}
            pending += own - seen
            seen |= own
            top = module.partition(".")[0]
            tops = (posixpath.join(home, top + end) for home in homes for end in _MODULE_ENDS)
            if not own and not any(each in files for each in tops):
                outside.add(str(canonicalize_name(top)))
    return outside


def _modules(source: str) -> set[str]:
    found = set()
    for package, parts, plain in _IMPORT.findall(_LONG_STRING.sub("", source))[:MAX_REQUIREMENTS]:
        names = [each.split()[0] for each in (parts or plain).split(",")[:50] if each.strip()]
        found |= {package, *(f"{package}.{name}" for name in names)} if package else set(names)
    return found
