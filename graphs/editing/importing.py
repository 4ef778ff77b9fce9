"""Stores an imported file, with the report on it if it came from another builder."""

from collections.abc import Collection
from dataclasses import replace

from django.contrib.auth.models import User

from graphs.editing import import_notes
from graphs.editing.deploying import replace_draft
from graphs.editing.library import create_graph
from graphs.importers.reading import Imported
from graphs.models import Graph, ImportReport, Team


def as_new_graph(team: Team, author: User, imported: Imported, name_if_none: str = "") -> Graph:
    graph = create_graph(team, author, replace(imported.graph, name=imported.graph.name or name_if_none))
    _keep_report(graph, imported)
    return graph


def as_draft_of(graph: Graph, user: User, imported: Imported, seen: Collection[str] | None) -> None:
    """Raises Failure."""
    replace_draft(graph, user, imported.graph, seen)
    _keep_report(graph, imported)


def _keep_report(graph: Graph, imported: Imported) -> None:
    if imported.builder:
        report = {"builder": imported.builder, "notes": import_notes.to_store(imported), "triggers": imported.triggers}
        ImportReport.objects.update_or_create(graph=graph, defaults=report)
