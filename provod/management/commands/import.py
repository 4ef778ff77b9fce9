from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from django.http import Http404

from graphs import access
from graphs.editing import importing
from graphs.engine.phrases import Failure
from graphs.models import Graph, MemberRole, Team
from graphs.publishing import launches
from graphs.services import missing_from_team
from provod.management.support import print_remarks, read_any, user_named


class Command(BaseCommand):
    help = "Stores a graph file, or an export of Dify or Langflow. The last line printed is the graph's id."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", required=True, metavar="USERNAME", help="on whose rights it is stored")
        parser.add_argument("--team", help="its name or number, if it is not the owner's own")
        parser.add_argument("--update", type=UUID, metavar="ID", help="replace this graph's draft, as one edit")
        parser.add_argument("--if-match", metavar="REVISION", help="refuse if the draft has been edited since")
        parser.add_argument("--publish", action="store_true")

    def handle(self, *args: Any, file: Path, owner: str, update: UUID | None, **options: Any) -> None:
        if options["if_match"] and not update:
            raise CommandError("--if-match needs --update.")
        try:
            imported, user = read_any(file), user_named(owner)
            team = _team_called(options["team"], user) if options["team"] else None
            with transaction.atomic():  # a graph that cannot be published is not left half imported
                if update:
                    graph = _graph_to_update(update, user, team)
                    seen = options["if_match"] and [options["if_match"].strip('"')]
                    importing.as_draft_of(graph, user, imported, seen)
                else:
                    graph = importing.as_new_graph(team or access.team_to_build_in(user), user, imported, file.stem)
                launch = launches.publish(graph, user) if options["publish"] else None
        except (Failure, PermissionDenied) as failure:
            raise CommandError(failure) from None
        print_remarks(imported, self.stderr)
        missing = launch.missing if launch else [problem.message for problem in missing_from_team(graph, user)]
        for sentence in missing:
            self.stderr.write(f"Warning: {sentence}", style_func=str)
        for name, part in launch.snapshot.called.items() if launch else ():
            self.stdout.write(f"Published with “{name}” at revision {part.revision}, which it calls.")
        said = f"Updated “{graph.name}” to revision {graph.revision}." if update else f"Imported “{graph.name}”."
        self.stdout.write(f"{said}\n{graph.pk}")


def _team_called(word: str, user: User) -> Team:
    teams = access.teams_of(user, MemberRole.EDITOR)
    found = [team for team in teams if str(team.pk) == word] or [team for team in teams if team.name == word]
    if len(found) != 1:
        listed = ", ".join(f"{team.pk} ({team.name})" for team in teams)
        raise CommandError(f"--team must name one of the teams in which {user.username} may edit: {listed}.")
    return found[0]


def _graph_to_update(graph_id: UUID, user: User, team: Team | None) -> Graph:
    try:
        graph = access.graph(user, graph_id, MemberRole.EDITOR)
    except (Http404, PermissionDenied):
        raise CommandError(f"{user.username} may edit no graph with the id {graph_id}.") from None
    if team and graph.team_id != team.pk:
        raise CommandError(f"“{graph.name}” is not in the team “{team.name}”.")
    return graph
