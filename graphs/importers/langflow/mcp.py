"""Langflow's MCP Tools: a server for an agent, or one call of one tool."""

from graphs.engine.phrases import _
from graphs.importers import servers
from graphs.importers.data import Data
from graphs.importers.drawing import NoCounterpart
from graphs.importers.langflow.flow import Component, Flow, Given, as_rows, link
from graphs.importers.langflow.tools import is_a_tool
from graphs.importers.servers import UNPACKING, Server
from graphs.importers.writing import literal
from graphs.nodes.support.tools import ASKS_BEFORE_CHANGES

# Its other fields are the arguments of the chosen tool.
_OWN_FIELDS = {"mcp_server", "tool", "tool_mode", "tool_placeholder", "tools_metadata", "tool_execution_timeout"}
_OWN_FIELDS |= {"headers", "use_cache", "verify_ssl"}
_OLDER_FIELDS = {"mode", "command", "env", "sse_url", "headers_input"}  # from before servers had names

_AS_ROWS = f"""{UNPACKING}
items = value if fields and isinstance(value, list) else [value]
texts = [item if isinstance(item, str) else json.dumps(item, ensure_ascii=False) for item in items]
[item if isinstance(item, dict) else {{"type": "text", "text": text}} for item, text in zip(items, texts)]"""


def mcp(flow: Flow, component: Component) -> None:
    server = _server_of(component)
    if is_a_tool(component):
        _as_tools(flow, component, server)
    else:
        _as_a_step(flow, component, server)
    if not component.outputs:
        return
    servers.remark_on(flow.drawing, component.key, server)
    if component["verify_ssl"].value is False:
        flow.drawing.changed(component.key, _("It checks the server's certificate."))


def _server_of(component: Component) -> Server:
    given = component["mcp_server"]
    if not given:
        headers = servers.header_names(component["headers_input"])
        if component["mode"].text == "Stdio" or not component["sse_url"]:
            return Server(component.title, is_local=bool(component["command"]))
        return Server("", component["sse_url"].text.strip(), headers)
    named = given if isinstance(given.value, dict) else Data({"name": given.value})
    server = servers.server_of(named["name"].text, named["config"])
    return server._replace(headers=server.headers + servers.header_names(component["headers"]))


def _as_tools(flow: Flow, component: Component, server: Server) -> None:
    listed = list(component["tools_metadata"])
    chosen = [each["name"].text.replace(".", "_") for each in listed if each["status"].value is not False]
    if listed and not chosen:  # here, an empty list would stand for all of them
        component.outputs = {}
        return
    settings = (
        servers.settings_for(server) | ASKS_BEFORE_CHANGES | {"tools": chosen if len(chosen) < len(listed) else []}
    )
    flow.drawing.put(component.key, "tool_mcp", component.title, component.place, **settings)
    flow.drawing.note_asking(component.key)
    component.gives(link(component.key, "extension"))


def _as_a_step(flow: Flow, component: Component, server: Server) -> None:
    if not component["tool"]:
        raise NoCounterpart(_("A step calls one tool that is chosen beforehand. Give an agent the MCP server instead."))
    own = _OWN_FIELDS if component["mcp_server"] else _OWN_FIELDS | _OLDER_FIELDS
    arguments: dict[str, str] = {}
    reads: list[Given] = []
    for name in (name for name in component.node["template"].mapping if name not in own):
        if name in component.sources:
            given = flow.given(component, name)
            reads.append(given if given.value else flow.on_a_wire(component, given))
            arguments[name] = reads[-1].value
        elif component[name].value not in (None, "", {}):
            arguments[name] = literal(component[name].value)
    entries = "".join(f"\n  {literal(name)}: {value}," for name, value in arguments.items())
    settings = {"tool": component["tool"].text, "arguments": f"{{{entries}\n}}{' | without_blanks' * bool(reads)}"}
    result = flow.step(component, "mcp_call", reads, **servers.settings_for(server), **settings)
    flow.drawing.note_lost(component.key, [name for name in arguments if "." in name or "[" in name])
    component.gives(as_rows(flow.extra(component, "code", _("Rows"), [result], code=_AS_ROWS)))
