"""Prints the lowest version of each dependency that pyproject.toml allows, as pip constraints."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def runtime_requirements():
    """What a user may install: the dependencies, and every extra but `dev`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "dev"]
    return [Requirement(line) for lines in (project["dependencies"], *extras) for line in lines]


def floor(requirement):
    bounds = (each.version for each in requirement.specifier if each.operator in (">=", "=="))
    return next(bounds, None)


if __name__ == "__main__":
    for requirement in runtime_requirements():
        print(f"{requirement.name}=={floor(requirement)}")
