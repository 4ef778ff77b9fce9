import asyncio

from graphs.engine import limits
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.wires import RV


async def run(step: Step) -> Outputs:
    await asyncio.sleep(step.settings["seconds"])
    return {"output": step.input}


NODE = NodeType(
    key="delay",
    title=_("Delay"),
    icon="timer",
    help=_("Waits, then passes its input on."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(Number("seconds", _("Seconds"), 1, maximum=limits.RUN_SECONDS),),
    glance="seconds",
    run=run,
    passes_on=True,
)
