"""What became of an imported flow, and matching its models and knowledge to the team's own."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from graphs.editing import edits
from graphs.editing.changes import SETTING, Change
from graphs.editing.drafts import Draft, draft_of
from graphs.engine.phrases import Phrase
from graphs.engine.plan import Plan, PlannedNode
from graphs.models import Graph, ImportReport, MemberRole
from graphs.models.fields import one_line
from graphs.nodes import references
from graphs.services import names_of
from graphs.teams import access
from graphs.teams.access import Request
from graphs.views.teams import failure_as_message

NAME_CHARS = 200
_MATCHED = ("knowledge", "search", "service", "stdio")


class Wanted(NamedTuple):
    """Something of the team's that the graph names."""

    kind: str
    name: str
    label: Phrase
    nodes: list[PlannedNode]
    choices: list[str]


def report(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR if request.method == "POST" else MemberRole.VIEWER)
    if not (found := ImportReport.objects.filter(graph=graph).first()):
        return redirect(graph)
    if request.method == "POST":
        with failure_as_message(request):
            edits.change(graph, request.user, lambda draft: _matches(request, draft))
            messages.success(request, _("Saved."))
        return redirect("import_report", graph.pk)
    plan = draft_of(graph).plan
    context = {
        "graph": graph,
        "builder": found.builder,
        "is_complete": all(note["level"] != "missing" for note in found.notes),
        "missing": _by_message(found, plan, "missing"),
        "changed": _by_message(found, plan, "changed"),
        "models": [node for node in plan.nodes.values() if node.stored.type == "llm"],
        "connections": names_of("connection", graph.team_id, request.user),
        "wanted": _wanted(request, graph, plan),
    }
    return render(request, "imports/report.html", context)


def _by_message(found: ImportReport, plan: Plan, level: str) -> list[tuple[str, list[PlannedNode]]]:
    """A note on a node that has since been deleted has no node."""
    grouped: dict[str, list[PlannedNode]] = {}
    for note in (note for note in found.notes if note["level"] == level):
        grouped.setdefault(note["message"], []).extend(filter(None, [plan.nodes.get(note["node"])]))
    return list(grouped.items())


def _wanted(request: Request, graph: Graph, plan: Plan) -> list[Wanted]:
    wanted: dict[tuple[str, str], Wanted] = {}
    for node, setting, name in references.references(plan):
        if setting.to in _MATCHED:
            if (setting.to, name) not in wanted:
                choices = names_of(setting.to, graph.team_id, request.user)
                wanted[setting.to, name] = Wanted(setting.to, name, setting.label, [], choices)
            wanted[setting.to, name].nodes.append(node)
    return list(wanted.values())


def _matches(request: Request, draft: Draft) -> list[Change]:
    """Only what was changed on the page, which may be stale."""

    def chosen(field: str, shown: str) -> str | None:
        value = one_line(request.POST.get(field, shown), NAME_CHARS)
        return None if value == shown else value

    settings: dict[str, dict[str, str | None]] = {}
    for node, setting, name in references.references(draft.plan):
        if setting.to in _MATCHED and (value := chosen(f"{setting.to}:{name}", name)):
            settings.setdefault(node.id, {})[SETTING + setting.name] = value
    for node in (node for node in draft.plan.nodes.values() if node.stored.type == "llm"):
        for name in ("connection", "model"):
            if (value := chosen(f"{name}:{node.id}", request.POST.get(f"shown-{name}:{node.id}", ""))) is not None:
                settings.setdefault(node.id, {})[SETTING + name] = value or None
    return [change for key, fields in settings.items() for change in draft.records.update("node", key, fields)]
