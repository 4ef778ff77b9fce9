from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Choice
from graphs.engine.step import Step
from graphs.engine.wires import RV


async def run(step: Step) -> Outputs:
    values = step.inputs.get("input", [])
    return {"output": values if step.settings["mode"] == "all" else next(iter(values), None)}


NODE = NodeType(
    key="merge",
    title=_("Merge"),
    icon="merge",
    help=_("Joins branches: waits for all and gives a list of their values, or gives the first value to arrive."),
    inputs=(Port("input", RV, gathers=True),),
    outputs=(Port("output", RV),),
    settings=(
        Choice("mode", _("Mode"), "all", options={"all": _("All, as a list"), "first": _("The first to arrive")}),
    ),
    glance="mode",
    run=run,
    starts_early=lambda settings: settings["mode"] == "first",
    passes_on=True,
)
