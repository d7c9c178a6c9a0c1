"""A Python package that is all there is to a bot keeps its folder, which its imports name."""

import re
from collections.abc import Collection

from workers.hosting.manifest import MANIFEST, Manifest
from workers.hosting.members import Member


def imports_relatively(source: str) -> bool:
    """Not if it only tries to, and can do without."""
    indent = "" if re.search(r"ImportError|__package__", source) else r"[ \t]*+"
    return bool(re.search(rf"^{indent}from[ \t]++\.", source, re.MULTILINE))


def imports_by_name(source: str, package: str, within: Collection[str]) -> bool:
    """Whether it means the folder that holds these files, which may share a library's name."""
    own = {name.partition("/")[0].removesuffix(".py") for name in within}
    if package in own:
        return False
    statement = rf"^[ \t]*+(?:from|import)[ \t]++{re.escape(package)}\b"
    parts = re.findall(rf"{statement}(?:(?:\.|[ \t]++import[\s(]++)(\w+))?", source, re.MULTILINE)
    return any(part in own or "__init__" in own for part in parts)


def within_package(files: dict[str, Member], name: str, manifest: Manifest) -> dict[str, Member]:
    """`name` is that of the folder that the files were taken out of."""
    if manifest.run or manifest.build or manifest.entry:
        return files
    starts: list[str] = [each for each in ("bot.py", "main.py", "__main__.py") if each in files]
    if not starts and "__init__.py" in files:
        starts = [each for each in files if each.endswith(".py") and "/" not in each]
    sources = (files[each].text() for each in starts)
    if not any(imports_relatively(each) or imports_by_name(each, name, files) for each in sources):
        return files
    package = name if name.isidentifier() else "bot"
    on_top = (MANIFEST, "requirements.txt")
    moved = {each if each in on_top else f"{package}/{each}": files[each] for each in files}
    return dict(sorted(moved.items()))
