from functools import partial

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Code
from graphs.engine.step import Step
from graphs.engine.wires import RV
from graphs.nodes.support.templating import check_template, render


async def run(step: Step) -> Outputs:
    question = await render(step.settings["question"], step.inputs)
    return {"approved" if await step.approve(question) else "rejected": step.input}


NODE = NodeType(
    key="approval",
    title=_("Approval"),
    icon="user-check",
    help=_("Asks in the chat and waits, for days if need be. Its input goes on to “approved” or to “rejected”."),
    inputs=(Port("input", RV),),
    outputs=(Port("approved", RV), Port("rejected", RV)),
    settings=(Code("question", _("Question"), "{{ input }}", verify=partial(check_template, known=("input",))),),
    glance="question",
    run=run,
    passes_on=True,
)
