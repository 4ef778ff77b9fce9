from graphs.agents.mcp_server import Server
from graphs.agents.mcp_tools import McpTools
from graphs.engine import limits
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Names, Number, Reference
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.services import HttpService, services_of
from graphs.nodes.support.tools import EXTENSION_OUT, Tool
from graphs.web.request import SERVICE_PORT, advise_on_url, credential, under, wired_service, without_secret


class ToolNames(Names):
    """A server names its tools as it likes, so they need not be names by our own rule."""

    def check_kind(self, value: Value) -> None:
        if not (isinstance(value, list) and all(isinstance(name, str) and name for name in value)):
            raise Failure(_("It must be a list of names."))


async def resolve(step: Step) -> list[Tool]:
    service = await wired_service(step)
    server = await _server_of(step, service)
    return await McpTools(step, server, lambda text, is_error: without_secret(service, text, is_error)).offered()


async def _server_of(step: Step, service: HttpService | None) -> Server:
    """A fault in the node's own settings fails the step. A server that is away does not."""
    from graphs.providers.outbound import parse_url

    services, url = services_of(step), step.settings["url"].strip()
    if step.settings["server"]:
        local = await services.stdio_server(step.settings["server"])
        return Server(step, (*local.command, *local.environment.items()), lambda session: session.open_stdio(local))
    if service:
        address, headers, reach = str(under(service, url)), credential(service), service.reach
    elif url:
        address, headers, reach = str(parse_url(url)), {}, await services.reach()
    else:
        raise Failure(_("It needs a URL, a service or a local server."))
    return Server(step, (address, *headers.items(), reach), lambda session: session.open_http(address, headers, reach))


NODE = NodeType(
    key="tool_mcp",
    title=_("MCP server"),
    icon="plug",
    role=Role.CONFIG,
    help=_("Gives an agent the tools of an MCP server. For one that needs a credential, wire in an HTTP service."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(
        Line(
            "url",
            _("URL"),
            placeholder="https://example.com/mcp",
            help=_("A server that speaks streamable HTTP or SSE."),
        ),
        Reference("server", _("Or a local server"), to="stdio", help=_("One that the server's administrator defined.")),
        ToolNames("tools", _("Tools"), help=_("Empty: all.")),
        Number(
            "timeout",
            _("Timeout, seconds"),
            120,
            minimum=1,
            maximum=limits.RUN_SECONDS,
            help=_("How long one call may take."),
        ),
    ),
    glance="url",
    run=resolve,
    advise=lambda node: () if node.settings["server"] else advise_on_url(node),
)
