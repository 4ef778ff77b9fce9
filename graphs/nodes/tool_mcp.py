from graphs.agents.mcp_server import Server
from graphs.agents.mcp_target import SERVER_NAMED_BY, SERVER_SETTINGS, TIMEOUT, advise_on_server, offers_of
from graphs.agents.mcp_tools import McpTools
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.step import Step
from graphs.nodes.support.offers import PickMany
from graphs.nodes.support.services import SERVICE_PORT
from graphs.nodes.support.tools import ASKS_BEFORE_CHANGES, EXTENSION_OUT, READS_FREELY, Tool


async def resolve(step: Step) -> list[Tool]:
    return await McpTools(step, await Server.of(step)).offered()


NODE = NodeType(
    key="tool_mcp",
    title=_("MCP server"),
    icon="plug",
    role=Role.CONFIG,
    help=_("Gives an agent the tools of an MCP server."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(
        *SERVER_SETTINGS,
        PickMany("tools", _("Tools"), help=_("Empty: all."), listing=offers_of, depends_on=SERVER_NAMED_BY),
        TIMEOUT,
        READS_FREELY,
    ),
    settings_when_added=ASKS_BEFORE_CHANGES,
    glance="url",
    run=resolve,
    advise=advise_on_server,
)
