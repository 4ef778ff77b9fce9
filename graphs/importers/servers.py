"""What both builders' MCP servers need."""

import re
from typing import NamedTuple

from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.drawing import NAME_CHARS, Drawing
from graphs.importers.secrets import MARK
from graphs.importers.server_secrets import without_server_secrets

# A key was taken out, or the author left a blank for the reader's own, or a variable fills it in.
_LACKS_A_PART = re.compile(rf"{MARK}|[*<{{]|=(&|$)|\byour[-_]|x{{4}}", re.IGNORECASE)
_SENT_ANYWAY = ("accept", "content-type", "user-agent")

# The start of a Code node that follows an MCP call. It leaves `value`, `files`, and `fields` of a structured result.
UNPACKING = """\
import json
import re

value, files = input, []
if isinstance(value, dict) and set(value) == {"result", "files"} and isinstance(value["files"], list):
    if any(isinstance(each, dict) and "/attachments/" in str(each.get("url")) for each in value["files"]):
        value, files = value["result"], value["files"]
fields = value if isinstance(value, dict) else {}
if list(fields) == ["result"] and not isinstance(fields["result"], dict):
    value = fields["result"]  # servers wrap a value that is no object in this way
if isinstance(value, str) and files:
    value = re.sub(r"\\n?<image name=.*/>\\n?", "", value)
if isinstance(value, str) and value.strip()[:1] in ("{", "["):
    try:
        value = json.loads(value)
    except ValueError:
        pass
"""


class Server(NamedTuple):
    name: str = ""
    address: str = ""
    headers: tuple[str, ...] = ()  # only their names
    is_local: bool = False


def server_of(name: str, config: Data) -> Server:
    """From the object by which MCP's clients describe one."""
    address = (config["url"] or config["serverUrl"]).text.strip()
    return Server(name, address, header_names(config["headers"]), bool(config["command"]) and not address)


def servers_in(text: str) -> list[Server]:
    """One address, or JSON with several servers by their names."""
    if not isinstance(config := json_or_text(text), dict):
        return [Server(address=text.strip())] if text.strip() else []
    if isinstance(config.get("url"), str):
        return [server_of("", Data(config))]
    listed = Data(config)["mcpServers"] if "mcpServers" in config else Data(config)
    return [server_of(name, listed[name]) for name in listed.mapping]


def header_names(headers: Data) -> tuple[str, ...]:
    return tuple(headers.mapping if isinstance(headers.value, dict) else (row["key"].text for row in headers))


def settings_for(server: Server) -> dict[str, Value]:
    """A graph holds an address only if that is all it takes. Otherwise it names a connection for the team to make."""
    if server.is_local:
        return {"server": _name_of(server)}
    address = _address_of(server)
    is_open = address and not _LACKS_A_PART.search(address) and not _headers_of(server)
    return {"url": address} if is_open else {"connection": _name_of(server)}


def remark_on(drawing: Drawing, key: str, server: Server) -> None:
    """Says what its node still needs."""
    name, settings, headers = _name_of(server), settings_for(server), _headers_of(server)
    if "server" in settings:
        sentence = _("“%(name)s” is a local MCP server. Ask the administrator to define it, and choose it.", name=name)
        drawing.to_choose(key, sentence)
    if "connection" not in settings:
        return
    if address := _address_of(server).replace(MARK, "…"):
        sentence = _(
            "Keys are not carried over. Make the connection “%(name)s” to %(address)s with your own, under "
            "Connections → New connection → MCP server.",
            name=name,
            address=address[:300],
        )
    else:
        sentence = _(
            "The export holds no address for this server. Make the connection “%(name)s”, under "
            "Connections → New connection → MCP server.",
            name=name,
        )
    drawing.to_choose(key, sentence)
    if len(headers) == 1:
        drawing.to_choose(key, _("The key of “%(name)s” goes in the header %(header)s.", name=name, header=headers[0]))
    elif headers:
        drawing.missing(
            key, _("It sent several headers, and a connection sends one: %(names)s.", names=", ".join(headers))
        )


def _address_of(server: Server) -> str:
    return without_server_secrets(server.address) if re.match(r"https?://[^\s/]\S*$", server.address) else ""


def _headers_of(server: Server) -> list[str]:
    return [name for name in dict.fromkeys(server.headers) if name and name.lower() not in _SENT_ANYWAY]


def _name_of(server: Server) -> str:
    """One with no name is called after its host, and the words of its path that tell it from others there."""
    parts = _address_of(server).partition("?")[0].rpartition("@")[2].split("/")
    words = [part for part in parts if re.fullmatch(r"[\w.-]+(:\d+)?", part) and part not in ("sse", "mcp", MARK)]
    return " ".join(server.name.split() or words)[:NAME_CHARS].strip() or "mcp"
