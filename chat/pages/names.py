"""Help with writing a step's templates: the names that it can read, and what its templates come to."""

from collections.abc import Iterator
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import render

from chat import access as chat_access
from chat.journal import store
from chat.rendering.readable import LastRun, Readable, readable_by, with_fields
from chat.traces.steps import steps_of
from graphs import access
from graphs.access import Request
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure, Phrase
from graphs.engine.plan import PlannedNode
from graphs.engine.settings import Rows
from graphs.engine.values import Value
from graphs.infra.database import in_database
from graphs.templating import templates
from graphs.templating.sources import Template

ROWS_PREVIEWED = 20


def readable(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    _node, names, _has_run = _load(request, graph_id, node_id)
    return render(request, "editor/names.html", {"names": list(with_fields(names))})


async def preview(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    node, names, has_run = await in_database(_load, request, graph_id, node_id)
    values = _values_of(names)
    pieces: list[tuple[Phrase | str, object, bool]] = []
    for label, template, is_literal in _texts_of(node):
        try:
            pieces.append((label, template if is_literal else await templates.render(template, values), False))
        except Failure as failure:
            pieces.append((label, failure.sentence, True))
    return await in_database(render, request, "editor/preview.html", {"pieces": pieces, "has_run": has_run})


def _load(request: Request, graph_id: UUID, node_id: str) -> tuple[PlannedNode, list[Readable], bool]:
    graph = access.graph(request.user, graph_id)
    plan = draft_of(graph).plan
    if not (node := plan.nodes.get(node_id)):
        raise Http404
    run = chat_access.runs_of(request.user, graph).defer("reply").last()
    last = LastRun(steps_of(store.read(run.pk)), run.started_at.isoformat(timespec="seconds")) if run else LastRun([])
    return node, readable_by(node, plan, last), bool(run)


def _values_of(names: list[Readable]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for each in names:
        value = f"‹{each.name}›" if each.value in (None, "") else each.value
        if each.key:
            values.setdefault(each.root, {})[each.key] = value
        else:
            values[each.root] = value
    return values


def _texts_of(node: PlannedNode) -> Iterator[tuple[Phrase | str, str, bool]]:
    """Each label and text, in the order in which they are sent, and whether the text is sent as written."""
    for setting in node.type.settings if node.type else ():
        value = node.settings[setting.name]
        if setting.name in node.faults or not value:
            continue
        if isinstance(setting, Template) or setting.replaced_by:
            yield setting.label, value, bool(setting.replaced_by)
        elif isinstance(setting, Rows):
            columns = [column.name for column in setting.columns if isinstance(column, Template)]
            yield from ((setting.label, row[column], False) for row in value[:ROWS_PREVIEWED] for column in columns)
