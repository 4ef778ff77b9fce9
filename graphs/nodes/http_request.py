from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Number
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.nodes.support.services import SERVICE_PORT
from graphs.web.request import REQUEST_SETTINGS, advise_on_request, send

RETRIES = Number(
    "retries",
    _("Retries"),
    0,
    maximum=10,
    whole=True,
    help=_("After a lost connection, a timeout, 429 or 5xx. POST and PATCH need an Idempotency-Key header for it."),
)


async def run(step: Step) -> Outputs:
    return {"output": await send(step, step.names_or_null, step.settings["retries"])}


NODE = NodeType(
    key="http_request",
    title=_("HTTP request"),
    icon="globe",
    help=_("Makes a request from templates, and gives the response's JSON or text, or else a file."),
    inputs=(Port("input", RV), Port("data", V), SERVICE_PORT),
    outputs=(Port("output", RV),),
    settings=(*REQUEST_SETTINGS, RETRIES),
    glance="url",
    run=run,
    advise=advise_on_request,
)
