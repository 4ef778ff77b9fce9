from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Reference
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.engine.wires import V


async def read(step: Step) -> Value:
    return {"service": step.settings["service"]}


NODE = NodeType(
    key="http_service",
    title=_("HTTP service"),
    icon="key-round",
    role=Role.VALUE,
    help=_("A handle on an address and a credential kept among the team's connections. The secret is never a value."),
    outputs=(Port("data", V),),
    settings=(Reference("service", _("Service"), to="service", required=True),),
    glance="service",
    run=read,
)
