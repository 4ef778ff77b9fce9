"""The inspector's list of what a node's service offers. It is loaded by itself, since the service may be slow."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from graphs import access
from graphs.access import Request
from graphs.agents.argument_fields import fields_of
from graphs.editing.drafts import draft_of
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.models import MemberRole
from graphs.nodes.support.offers import Picking, PickOne
from graphs.services import TeamServices


async def offers(request: Request, graph_id: UUID, node_id: str) -> HttpResponse:
    graph = await in_database(access.graph, request.user, graph_id, MemberRole.EDITOR)
    node = await in_database(lambda: draft_of(graph).plan.nodes.get(node_id))
    settings = node.type.settings if node and node.type else ()
    if not (node and (setting := next((each for each in settings if isinstance(each, Picking)), None))):
        return HttpResponse()  # it has just been deleted
    if request.GET.get("key") != setting.key_for(node):
        return HttpResponse(status=204)  # the list that asks is about to be replaced, with any tick in it
    context: dict[str, Any] = {"graph": graph, "is_one": isinstance(setting, PickOne)}
    try:
        listed = await setting.listing(node, TeamServices(graph.team_id, request.user))
        context["offers"] = [(each, fields_of(each.parameters) if context["is_one"] else None) for each in listed]
    except Failure as failure:
        context["failure"] = failure
    return await in_database(render, request, "editor/offers.html", context)
