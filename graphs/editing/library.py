"""A team's graphs as wholes: create, copy, delete, restore, and the examples to start from."""

import json
from dataclasses import replace
from functools import cache

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from graphs import access, models
from graphs.editing import drafts
from graphs.editing.changes import Records
from graphs.editing.graph_names import free_name, numbered
from graphs.engine import graphfile
from graphs.engine.graph import Graph
from graphs.engine.layout import with_positions
from graphs.engine.planner import make_plan, with_wire_types
from graphs.engine.values import Value
from graphs.nodes.catalogue import CATALOGUE

graph_deleted = Signal()


def completed(content: Graph) -> Graph:
    """With the wire types and positions that a file may leave out."""
    plan = make_plan(content, CATALOGUE)
    return with_positions(with_wire_types(plan), plan)


def create_graph(team: models.Team, author: User, content: Graph, shared: bool = True) -> models.Graph:
    records = Records.of(completed(content))
    empty = Records("", {}, {})
    rewrite = drafts.Rewrite(empty, empty.changes_to(records))
    with transaction.atomic():
        graph = models.Graph.objects.create(
            team=team, author=author, shared=shared, name=free_name(team.pk, content.name)
        )
        rewrite.write(graph)
    return graph


def duplicate(graph: models.Graph, team: models.Team, author: User, private: bool = False) -> models.Graph:
    content = replace(drafts.draft_of(graph).plan.graph, name=graph.name)
    return create_graph(team, author, content, graph.shared and not private)


@transaction.atomic
def delete(graph: models.Graph) -> None:
    models.Graph.objects.filter(pk=graph.pk).update(deleted_at=timezone.now())
    graph_deleted.send(models.Graph, graph=graph)
    access.graph_changed(graph.pk)


@transaction.atomic
def restore(graph: models.Graph) -> None:
    graph.revise(deleted_at=None, name=free_name(graph.team_id, graph.name))
    taken = models.Publication.names_beside(graph)  # another graph may have been published under its name meanwhile
    name = numbered(graph.name, graph.name[: graphfile.NAME_CHARS - 8] + " ", taken)
    models.Publication.objects.filter(graph=graph, name__in=taken).update(name=name)


@cache
def example(key: str, language: str = "en") -> Graph:
    """With its labels and prompts in that language, if the language has a table of them."""
    document = json.loads((settings.ASSETS_DIR / "examples" / f"{key}.json").read_bytes())
    table = settings.ASSETS_DIR / "locale" / language / "examples.json"
    return graphfile.from_document(_translated(document, json.loads(table.read_bytes()) if table.exists() else {}))


def _translated(value: Value, table: dict[str, str]) -> Value:
    if isinstance(value, dict):
        return {key: _translated(each, table) for key, each in value.items()}
    if isinstance(value, list):
        return [_translated(each, table) for each in value]
    return table.get(value, value)
