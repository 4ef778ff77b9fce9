from typing import Any

from django.core.management.commands import migrate

from provod.management import schema


class Command(migrate.Command):
    """Django's own, but it refuses the database of a newer version, and notes which version has migrated."""

    def handle(self, *args: Any, **options: Any) -> None:
        schema.refuse_a_newer_database()
        if not (options["plan"] or options["check_unapplied"]):
            schema.record_version()
        super().handle(*args, **options)
