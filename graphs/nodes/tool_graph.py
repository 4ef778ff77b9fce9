from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.settings import Line
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.subgraph import GRAPH
from graphs.nodes.support.services import services_of
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, one_string


async def resolve(step: Step) -> list[Tool]:
    settings = step.settings

    async def call(arguments: Arguments) -> Value:
        return await step.call(await services_of(step).plan(settings["graph"]), arguments["message"])

    description = settings["description"] or f"Sends a message to “{settings['graph']}” and returns its answer."
    return [Tool(settings["name"] or settings["graph"], description, one_string("message", "What to send."), call)]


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
