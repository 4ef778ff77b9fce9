from contextlib import suppress

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.fields import Field, as_parameter
from graphs.nodes.subgraph import GRAPH
from graphs.nodes.support.services import services_of
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, one_string, schema_of


async def resolve(step: Step) -> list[Tool]:
    settings = step.settings
    fields, is_form = await _declared_by(step, settings["graph"])

    async def call(arguments: Arguments) -> Value:
        variables = {field["name"]: arguments[field["name"]] for field in fields if field["name"] in arguments}
        plan = await services_of(step).plan(settings["graph"])
        return await step.call(plan, "" if is_form else arguments["message"], variables=variables)

    parameters = schema_of([]) if is_form else one_string("message", "What to send.")
    for field in fields:
        parameters["properties"][field["name"]] = as_parameter(field)
        if field["required"] and field["default"] is None and field["name"] not in step.scheduler.given_variables:
            parameters["required"].append(field["name"])
    description = settings["description"] or f"Sends a message to “{settings['graph']}” and returns its answer."
    return [Tool(settings["name"] or settings["graph"], description, parameters, call)]


async def _declared_by(step: Step, graph: str) -> tuple[list[Field], bool]:
    """Its variables, and whether it is a form. A graph that is missing fails only a call."""
    with suppress(Failure):
        if entry := (await services_of(step).plan(graph)).entry:
            is_form = entry.settings["form"]
            return [field for field in entry.settings["variables"] if is_form or field["name"] != "message"], is_form
    return [], False


NODE = NodeType(
    key="tool_graph",
    title=_("Graph tool"),
    icon="network",
    role=Role.CONFIG,
    help=_("Lets an agent run another graph and read its answer."),
    outputs=EXTENSION_OUT,
    settings=(GRAPH, Line("name", _("Name"), placeholder=_("the graph's own")), DESCRIPTION),
    glance="graph",
    run=resolve,
)
