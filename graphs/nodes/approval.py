from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV
from graphs.nodes.support.sources import Template
from graphs.nodes.support.templating import render


async def run(step: Step) -> Outputs:
    question = await render(step.settings["question"], step.names)
    return {"approved" if await step.approve(question) else "rejected": step.input}


NODE = NodeType(
    key="approval",
    title=_("Approval"),
    icon="user-check",
    help=_("Asks in the chat and waits, for days if need be. Its input goes on to “approved” or to “rejected”."),
    inputs=(Port("input", RV),),
    outputs=(Port("approved", RV), Port("rejected", RV)),
    settings=(Template("question", _("Question"), "{{ input }}"),),
    glance="question",
    run=run,
    passes_on=True,
)
