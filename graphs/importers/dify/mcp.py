"""MCP in Dify: its own tools of the type `mcp`, the plugin MCP SSE, and the strategies that take servers."""

from graphs.engine.phrases import _
from graphs.engine.values import Value, as_text
from graphs.importers import servers
from graphs.importers.data import Data
from graphs.importers.dify import json_text
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import pieces_of
from graphs.importers.dify.tool_outputs import give_outputs
from graphs.importers.dify.tool_parameters import (
    arguments_of,
    as_an_object,
    fixed_by_the_author,
    provider_name,
    provider_type,
)
from graphs.importers.drawing import NoCounterpart
from graphs.importers.server_secrets import without_server_secrets
from graphs.importers.servers import UNPACKING, Server

PLUGINS_CALL = "mcp_sse_call_tool"
_PLUGINS_TOOLS = (PLUGINS_CALL, "mcp_sse_list_tools")
_PLUGINS_SERVER = Server("mcp_sse")  # its address is among the plugin's credentials, which no export holds
_NOT_TOOLS = ("mcp_resources_as_tools", "mcp_prompts_as_tools", "resources_as_tools", "prompts_as_tools")

# Objects go to `json`, and anything else to `text`.
_AS_DIFY_GIVES_IT = f"""{UNPACKING}
rows = value if isinstance(value, list) else [value]
if all(isinstance(row, dict) for row in rows):
    text, rows = "", [row for row in rows if row]
elif fields and all(isinstance(row, str) for row in rows):
    text, rows = "".join(rows), []
else:
    text, rows = json.dumps(value) if isinstance(value, bool) else "" if value is None else str(value), []
{{**fields, "text": text, "json": rows or %s, "files": files}}"""
_NO_ROWS = '[{"data": []}]'
_AS_THE_PLUGIN_GIVES_IT = f"""{UNPACKING}
text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
{{"text": text, "json": [value] if isinstance(value, dict) else {_NO_ROWS}, "files": files}}"""


def is_of_mcp(tool: Data) -> bool:
    return provider_type(tool) == "mcp" or tool["tool_name"].text in _PLUGINS_TOOLS


def call(flow: Flow, block: Block) -> None:
    _call(
        flow,
        block,
        Server(provider_name(block.data)),
        block.data["tool_name"].text,
        as_an_object(block, arguments_of(flow, block)),
    )
    # A tool's own {"result": …} looks like a wrapped value. A flow that reads no `text` must mean the former.
    reads_text = "text" in flow.names_read_from(block.id)
    give_outputs(flow, block, _AS_DIFY_GIVES_IT % (_NO_ROWS if reads_text else '[fields or {"data": []}]'), True)
    if reads_text:
        sentence = _("If the tool gives a structured result, a text beside it is not kept. Try what reads its “text”.")
        flow.drawing.changed(block.key, sentence)


def call_by_plugin(flow: Flow, block: Block) -> None:
    given = block.data["tool_parameters"]
    name = _known_text(flow, given["tool_name"]["value"].value).strip()
    if not name or "{{#" in name:
        raise NoCounterpart(_("A step calls one tool that is chosen beforehand. Give an agent the MCP server instead."))
    config = given["servers_config"]["value"].value or block.data["tool_configurations"]["servers_config"].value
    first, *others = _servers_in(flow, config) or [_PLUGINS_SERVER]
    written = given["arguments"]["value"]
    text = f"{{{{#{'.'.join(written.texts)}#}}}}" if isinstance(written.value, list) else as_text(written.value)
    if (arguments := json_text.as_expression(flow, block, text.strip() or "{}")) is None:
        raise NoCounterpart(_("Its settings cannot be read: %(cause)s.", cause="“arguments” is not JSON"))
    _call(flow, block, first, name, arguments)
    give_outputs(flow, block, _AS_THE_PLUGIN_GIVES_IT)
    sentence = _("It gives the tool's own text or JSON, with no words of the plugin's. An error fails the step.")
    flow.drawing.changed(block.key, sentence)
    if others:
        names = ", ".join(each.name for each in (first, *others))
        flow.drawing.missing(
            block.key, _("It had several servers. Choose the one with this tool: %(names)s.", names=names)
        )


def agents_tools(flow: Flow, block: Block, tools: list[Data]) -> list[str]:
    """A node for each server. `tools` are those of the agent's that are of MCP."""
    given, drawing = block.data["agent_parameters"], flow.drawing
    chosen: dict[Server, list[str]] = {}
    whole = [
        each
        for name in given.mapping
        if name.startswith("mcp_server")
        for each in _servers_in(flow, given[name]["value"].value)
    ]
    lost = [name for name in _NOT_TOOLS if given[name]["value"]]
    if by_plugin := [fixed_by_the_author(tool) for tool in tools if provider_type(tool) != "mcp"]:
        whole += [each for fixed in by_plugin for each in _servers_in(flow, fixed.get("servers_config"))] or [
            _PLUGINS_SERVER
        ]
        lost += [name for fixed in by_plugin for name, value in fixed.items() if value and name != "servers_config"]
        sentence = _(
            "It is given the server's tools themselves. Check that its prompt does not name %(name)s.",
            name=PLUGINS_CALL,
        )
        drawing.changed(block.key, sentence)
    for tool in (tool for tool in tools if provider_type(tool) == "mcp"):
        chosen.setdefault(Server(provider_name(tool)), []).append(tool["tool_name"].text)
        lost += [f"{tool['tool_name'].text}.{name}" for name in fixed_by_the_author(tool)]
    drawing.note_lost(block.key, lost)
    keys = []
    for server in dict.fromkeys([*chosen, *whole]):
        settings = servers.settings_for(server)
        keys.append(drawing.asking_tool("tool_mcp", server.name, **settings, tools=chosen.get(server, [])))
        servers.remark_on(drawing, keys[-1], server)
    return keys


def _call(flow: Flow, block: Block, server: Server, tool: str, arguments: str) -> None:
    flow.step(block, "mcp_call", **servers.settings_for(server), tool=tool, arguments=arguments)
    servers.remark_on(flow.drawing, block.key, server)


def _servers_in(flow: Flow, given: Value) -> list[Server]:
    if isinstance(given, dict) and "value" in given:
        given = given["value"]
    return servers.servers_in(without_server_secrets(_known_text(flow, given)))


def _known_text(flow: Flow, given: Value) -> str:
    """With environment variables filled in. What only a run knows stays a selector."""
    pieces = [Data(given).texts] if isinstance(given, list) and given else pieces_of(as_text(given or ""))
    names = ((piece, "") if isinstance(piece, str) else ("", ".".join(piece)) for piece in pieces)
    return "".join(text or flow.environment.get(name, f"{{{{#{name}#}}}}") for text, name in names)
