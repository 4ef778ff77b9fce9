"""Published graphs as an MCP server lists them: each a tool that takes a message and the graph's variables."""

import re
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User

from graphs import access
from graphs.editing.drafts import frozen_draft
from graphs.engine.values import Value
from graphs.inputs.fields import Field, as_offered, as_parameter, names_of_files
from graphs.models import Graph, Publication
from graphs.providers import tool_parameters

STEM_CHARS = 40  # with its mark, and a client's own prefix, within the 64 that models take


class GraphTool(NamedTuple):
    graph_id: UUID
    title: str
    description: str
    parameters: dict[str, Any]
    is_form: bool
    file_variables: list[str]

    @property
    def input_schema(self) -> dict[str, Any]:
        """A client hands it to its model unchanged."""
        return tool_parameters.as_offered(self.parameters)

    def split(self, arguments: dict[str, Value]) -> tuple[Value, dict[str, Value]]:
        """The message, and the variables."""
        arguments = tool_parameters.with_own_names(arguments, self.parameters)
        if self.is_form:
            return "", arguments
        return arguments.get("message"), {name: value for name, value in arguments.items() if name != "message"}


def tools_of(user: User) -> dict[str, GraphTool]:
    published = access.publications_of(user).order_by("name", "pk")
    return {_name_of(each): _tool(each) for each in published}


def tool_named(user: User, name: str) -> GraphTool | None:
    """Only the end of the name counts, so it outlasts a rename. The graph's whole id names it too."""
    for published in access.publications_of(user):
        if name == str(published.graph_id) or name.endswith(_mark_of(published.graph)):
            return _tool(published)
    return None


def _name_of(published: Publication) -> str:
    stem = re.sub(r"[^a-z0-9]+", "_", published.name.lower())[:STEM_CHARS].strip("_")
    return (stem or "graph") + _mark_of(published.graph)


def _mark_of(graph: Graph) -> str:
    """With it, no name passes from one graph to another."""
    return f"_{graph.pk.hex[:8]}"


def _tool(published: Publication) -> GraphTool:
    entry, title = frozen_draft(published.graph_id, published.version_id).plan.entry, published.name
    assert entry, "a graph with no entry cannot be published"
    is_form = entry.settings["form"]
    fields = [as_offered(field) for field in entry.settings["variables"] if is_form or field["name"] != "message"]
    message = {} if is_form else {"message": {"type": "string", "description": "What to send."}}
    parameters = {
        "type": "object",
        "properties": message | {field["name"]: _parameter(field) for field in fields},
        "required": [*message, *(field["name"] for field in fields if field["required"])],
    }
    description = entry.settings["description"] or f"Runs “{title}” and returns its answer."
    return GraphTool(published.graph_id, title, description, parameters, is_form, names_of_files(fields))


def _parameter(field: Field) -> dict[str, Value]:
    parameter = as_parameter(field)
    if field["type"] == "file":
        parameter["description"] += ". A file: its http or https address, or a data URL with its media type."
    return parameter
