"""What became of an imported flow, and matching its models and knowledge to the team's own."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from graphs import access
from graphs.access import Request
from graphs.editing import edits, import_notes
from graphs.editing.changes import SETTING, Change
from graphs.editing.drafts import Draft, draft_of
from graphs.engine.phrases import Phrase
from graphs.engine.plan import Plan, PlannedNode
from graphs.lookup import names_of
from graphs.models import Graph, ImportReport, MemberRole
from graphs.models.fields import one_line
from graphs.nodes import references
from graphs.pages.errors import failure_as_message

NAME_CHARS = 200
_MATCHED = ("knowledge", "search", "database", "mail", "service", "stdio")


class ForeignReference(NamedTuple):
    """Something of the team's that the graph names."""

    kind: str
    name: str
    label: Phrase
    nodes: list[PlannedNode]
    choices: list[str]


class ReportLine(NamedTuple):
    message: str
    nodes: list[PlannedNode]
    is_settled: bool


def report(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR if request.method == "POST" else MemberRole.VIEWER)
    if not (found := ImportReport.objects.filter(graph=graph).first()):
        return redirect(graph)
    if request.method == "POST":
        with failure_as_message(request):
            if edits.change(graph, request.user, lambda draft: _matches(request, draft)):
                messages.success(request, _("Saved."))
            else:
                messages.info(request, _("Nothing has changed."))
        return redirect("import_report", graph.pk)
    plan = draft_of(graph).plan
    notes, wanted = import_notes.read(found.notes, plan), _wanted(request, graph, plan)
    context = {
        "graph": graph,
        "builder": found.builder,
        "is_complete": all(note.level != "missing" for note in notes),
        "has_work_left": any(note.level == "missing" and not note.is_settled for note in notes),
        "unmatched": [each.name for each in wanted if each.name not in each.choices],
        "missing": _lines(notes, "missing"),
        "changed": _lines(notes, "changed"),
        "models": [node for node in plan.nodes.values() if node.stored.type == "llm"],
        "connections": names_of("connection", graph.team_id, request.user),
        "wanted": wanted,
        "triggers": [each for each in found.triggers if not graph.triggers.filter(kind=each["kind"]).exists()],
    }
    return render(request, "imports/report.html", context)


def _lines(notes: list[import_notes.ImportNote], level: str) -> list[ReportLine]:
    """What is settled comes last, and a choice that has been made is not shown."""
    lines: dict[tuple[bool, str], ReportLine] = {}
    for note in notes:
        if note.level == level and (level == "missing" or not note.is_settled):
            line = lines.setdefault((note.is_settled, note.message), ReportLine(note.message, [], note.is_settled))
            line.nodes.extend([note.node] if note.node else [])
    return sorted(lines.values(), key=lambda line: line.is_settled)


def _wanted(request: Request, graph: Graph, plan: Plan) -> list[ForeignReference]:
    wanted: dict[tuple[str, str], ForeignReference] = {}
    for node, setting, name in references.references(plan):
        if setting.to in _MATCHED:
            if (setting.to, name) not in wanted:
                choices = names_of(setting.to, graph.team_id, request.user)
                wanted[setting.to, name] = ForeignReference(setting.to, name, setting.label, [], choices)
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
