from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Reference
from graphs.engine.step import Step
from graphs.engine.wires import RV, RVT
from graphs.nodes.support.services import services_of

GRAPH = Reference("graph", _("Graph"), to="graph", required=True)


async def run(step: Step) -> Outputs:
    plan = await services_of(step).plan(step.settings["graph"])
    return {"output": await step.call(plan, step.input, stream_to="output")}


NODE = NodeType(
    key="subgraph",
    title=_("Subgraph"),
    icon="workflow",
    help=_("Runs another graph with the input as its message. Its answer streams through."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RVT),),
    settings=(GRAPH,),
    glance="graph",
    run=run,
    holds_steps=True,
    passes_on=True,
    draws_on=lambda settings: (),  # only on the called graph's answer
)
