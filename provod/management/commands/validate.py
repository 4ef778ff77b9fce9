import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from graphs.engine.phrases import Failure
from graphs.engine.problems import Problem
from provod.management.files import FileServices


class Command(BaseCommand):
    help = "Prints a graph file's wires and problems. Exits with 1 on an error."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *args: Any, file: Path, as_json: bool, **options: Any) -> None:
        try:
            graph = FileServices(file)
            wires, problems = list(graph.main.wires.values()), graph.problems()
        except Failure as failure:
            wires, problems = [], [Problem("error", "bad_file", failure.sentence)]
        if as_json:
            edges = [
                {
                    "from": str(wire.stored.source),
                    "to": str(wire.stored.target),
                    "edgeType": wire.type,
                    "promoted": wire.promoted,
                }
                for wire in wires
            ]
            found = [
                {
                    "level": each.level,
                    "code": each.code,
                    "message": str(each.message),
                    "node": each.node,
                    "wire": each.wire,
                }
                for each in problems
            ]
            self.stdout.write(json.dumps({"edges": edges, "problems": found}))
        else:
            for wire in wires:
                self.stdout.write(f"{wire.id}  {wire.type or 'refused'}{' (promoted)' if wire.promoted else ''}")
            lines = [f"{problem.level} {problem.code}: {problem.message}" for problem in problems]
            self.stdout.write("\n".join(lines) or "No problems.")
        if any(problem.level == "error" for problem in problems):
            sys.exit(1)
