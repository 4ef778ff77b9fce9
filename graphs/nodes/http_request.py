from functools import partial

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.templating import check_template
from graphs.nodes.support.web import SERVICE_PORT, advise_on_url, request_settings, send


async def run(step: Step) -> Outputs:
    return {"output": await send(step, {name: step.inputs.get(name) for name in ("input", "data")})}


NODE = NodeType(
    key="http_request",
    title=_("HTTP request"),
    icon="globe",
    help=_("Makes a request from templates over input and data, and gives the response's JSON or text."),
    inputs=(Port("input", RV), Port("data", V), SERVICE_PORT),
    outputs=(Port("output", RV),),
    settings=request_settings(partial(check_template, known=("input", "data"))),
    glance="url",
    run=run,
    advise=advise_on_url,
)
