import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
import typer
from django.db import connection
from typer.testing import CliRunner

from ladder import release
from ladder.cli import site
from ladder.cli.errors import Refusal
from ladder.cli.main import COMMANDS, OPERATORS, app

USAGE = re.compile(r"Usage: [a-z -]+ \[OPTIONS\]( \[?[A-Z][\w=.|]*\]?(\.\.\.)?)*\n")


def ladder(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def every_command(command, path=()):
    yield path, command
    if hasattr(command, "list_commands"):
        for name in command.list_commands(None):
            yield from every_command(command.get_command(None, name), (*path, name))


def test_every_commands_help_has_its_flags_and_nothing_of_pythons():
    commands = dict(every_command(typer.main.get_command(app)))
    assert ("replay", "download") in commands
    # Its help is Django's.
    del commands["manage",]
    for path, command in commands.items():
        shown = ladder(*path, "--help")
        assert USAGE.match(shown), shown
        assert not re.search(r"<\w.*>|\[\[|\.{4}|\bNone\b|\bFalse\b|\bTrue\b", shown), shown
        assert [each.name for each in command.params if not each.help] == [], path
        flags = [flag for each in command.params for flag in each.opts if flag[0] == "-"]
        assert all(flag in shown for flag in flags), shown
    assert "--players N " in ladder("compare", "--help")
    assert "[OPTIONS] [MATCH]...\n" in ladder("replay", "download", "--help")


def test_the_list_of_commands_needs_no_typer_and_is_the_same_with_it():
    script = "import sys; sys.modules['typer'] = None; from ladder.cli.main import main; main()"
    shown = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True)
    assert shown.split() == ladder("--help").split()
    assert f"\n\n{OPERATORS['up']}\n\n" in ladder("up", "--help")


def test_the_version():
    assert re.fullmatch(r"ladder \d+\.\d+\.\d+\S*\n", ladder("--version"))


def test_the_authors_package_hides_and_refuses_the_operators_commands(monkeypatch):
    def listed():
        return re.findall(r"^  ([a-z]+) ", ladder("--help"), re.MULTILINE)

    assert listed() == COMMANDS
    monkeypatch.setattr(release, "is_authors_package", lambda: True)
    assert [*listed(), *OPERATORS] == COMMANDS
    with pytest.raises(Refusal, match="this is the authors' package"):
        ladder("up")


@pytest.mark.parametrize(("installed", "times"), [("0.9+authors.1a", 1), ("{}+authors.1a", 0)])
def test_an_author_is_told_once_to_upgrade(live_server, monkeypatch, capsys, installed, times):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    ours = mock_release(installed.format(release.version()))
    monkeypatch.setattr(site, "release", ours)
    site._advise_upgrade.cache_clear()
    for _ in range(2):
        site.Site(live_server.url).get("games/")
    advice = f"pip install -r {live_server.url}/start/requirements.txt"
    assert capsys.readouterr().err.count(advice) == times


def mock_release(version):
    changed = {"version": lambda: version, "is_authors_package": lambda: True}
    return SimpleNamespace(**vars(release) | changed)
