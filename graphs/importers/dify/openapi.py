"""Dify's custom tools, of the type `api`. They come from an OpenAPI document, which stays behind in the workspace."""

from graphs.engine.phrases import _
from graphs.importers.data import Data
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.tool_outputs import give_outputs
from graphs.importers.dify.tool_parameters import arguments_of, as_an_object, fixed_by_the_author, provider_name
from graphs.importers.drawing import NAME_CHARS, Drawing

TIMEOUT = 60  # Dify's

# The body is `text`, and if it is an object, also the one item of `json`.
_AS_DIFY_GIVES_IT = """\
import json

is_a_file = isinstance(input, dict) and "/attachments/" in str(input.get("url")) and "size" in input
body = "" if is_a_file else input
{
    "text": body if isinstance(body, str) else json.dumps(body, ensure_ascii=False),
    "json": [body] if body and isinstance(body, dict) else [{"data": []}],
    "files": [input] if is_a_file else [],
}"""


def call(flow: Flow, block: Block) -> None:
    name, arguments = _name_of(block.data), as_an_object(block, arguments_of(flow, block))
    operation = block.data["tool_name"].text
    flow.step(block, "openapi_call", connection=name, operation=operation, arguments=arguments, timeout=TIMEOUT)
    give_outputs(flow, block, _AS_DIFY_GIVES_IT)
    _remark_on(flow.drawing, block.key, name)


def agents_tools(flow: Flow, block: Block, tools: list[Data]) -> list[str]:
    """A node for each document."""
    operations: dict[str, list[str]] = {}
    for tool in tools:
        operations.setdefault(_name_of(tool), []).append(tool["tool_name"].text)
    lost = [f"{tool['tool_name'].text}.{name}" for tool in tools for name in fixed_by_the_author(tool)]
    flow.drawing.note_lost(block.key, lost)
    keys = []
    for name, chosen in operations.items():
        keys.append(flow.drawing.asking_tool("tool_openapi", name, connection=name, operations=chosen, timeout=TIMEOUT))
        _remark_on(flow.drawing, keys[-1], name)
    return keys


def _name_of(tool: Data) -> str:
    return " ".join(provider_name(tool).split())[:NAME_CHARS].strip() or "api"


def _remark_on(drawing: Drawing, key: str, name: str) -> None:
    sentence = _(
        "The export lacks the OpenAPI document of “%(name)s”. Copy it from that custom tool in Dify, "
        "and upload it in the node's settings.",
        name=name,
    )
    drawing.missing(key, sentence)
    sentence = _(
        "Make the connection “%(name)s” with the API's address and key, under "
        "Connections → New connection → HTTP service. If it needs no key, clear the node's connection.",
        name=name,
    )
    drawing.changed(key, sentence)
