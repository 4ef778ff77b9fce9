import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from graphs.editing.library import completed
from graphs.engine import graphfile
from graphs.engine.phrases import Failure
from provod.management.support import print_remarks, read_any


class Command(BaseCommand):
    help = "Prints an export of Dify or Langflow as a graph file. What changed or is missing goes to standard error."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the graph with its notes")

    def handle(self, *args: Any, file: Path, as_json: bool, **options: Any) -> None:
        try:
            imported = read_any(file)
        except Failure as failure:
            raise CommandError(failure) from None
        graph = replace(completed(imported.graph), name=imported.graph.name or file.stem[: graphfile.NAME_CHARS])
        if as_json:
            told = {"graph": graphfile.to_document(graph), "complete": imported.is_complete, "notes": imported.notes()}
            self.stdout.write(json.dumps(told))
        else:
            self.stdout.write(graphfile.write(graph), ending="")
            print_remarks(imported, self.stderr)
