"""The canvas: its first rendering, the edits posted from it, and the fragments that bring it up to date."""

import json
import logging
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.html import strip_spaces_between_tags
from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.editing import drafts, edits, fields, operations
from graphs.editing.board import Board, Card, WireShape, board_of
from graphs.editing.fixes import fix_for
from graphs.editing.views.chat_form import chat_form
from graphs.engine.graph import Node
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.engine.planner import plan_node
from graphs.engine.ports import Port, infer
from graphs.engine.problems import Problem
from graphs.engine.shapes import Malformed, read_shape
from graphs.engine.wires import WireType
from graphs.models import Graph, MemberRole
from graphs.nodes import references
from graphs.nodes.catalogue import CATALOGUE, GROUPS
from graphs.services import directory_for

logger = logging.getLogger(__name__)

PROBLEMS_LISTED = 20


def editor_context(user: User, graph: Graph) -> dict[str, Any]:
    draft = drafts.draft_of(graph)
    board = board_for(draft.plan, directory_for(graph.team_id, user))
    return {
        "graph": graph,
        "team": graph.team,
        "revision": draft.revision,
        "cards": fragments(list(board.cards.values())),
        "lines": fragments(list(board.lines.values())),
        "palette": _palette(get_language()),
        "wire_types": list(WireType),
        "inference": _inference_table(),
        **_panels(graph, draft.plan, board),
    }


def board_for(plan: Plan, directory: references.Directory) -> Board:
    return board_of(plan, problems_of(plan, directory))


def problems_of(plan: Plan, directory: references.Directory) -> list[Problem]:
    return sorted([*plan.problems, *references.check(plan, directory)], key=lambda problem: problem.level)


def fragments(shapes: list[Card] | list[WireShape]) -> str:
    language = get_language()
    return mark_safe("".join(_fragment(shape, language) for shape in shapes))


@gzip_page
def changes(request: Request, graph_id: UUID) -> HttpResponse:
    try:
        graph = access.graph(request.user, graph_id)
    except Http404:
        access.graph(request.user, graph_id, deleted=True)
        return JsonResponse({"deleted": True}, status=404)
    return _update(request, graph)


@require_POST
@gzip_page
def edit(request: Request, graph_id: UUID) -> HttpResponse:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    try:
        operation = read_shape(request.body, dict)
        made = edits.apply(graph, request.user, operation)
    except operations.Conflict as conflict:
        return _update(request, graph, status=409, error=str(conflict), theirs=conflict.theirs)
    except Failure as failure:
        return _update(request, graph, status=422, error=str(failure))
    except Malformed as error:
        logger.debug("A malformed edit: %s", error)
        return JsonResponse({"error": _("That edit was not understood. Reload the page.")}, status=400)
    created = [change.key for change in made if change.before is None]
    return _update(request, graph, created=created, shown=_shown(graph, operation))


def _shown(graph: Graph, operation: dict[str, Any]) -> Any:
    """How a field that was just set will come back in the form, so that the page can tell its own text from others'."""
    node = drafts.draft_of(graph).plan.nodes.get(operation["node"]) if operation["op"] == "set" else None
    field = fields.editable_fields(node).get(operation["field"]) if node else None
    return fields.as_shown(field[0], operation["value"]) if field else None


def _update(request: Request, graph: Graph, status: int = 200, **outcome: object) -> HttpResponse:
    """What differs from the revision that the page has. If that is no longer at hand, everything."""
    since = request.GET.get("since", "")
    draft, old = (
        drafts.draft_of(graph),
        drafts.cached(graph.pk, int(since) if since.isdecimal() and len(since) < 12 else 0),
    )
    directory = directory_for(graph.team_id, request.user)
    board, was = board_for(draft.plan, directory), board_for(old.plan, directory) if old else Board({}, {}, [])
    # Connections and knowledge change with no edit, so a page that comes back into view asks about them.
    recheck = {node.id for node, *_rest in references.references(draft.plan)} if "recheck" in request.GET else set()
    panels = _panels(graph, draft.plan, board)
    cards = [card for key, card in board.cards.items() if was.cards.get(key) != card or key in recheck]
    lines = [line for key, line in board.lines.items() if was.lines.get(key) != line]
    fields = outcome | {
        "revision": draft.revision,
        "whole": old is None,
        "name": draft.records.name,
        "gone": [*(was.cards.keys() - board.cards.keys()), *(was.lines.keys() - board.lines.keys())],
        "problems": render_to_string("editor/problems.html", panels),
        "variables": render_to_string("chat/variables.html", panels),
    }
    return HttpResponse(_json_in_pieces(fields, cards=cards, lines=lines), "application/json", status)


def _json_in_pieces(fields: dict[str, object], **drawn: list[Card] | list[WireShape]) -> Iterator[str]:
    """With each list as one text of HTML. Encoding thousands of cards in one call would pause everybody's streams."""
    language = get_language()
    yield json.dumps(fields).removesuffix("}")
    for name, shapes in drawn.items():
        yield f', "{name}": "'
        yield from (json.dumps(_fragment(shape, language))[1:-1] for shape in shapes)
        yield '"'
    yield "}"


def _panels(graph: Graph, plan: Plan, board: Board) -> dict[str, Any]:
    return {
        "can_edit": access.role_in(graph) >= MemberRole.EDITOR,
        "problems": [(problem, fix_for(problem, plan)) for problem in board.problems[:PROBLEMS_LISTED]],
        "problem_count": len(board.problems),
        "unlisted_problems": max(0, len(board.problems) - PROBLEMS_LISTED),
        "entry": chat_form(plan, for_its_editors=True),
    }


@lru_cache(maxsize=10_000)
def _fragment(shape: Card | WireShape, language: str) -> str:
    if isinstance(shape, WireShape):
        return render_to_string("editor/wire.html", {"line": shape})
    sides = {"input": shape.inputs, "output": shape.outputs}
    # Many cards have the same ports, and those are most of a card's rendering.
    ports = _ports(tuple(sides.items()), language).replace("\0", shape.id)
    return render_to_string("editor/card.html", {"card": shape, "ports": mark_safe(ports)})


@lru_cache(maxsize=1_000)
def _ports(sides: tuple[Any, ...], language: str) -> str:
    return strip_spaces_between_tags(render_to_string("editor/ports.html", {"sides": sides, "node": "\0"}).strip())


@cache
def _palette(language: str) -> str:
    def kinds(ports: dict[str, Port]) -> str:
        return " ".join(dict.fromkeys(port.kind for port in ports.values() if not port.quiet))

    groups = []
    for title, types in GROUPS.items():
        nodes = [plan_node(Node("new", each.key), CATALOGUE) for each in types]
        groups.append((title, [(node.type, kinds(node.inputs), kinds(node.outputs)) for node in nodes]))
    return render_to_string("editor/palette.html", {"groups": groups})


@cache
def _inference_table() -> dict[str, WireType]:
    """For the preview of a wire that is being dragged, so that the rule itself lives in one place."""
    ports = [Port("", kind.channels, kind if kind.is_link else None) for kind in WireType]
    return {f"{a.kind} {b.kind}": found for a in ports for b in ports if (found := infer(a, b).type)}
