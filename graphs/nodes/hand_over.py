from functools import partial

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV
from graphs.nodes.support.services import services_of
from graphs.templating.sources import LineTemplate
from graphs.templating.templates import render


async def call_the_team(step: Step, reason: str) -> None:
    if takeover := services_of(step).takeover:
        await step.once(partial(takeover, reason))
        step.note(_("The team has been called. The assistant is paused until they hand this conversation back."), True)
    else:
        step.note(_("Here nobody is called. Once the graph is published, this pauses it and calls its editors."), True)


async def run(step: Step) -> Outputs:
    await call_the_team(step, await render(step.settings["reason"], step.names))
    return {"output": step.input}


NODE = NodeType(
    key="hand_over",
    title=_("Call a person"),
    icon="headset",
    help=_(
        "Asks the graph's editors to take the conversation over, and passes its input on. After this run the assistant "
        "is paused there. The conversation must be kept for review."
    ),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(LineTemplate("reason", _("Reason"), help=_("Shown to the editors, in their inbox.")),),
    glance="reason",
    run=run,
    passes_on=True,
)
