from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.sandboxes.languages import LANGUAGE, WHAT_IT_HAS, advise_on_code, run_code
from graphs.templating.sources import Program


async def run(step: Step) -> Outputs:
    return {"output": await run_code(step, step.names_or_null)}


NODE = NodeType(
    key="code",
    title=_("Code"),
    icon="code",
    help=_("Runs Python or JavaScript in a sandbox with no files or network. Its last expression is the output."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(LANGUAGE, Program("code", _("Code"), "input", help=WHAT_IT_HAS)),
    glance="code",
    run=run,
    advise=advise_on_code,
)
