import asyncio
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connections

from provod import lifecycle, tuning
from provod.management import schema


class Command(BaseCommand):
    help = "Executes runs and reads uploads, where there are several machines."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.CLUSTERED:
            raise CommandError(
                "A worker needs DATABASE_URL (PostgreSQL) and REDIS_URL. On one machine, `serve` does it all."
            )
        schema.migrate()
        connections.close_all()
        self.stdout.write("The worker takes runs.")
        self.stdout.flush()
        tuning.use_uvloop()
        asyncio.run(lifecycle.run_until_stopped(works=True))
