"""Reads and writes a graph's rows, and caches its plan by revision."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import Value

from graphs import models
from graphs.editing.changes import Change, Kind, Record, Records, node_from, node_record
from graphs.engine import graphfile
from graphs.engine.graph import Node
from graphs.engine.plan import Plan
from graphs.engine.planner import make_plan, with_wire_types
from graphs.infra import direct
from graphs.models.fields import ExactJson
from graphs.nodes.catalogue import CATALOGUE

CACHED_NODES = 30_000
CACHED_DRAFTS = 500
PROVISIONAL_SECONDS = 1  # a plan that could not be checked whole serves about one request

_JSON = ExactJson()
_Row = tuple[object, ...]


@dataclass(eq=False)
class Draft:
    """A graph at one revision, with its plan. It never changes, so it is cached and shared."""

    revision: int
    records: Records
    version_id: int | None = None
    _plan: Plan | None = None
    _plan_expires: float = math.inf

    @property
    def plan(self) -> Plan:
        if self._plan is None or time.monotonic() > self._plan_expires:
            plan = make_plan(self.records.to_graph(), CATALOGUE)
            self._plan_expires = time.monotonic() + PROVISIONAL_SECONDS if plan.is_provisional else math.inf
            self._plan = plan
        return self._plan

    @property
    def is_ready_to_run(self) -> bool:
        return self.version_id is not None and self._plan is not None and time.monotonic() < self._plan_expires

    def file(self) -> str:
        return graphfile.write(with_wire_types(self.plan))


_cache: OrderedDict[tuple[object, int], Draft] = OrderedDict()
_lock = threading.Lock()


def cached(graph_id: object, revision: int) -> Draft | None:
    with _lock:
        if draft := _cache.get((graph_id, revision)):
            _cache.move_to_end((graph_id, revision))
        return draft


def remember(graph_id: object, draft: Draft) -> None:
    with _lock:
        _cache[graph_id, draft.revision] = draft
        size = sum(len(each.records.nodes) for each in _cache.values())
        while len(_cache) > 2 and (size > CACHED_NODES or len(_cache) > CACHED_DRAFTS):
            size -= len(_cache.popitem(last=False)[1].records.nodes)


def draft_of(graph: models.Graph) -> Draft:
    """At the row's revision, or at a later one."""
    while not (draft := cached(graph.pk, graph.revision)):
        revision, records = graph.revision, _read(graph)
        graph.refresh_from_db(fields=["revision", "name"])
        if graph.revision == revision:  # else an edit came between the queries
            draft = Draft(revision, records)
            remember(graph.pk, draft)
            break
    return draft


def freeze(graph: models.Graph, draft: Draft) -> int:
    """The id of the draft's stored version."""
    if draft.version_id:
        return draft.version_id
    document = {"document": lambda: graphfile.to_document(draft.plan.graph)}
    version, _made = models.Version.objects.get_or_create(graph=graph, revision=draft.revision, defaults=document)
    transaction.on_commit(lambda: setattr(draft, "version_id", version.pk))
    return version.pk


def draft_at(version: models.Version) -> Draft:
    return frozen_draft(version.graph_id, version.pk)


def frozen_draft(graph_id: object, version_id: int) -> Draft:
    if not (draft := cached_version(graph_id, version_id)):
        document = models.Version.objects.get(pk=version_id).document
        remember((graph_id, version_id), draft := Draft(0, Records.of(graphfile.from_document(document)), version_id))
    return draft


def cached_version(graph_id: object, version_id: int) -> Draft | None:
    # Apart from the rows' drafts: a document keeps the order of its nodes, but not their places' numbers.
    return cached((graph_id, version_id), 0)


class Rewrite:
    """What some changes make of a graph's rows. Working it out needs no lock, so writing it holds one briefly."""

    def __init__(self, records: Records, changes: list[Change]) -> None:
        self.changes = changes
        self.result = records.after(changes)
        self.changes_as_stored = Value(f"[{','.join(map(_JSON.get_prep_value, changes))}]")
        self._nodes = self._rows("node", self.result.nodes, _node_values)
        self._edges = self._rows("edge", self.result.edges, _edge_values)

    def write(self, graph: models.Graph) -> None:
        """Replaces the rows that changed, hundreds with each query."""
        graph_id = models.Graph._meta.pk.get_db_prep_value(graph.pk, connection)
        for kind, table, columns, rows in (
            ("node", models.Node, ("type", "label", "x", "y", "settings"), self._nodes),
            ("edge", models.Edge, ("edge_type", "stream"), self._edges),
        ):
            if existing := [each.key for each in self.changes if each.kind == kind and each.before is not None]:
                table.objects.filter(graph=graph, key__in=existing).delete()
            direct.insert_values(table, ("graph_id", "key", "place", *columns), [(graph_id, *row) for row in rows])

    def _rows(self, kind: Kind, records: dict[str, Record], values_of: Callable[[Record], _Row]) -> list[_Row]:
        keys = dict.fromkeys(change.key for change in self.changes if change.kind == kind)
        return [(key, records[key]["place"], *values_of(records[key])) for key in keys if key in records]


def _read(graph: models.Graph) -> Records:
    nodes = {
        row.key: node_record(Node(row.key, row.type, row.settings, (row.x, row.y), row.label), row.place)
        for row in graph.nodes.all()
    }
    edges = {row.key: {"place": row.place, "type": row.edge_type, "stream": row.stream} for row in graph.edges.all()}
    return Records(graph.name, nodes, edges)


def _node_values(record: Record) -> _Row:
    node = node_from("", record)
    return node.type, node.label, *record["position"], _JSON.get_prep_value(node.settings)


def _edge_values(record: Record) -> _Row:
    return record["type"], record["stream"]
