"""The panel that shows and configures the selected node or wire."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from graphs import access
from graphs.access import Request
from graphs.agents import prompts
from graphs.connections.views.connections import model_options
from graphs.editing import operations
from graphs.editing.board import why_not_streaming
from graphs.editing.drafts import draft_of
from graphs.editing.fields import editable_fields
from graphs.editing.fixes import Fix, fix_for
from graphs.editing.renamed_ports import can_name_ports
from graphs.editing.row_names import identities_of
from graphs.editing.straightening import merge_in_the_way
from graphs.editing.views.canvas import problems_of
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.settings import Files, Reference, Rows
from graphs.engine.wires import V, WireType
from graphs.infra.database import in_database
from graphs.lookup import names_of
from graphs.models import Graph, MemberRole
from graphs.nodes.support.offers import Picking
from graphs.nodes.support.openapi import Spec
from graphs.services import directory_for
from graphs.templating.sources import Source, Template
from graphs.web.openapi.document import document_of

# The page on which each kind of named thing is made.
_MANAGED_AT = {
    "connection": "connections",
    "service": "connections",
    "search": "connections",
    "database": "connections",
    "mail": "connections",
    "knowledge": "knowledge_bases",
}


def inspect(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    plan, key = draft_of(graph).plan, request.GET.get("key", "")
    found = [
        each for each in problems_of(plan, directory_for(graph.team_id, request.user)) if key in (each.node, each.wire)
    ]
    context: dict[str, Any] = {"graph": graph, "can_edit": access.role_in(graph) >= MemberRole.EDITOR}
    if wire := plan.wires.get(key):
        problems = [(problem, fix_for(problem, plan)) for problem in found]
        context |= {"has_switch": wire.type is WireType.EXECUTE_DATA_STREAMING, "has_value": V in wire.channels}
        return render(request, "editor/inspect_wire.html", context | {"wire": wire, "problems": problems})
    if node := plan.nodes.get(key):
        problems = [(problem, fix_for(problem, plan)) for problem in found if problem.field not in node.settings]
        fields = _fields(request, graph, node, {problem.field: problem for problem in found})
        context |= {"node": node, "fields": fields, "problems": problems, "not_streaming": why_not_streaming(node)}
        context["has_templates"] = any(isinstance(field["setting"], Template) for field in fields)
        if merge := merge_in_the_way(node, plan):
            context["straightening"] = {"op": "straighten", "merge": merge.id}
        return render(request, "editor/inspect_node.html", context)
    return HttpResponse()


async def model_names(request: Request, graph_id: UUID) -> HttpResponse:
    graph = await in_database(access.graph, request.user, graph_id, MemberRole.EDITOR)
    return await model_options(request, graph.team_id)


def copy(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id)
    return JsonResponse(operations.copy(draft_of(graph), set(request.POST.getlist("node"))))


def _fields(request: Request, graph: Graph, node: PlannedNode, problems: dict[Any, Any]) -> list[dict[str, Any]]:
    fields = []
    for name, (setting, stored) in editable_fields(node).items():
        if setting.replaced_by and not stored:
            continue
        field = {
            "name": name,
            "setting": setting,
            "value": setting.to_form(stored),
            "problem": problems.get(setting.name),
            "names_ports": can_name_ports(node, setting),
        }
        if problem := problems.get(setting.name):
            field |= {"fix": fix_for(problem, draft_of(graph).plan), "faulty_line": _line_in(problem.message)}
        elif setting.replaced_by:
            operation = {"op": "settings", "node": node.id, "settings": prompts.converted(node)}
            field["fix"] = Fix(_("Move it to the instructions"), operation)
        if isinstance(setting, Picking):
            field["offers_key"] = setting.key_for(node)
        elif isinstance(setting, Reference):
            names = [
                each
                for each in names_of(setting.to, graph.team_id, request.user)
                if (setting.to, each) != ("graph", graph.name)
            ]
            field |= {
                "names": list(dict.fromkeys([setting.default, *names, field["value"]])),
                "managed_at": _MANAGED_AT.get(setting.to),
            }
        elif isinstance(setting, Spec):
            field["document"] = document_of(node.settings[setting.name]) if node.settings[setting.name] else None
        elif isinstance(setting, Files):
            field["files"] = sorted(field["value"].items())
        elif isinstance(setting, Rows):
            rows = [*field["value"], *setting.to_form([{}])]  # an empty one, to type a new row into
            cells = [[(column, row[column.name]) for column in setting.columns] for row in rows]
            field["rows"] = list(zip(identities_of(setting, rows), cells, strict=True))
            field["has_sources"] = any(isinstance(column, Source) for column in setting.columns)
        fields.append(field)
    return fields


def _line_in(sentence: object) -> object:
    """The number of the line that a sentence, or its cause, is about."""
    fields = sentence.fields if isinstance(sentence, Phrase) else {}
    return fields.get("line") or ("cause" in fields and _line_in(fields["cause"]))
