from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Code
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.sandbox import advise_on_code, run_code


async def run(step: Step) -> Outputs:
    names = {name: step.inputs.get(name) for name in ("input", "data")}
    return {"output": await run_code(step, step.settings["code"], names)}


NODE = NodeType(
    key="code",
    title=_("Code"),
    icon="code",
    help=_("Runs Python in a sandbox with no files or network. Its last expression is the output."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(Code("code", _("Code"), "input", help=_("It can read input and data.")),),
    glance="code",
    run=run,
    advise=advise_on_code,
)
