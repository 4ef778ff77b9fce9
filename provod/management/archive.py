"""A backup: a zip of the secret key and of every table's rows, which restores into SQLite and PostgreSQL alike.

It names the migrations that it was made under. Restoring builds that schema, fills it, and migrates on from there.
"""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from graphs.engine.phrases import Failure
from graphs.models import Connection, SignIn
from graphs.models.fields import unseal
from provod.management import schema

FORMAT = "provod-backup/1"
APPS = ("auth", "graphs", "chat")
BATCH = 50  # of rows that may each hold half a megabyte


def write(file: IO[bytes]) -> Counter[str]:
    """Writes the database in the schema that it has, which may be an older one. Returns each table's number of rows."""
    rows: Counter[str] = Counter()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive, _snapshot():
        loader = MigrationLoader(connection)
        migrations = _latest_applied(loader)
        manifest = {"format": FORMAT, "migrations": migrations, "secret_key": settings.SECRET_KEY}
        archive.writestr("manifest.json", json.dumps(manifest))
        for model in _models(loader.project_state(migrations).apps):
            with archive.open(f"{model._meta.label_lower}.jsonl", "w", force_zip64=True) as table:
                for row in model._default_manager.order_by("pk").iterator(BATCH):
                    values = {
                        field.attname: None if field.value_from_object(row) is None else field.value_to_string(row)
                        for field in model._meta.concrete_fields
                    }
                    table.write(json.dumps(values).encode() + b"\n")
                    rows[model._meta.label_lower] += 1
    return rows


def has_the_right_key() -> bool:
    """False if the database holds keys or tokens of connections, and this process's secret key opens none of them."""
    sealed_keys = list(Connection.objects.exclude(sealed_key="").order_by().values_list("sealed_key", flat=True))
    if SignIn._meta.db_table in connection.introspection.table_names():  # the schema may be an older one
        sealed_keys += SignIn.objects.exclude(sealed_token="").values_list("sealed_token", flat=True)
    for sealed in sealed_keys:
        with suppress(Failure):
            unseal(sealed, "")
            return True
    return not sealed_keys


def _latest_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    """The last migration of each app that the database has had."""
    applied = {key for key in loader.graph.nodes if key[0] in APPS and key in loader.applied_migrations}
    earlier = {parent.key for key in applied for parent in loader.graph.node_map[key].parents if parent[0] == key[0]}
    return sorted(applied - earlier)


def restore(archive: zipfile.ZipFile) -> str:
    """Fills an empty database. Returns the secret key under which the backup's secrets are stored."""
    manifest = json.loads(archive.read("manifest.json"))
    executor, migrations = MigrationExecutor(connection), [tuple(node) for node in manifest["migrations"]]
    if manifest["format"] != FORMAT or not all(node in executor.loader.graph.nodes for node in migrations):
        raise CommandError("The backup is from a newer version. Upgrade Provod to restore it.")
    schema.record_version()
    executor.migrate(migrations)
    models = _models(executor.loader.project_state(migrations).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            fields = {field.attname: field for field in model._meta.concrete_fields}
            with archive.open(f"{model._meta.label_lower}.jsonl") as table:
                while lines := list(islice(table, BATCH)):
                    rows = (
                        {name: fields[name].to_python(text) for name, text in json.loads(line).items()}
                        for line in lines
                    )
                    model._default_manager.bulk_create(model(**row) for row in rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return manifest["secret_key"]


def _models(apps: Apps) -> list[type[Model]]:
    return [
        model for model in apps.get_models() if model._meta.app_label in APPS[1:] or model._meta.label == "auth.User"
    ]


@contextmanager
def _snapshot() -> Iterator[None]:
    """One consistent view of the database, which holds up no writer."""
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield
