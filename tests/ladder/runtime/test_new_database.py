import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.support.site import Site

CREATE = """
from ladder.runtime import boot, new_database

boot.load_django()
new_database.create_if_new()
"""


def described(site):
    """Each table's columns and constraints in any order, its indexes, and how many rows it has."""
    with closing(sqlite3.connect(site.folder / "data" / "ladder.sqlite3")) as database:
        found = {}
        for kind, name, sql in list(database.execute("SELECT type, name, sql FROM sqlite_master")):
            if kind != "table":
                found[name] = sql
            elif name != "sqlite_sequence":
                parts = sql.partition("(")[2].removesuffix(")").split(", ")
                rows = database.execute(f'SELECT count(*) FROM "{name}"').fetchone()
                found[name] = sorted(parts), rows
        return found


def test_tables_made_at_once_are_those_that_the_migrations_make(tmp_path):
    at_once, by_steps = (Site(tmp_path / name, DATABASE_URL="") for name in ("once", "steps"))
    subprocess.run([sys.executable, "-c", CREATE], env=at_once.environment, check=True)
    assert "No migrations to apply" in at_once.ladder("manage", "migrate").stdout
    assert "Applying" in by_steps.ladder("manage", "migrate").stdout
    assert described(at_once) == described(by_steps)
