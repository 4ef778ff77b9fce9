from functools import partial

from graphs.agents import mcp_content
from graphs.agents.argument_fields import fitted
from graphs.agents.mcp_pictures import store_pictures
from graphs.agents.mcp_server import Server
from graphs.agents.mcp_target import SERVER_NAMED_BY, SERVER_SETTINGS, TIMEOUT, advise_on_server, offer_of, offers_of
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.settings import json_or_text
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.engine.wires import RV
from graphs.nodes.support.offers import ARGUMENTS, PickOne, arguments_of
from graphs.nodes.support.services import SERVICE_PORT


async def run(step: Step) -> Outputs:
    server, arguments = await Server.of(step), await arguments_of(step)
    tool = await step.once(partial(_tool, step, server))
    call = partial(_call, step, server, fitted(arguments, tool["parameters"]))
    return {"output": await step.once(call, effect=not tool["only_reads"])}


async def _tool(step: Step, server: Server) -> dict[str, Value]:
    with server.masking_failures():
        tools = (await server.session()).tools
    if (name := step.settings["tool"]) not in tools:
        raise Failure(_("The MCP server has no tool “%(name)s”. It has: %(tools)s.", name=name, tools=", ".join(tools)))
    offer = offer_of(tools[name])
    return {"only_reads": offer.only_reads, "parameters": server.mask(offer.parameters)}


async def _call(step: Step, server: Server, arguments: dict[str, Value]) -> Value:
    name = step.settings["tool"]
    with server.masking_failures():
        result = await server.request(lambda session: session.call(name, arguments))
        if result.is_error:
            raise Failure(mcp_content.of_result(result, {}))
    files = await store_pictures(step, name, result.content)
    if result.structured_content is not None:
        value = result.structured_content
    else:
        text = mcp_content.of_result(result, files)
        value = json_or_text(text) if text.lstrip().startswith(("{", "[")) else text
    return {"result": server.mask(value), "files": list(files.values())} if files else server.mask(value)


NODE = NodeType(
    key="mcp_call",
    title=_("MCP call"),
    icon="plug-zap",
    help=_(
        "Calls one tool of an MCP server, with no model, and gives its JSON or its text. "
        "If there are pictures, it gives “result” and “files”."
    ),
    inputs=(Port("input", RV), SERVICE_PORT),
    outputs=(Port("output", RV),),
    settings=(
        *SERVER_SETTINGS,
        PickOne("tool", _("Tool"), required=True, listing=offers_of, depends_on=SERVER_NAMED_BY),
        ARGUMENTS,
        TIMEOUT,
    ),
    glance="tool",
    run=run,
    advise=advise_on_server,
)
