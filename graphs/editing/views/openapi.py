"""Gives a node its OpenAPI document."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpResponse
from django.utils.html import escape
from django.views.decorators.http import require_POST

from graphs import access
from graphs.access import Request
from graphs.editing import edits
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole
from graphs.nodes.support.openapi import SPEC
from graphs.nodes.support.services import service_of_node
from graphs.pages.files import uploaded
from graphs.services import TeamServices
from graphs.web.openapi import loading


@require_POST
async def load(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    """From `address`, or else from `file`. The response is the sentence to show, which is empty if all went well."""
    try:
        graph, node = await in_database(_node, request, graph_id, node_id)
        if (address := await in_database(lambda: request.POST.get("address"))) is None:
            spec = await loading.from_file(await in_database(uploaded, request, loading.DOCUMENT_BYTES))
        else:
            services, service = TeamServices(graph.team_id, request.user), None
            with suppress(Failure):  # the checker reports a connection that is gone
                service = await service_of_node(node, services)
            spec = await loading.from_address(address, await services.reach(), service)
        await in_database(_store, request, graph_id, node_id, spec)
    except Failure as failure:
        return HttpResponse(escape(failure))
    return HttpResponse()


def _node(request: Request, graph_id: UUID, node_id: str) -> tuple[Graph, PlannedNode]:
    graph = access.graph(request.user, graph_id, MemberRole.EDITOR)
    node = draft_of(graph).plan.nodes.get(node_id)
    if not (node and node.type and SPEC in node.type.settings):
        raise Failure(_("That node has been deleted."))
    return graph, node


def _store(request: Request, graph_id: UUID, node_id: str, spec: str) -> None:
    graph, node = _node(request, graph_id, node_id)  # it may have gone while the document was read
    edits.apply(graph, request.user, {"op": "settings", "node": node.id, "settings": {SPEC.name: spec}})
