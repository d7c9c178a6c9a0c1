"""Changes many rows, each in its own way, in one statement, so that a lock is held briefly.

Django's `bulk_update` builds a CASE for every value, which takes many times as long. PostgreSQL
tells a column's type from its values here, so none of them may be None.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

# SQLite limits the values of a statement.
ROWS_AT_ONCE = 1000


def save_each(model: type[Model], names: Sequence[str], sources: Mapping[int, Any]) -> None:
    """Give the rows with these ids the values that their sources have under the same names."""
    fields = {field.attname: field for field in model._meta.concrete_fields}
    rows = [
        [pk, *(fields[name].get_db_prep_save(getattr(source, name), connection) for name in names)]
        for pk, source in sources.items()
    ]
    _update(model, ["id"], {name: f"given.{name}" for name in names}, rows)


def add_to_each(
    model: type[Model], keys: Sequence[str], names: Sequence[str], more: Mapping[Any, Counter[str]]
) -> None:
    """`more` has what to add to the named columns, by a tuple of the values of the row's keys."""
    rows = [[*key, *(added[name] for name in names)] for key, added in more.items()]
    _update(model, keys, {name: f"stored.{name} + given.{name}" for name in names}, rows)


def _update(
    model: type[Model], keys: Sequence[str], changes: dict[str, str], rows: list[list[Any]]
) -> None:
    # Both databases call the columns of VALUES column1, column2 and so on.
    columns = [f"column{n} AS {name}" for n, name in enumerate([*keys, *changes], start=1)]
    blanks = f"({', '.join(['%s'] * len(columns))})"
    assignments = ", ".join(f"{name} = {value}" for name, value in changes.items())
    same_row = " AND ".join(f"stored.{name} = given.{name}" for name in keys)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            batch = rows[start : start + ROWS_AT_ONCE]
            values = ", ".join([blanks] * len(batch))
            cursor.execute(
                f"UPDATE {model._meta.db_table} AS stored SET {assignments} "
                f"FROM (SELECT {', '.join(columns)} FROM (VALUES {values}) AS batch) AS given "
                f"WHERE {same_row}",
                [value for row in batch for value in row],
            )
