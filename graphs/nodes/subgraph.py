from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice, Line, Reference, Rows
from graphs.engine.step import Step
from graphs.engine.wires import RV, RVT
from graphs.nodes.support.services import services_of
from graphs.templating.sources import Expression
from graphs.templating.templates import value_of

GRAPH = Reference("graph", _("Graph"), to="graph", required=True)


async def run(step: Step) -> Outputs:
    plan = await services_of(step).plan(step.settings["graph"])
    variables = {row["name"]: await value_of(row["expression"], step.names) for row in step.settings["variables"]}
    as_value = step.settings["result"] == "value"
    return {"output": await step.call(plan, step.input, "output", variables, as_value)}


NODE = NodeType(
    key="subgraph",
    title=_("Subgraph"),
    icon="workflow",
    help=_("Runs another graph with the input as its message. Its answer streams through."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RVT),),
    settings=(
        GRAPH,
        Rows(
            "variables",
            _("Variables"),
            columns=(Line("name", _("Name")), Expression("expression", _("Expression"), required=True)),
            help=_("For the called graph, beside those that this run was given."),
        ),
        Choice("result", _("Result"), "text", options={"text": _("Its answer as text"), "value": _("Its value")}),
    ),
    settings_when_added={"result": "value"},
    glance="graph",
    run=run,
    holds_steps=True,
    passes_on=True,
    draws_on=lambda settings: (),  # only on the called graph's answer
)
