"""What people call the spaces and the cards. web/words.js prints the same names on the board."""

from collections.abc import Iterable

_SPACES = {
    "factory-left": "Export Factory",
    "factory-middle": "Shared Factory",
    "factory-right": "Expert Factory",
    "mine-left": "Deep Mine",
    "mine-middle": "Shared Mine",
    "mine-right": "Expert Mine",
    "university-laborers": "Laborer School",
    "university-engineer": "Engineer School",
    "university-scientist": "Scientist School",
    "university-choice": "Private School",
    "air-strike-left": "Air Strike 1",
    "air-strike-right": "Air Strike 2",
}
_FUELS = {"U": "Uranium", "P": "Plutonium"}


def name_of(site: str) -> str:
    """The ids mine-middle, mine-4 and P07 are Shared Mine, Mine 4 and Plutonium 7."""
    if site[:1] in _FUELS and site[1:].isdecimal():
        return f"{_FUELS[site[0]]} {int(site[1:])}"
    return _SPACES.get(site) or " ".join(word[:1].upper() + word[1:] for word in site.split("-"))


def names_of(sites: Iterable[str]) -> str:
    return ", ".join(map(name_of, sites))
