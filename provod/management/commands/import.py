from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from graphs.editing import versions
from graphs.editing.library import create_graph
from graphs.engine.phrases import Failure
from graphs.models import own_team
from provod.management.support import read_graph, user_named


class Command(BaseCommand):
    help = "Stores a graph file in a user's own team. The last line printed is the graph's id."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", required=True, metavar="USERNAME")
        parser.add_argument("--publish", action="store_true")

    def handle(self, *args: Any, file: Path, owner: str, publish: bool, **options: Any) -> None:
        try:
            content, user = read_graph(file), user_named(owner)
            with transaction.atomic():  # a graph that cannot be published is not left half imported
                graph = create_graph(own_team(user), user, replace(content, name=content.name or file.stem))
                if publish:
                    versions.publish(graph, user)
        except Failure as failure:
            raise CommandError(failure) from None
        self.stdout.write(f"Imported “{graph.name}”.\n{graph.pk}")
