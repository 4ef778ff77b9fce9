"""Published graphs as an MCP server lists them: each a tool that takes a message and the graph's variables."""

import re
from collections import Counter
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User

from graphs.editing.drafts import frozen_draft
from graphs.engine.values import Value
from graphs.models import Graph, Publication
from graphs.nodes.support.fields import as_offered, as_parameter
from graphs.teams import access

STEM_CHARS = 48  # with a number, and a client's own prefix, within the 64 that models take


class GraphTool(NamedTuple):
    graph_id: UUID
    title: str
    description: str
    parameters: dict[str, Any]
    is_form: bool

    def split(self, arguments: dict[str, Value]) -> tuple[Value, dict[str, Value]]:
        """The message, and the variables."""
        if self.is_form:
            return "", arguments
        return arguments.get("message"), {name: value for name, value in arguments.items() if name != "message"}


def tools_of(user: User) -> dict[str, GraphTool]:
    return {name: _tool(published) for name, published in _by_name(user).items()}


def tool_named(user: User, name: str) -> GraphTool | None:
    """A graph's id names it too, and outlasts a rename."""
    listed = _by_name(user)
    published = listed.get(name) or next((each for each in listed.values() if str(each.graph_id) == name), None)
    return _tool(published) if published else None


def _by_name(user: User) -> dict[str, Publication]:
    """Graphs whose names are alike each get a part of their id, so that no name passes from one graph to another."""
    published = list(access.publications_of(user).order_by("graph__name", "pk"))
    stems = Counter(_stem(each.graph) for each in published)
    named = {}
    for each in published:
        stem = _stem(each.graph)
        named[stem if stem and stems[stem] == 1 else f"{stem or 'graph'}_{each.graph_id.hex[:8]}"] = each
    return named


def _stem(graph: Graph) -> str:
    return re.sub(r"[^a-z0-9]+", "_", graph.name.lower())[:STEM_CHARS].strip("_")


def _tool(published: Publication) -> GraphTool:
    entry, title = frozen_draft(published.graph_id, published.version_id).plan.entry, published.graph.name
    assert entry, "a graph with no entry cannot be published"
    is_form = entry.settings["form"]
    fields = [as_offered(field) for field in entry.settings["variables"] if is_form or field["name"] != "message"]
    message = {} if is_form else {"message": {"type": "string", "description": "What to send."}}
    parameters = {
        "type": "object",
        "properties": message | {field["name"]: as_parameter(field) for field in fields},
        "required": [*message, *(field["name"] for field in fields if field["required"])],
    }
    description = entry.settings["description"] or f"Runs “{title}” and returns its answer."
    return GraphTool(published.graph_id, title, description, parameters, is_form)
