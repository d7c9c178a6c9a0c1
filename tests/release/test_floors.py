"""`make floors` shows that the floors are true. This shows that each dependency has one."""

from packaging.utils import canonicalize_name

from tests.release.floors import ROOT, floor, runtime_requirements


def test_every_runtime_dependency_has_a_floor():
    assert [each.name for each in runtime_requirements() if not floor(each)] == []


def test_every_runtime_dependency_is_pinned_within_its_bounds():
    lines = (line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines())
    pins = {canonicalize_name(name): version for name, version in lines}
    for requirement in runtime_requirements():
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement
