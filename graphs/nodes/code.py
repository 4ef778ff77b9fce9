from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.sandboxes.python import ITS_MODULES, advise_on_code, run_code
from graphs.templating.sources import Python


async def run(step: Step) -> Outputs:
    return {"output": await run_code(step, step.settings["code"], step.names_or_null)}


NODE = NodeType(
    key="code",
    title=_("Code"),
    icon="code",
    help=_("Runs Python in a sandbox with no files or network. Its last expression is the output."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(Python("code", _("Code"), "input", help=ITS_MODULES),),
    glance="code",
    run=run,
    advise=advise_on_code,
)
