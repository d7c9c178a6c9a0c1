"""Gives an empty SQLite database the tables that its migrations end in, all at once.

Step by step, SQLite would copy a table for each change to it. No migration may add rows to a new
site, then: `boot.prepare_site` does that. A test compares the two ways.
"""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def create_if_new() -> None:
    if connection.vendor != "sqlite" or connection.introspection.table_names():
        return
    executor = MigrationExecutor(connection)
    # One transaction, so that a start that is cut short leaves the database empty.
    with connection.schema_editor() as editor:
        for model in executor.loader.project_state().apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        editor.create_model(executor.recorder.Migration)
        for app, migration in executor.loader.disk_migrations:
            executor.recorder.record_applied(app, migration)
