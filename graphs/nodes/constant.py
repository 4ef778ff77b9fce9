from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Json
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.engine.wires import V


async def read(step: Step) -> Value:
    return step.settings["value"]


NODE = NodeType(
    key="constant",
    title=_("Constant"),
    icon="hash",
    role=Role.VALUE,
    help=_("A fixed value."),
    outputs=(Port("data", V),),
    settings=(Json("value", _("Value"), help=_("Text, or any JSON value.")),),
    glance="value",
    run=read,
)
