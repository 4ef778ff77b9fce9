from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError

from graphs.editing.drafts import draft_of
from graphs.models import Graph
from provod.management import schema


class Command(BaseCommand):
    help = "Prints a stored graph as a graph file."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", type=UUID)

    def handle(self, *args: Any, id: UUID, **options: Any) -> None:
        schema.require_current()
        if not (graph := Graph.objects.filter(pk=id).first()):
            raise CommandError(f"There is no graph with the id {id}.")
        self.stdout.write(draft_of(graph).file(), ending="")
