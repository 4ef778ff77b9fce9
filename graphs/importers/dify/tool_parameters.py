"""What a tool of an MCP server or of an OpenAPI document is given, and whose tool it is."""

from graphs.engine.settings import json_or_text
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.dify import json_text
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import as_a_text, parsed, pieces_of
from graphs.importers.server_secrets import is_uuid
from graphs.importers.writing import literal

_TEXTS = ("string", "select", "secret-input")


def provider_type(tool: Data) -> str:
    """Of a node, or of an agent's tool."""
    kind = (tool["provider_type"] or tool["type"]).text
    return "builtin" if kind in ("", "tool") else kind


def provider_name(tool: Data) -> str:
    """Nodes and agents keep it under different keys, beside an id that says nothing."""
    names = (tool[key].text for key in ("provider_id", "provider_name", "provider_show_name"))
    return next((name for name in names if name and not is_uuid(name)), "")


def arguments_of(flow: Flow, block: Block) -> dict[str, str]:
    """An expression for each that is filled in, which gives the type that the tool's schema asks for."""
    kinds = {each["name"].text: each["type"].text for each in block.data["paramSchemas"]}
    given = {name: _typed(each) for name, each in block.data["tool_configurations"].mapping.items()}
    given |= {name: _typed(each) for name, each in block.data["tool_parameters"].mapping.items()}
    return {
        name: _expression(flow, block, each, kinds.get(name, ""))
        for name, each in given.items()
        if not _is_blank(each["value"].value) and (each["value"] or each["type"].text != "variable")
    }


def as_an_object(block: Block, arguments: dict[str, str]) -> str:
    """An optional argument that turns out empty is not sent, so that the service's default holds."""
    required = {each["name"].text for each in block.data["paramSchemas"] if each["required"]}
    optional = {name: each for name, each in block.data["tool_parameters"].mapping.items() if name not in required}
    may_be_blank = any(_reads_a_name(_typed(each)) for each in optional.values())
    entries = "".join(f"\n  {literal(name)}: {value}," for name, value in arguments.items())
    return f"{{{entries}\n}}{' | without_blanks' * may_be_blank}" if arguments else ""


def fixed_by_the_author(tool: Data) -> dict[str, Value]:
    """The parameters of an agent's tool that the model did not choose."""
    fixed = dict(tool["tool_parameters"].mapping)
    for name, each in (tool["settings"].mapping | tool["parameters"].mapping).items():
        fixed[name] = None if isinstance(each, dict) and each.get("auto") else each
    values = {name: _innermost(each) for name, each in fixed.items()}
    return {name: value for name, value in values.items() if not _is_blank(value) and value != []}


def _innermost(given: Value) -> Value:
    return _innermost(given["value"]) if isinstance(given, dict) and "value" in given else given


def _typed(given: Value) -> Data:
    """Older files keep a setting bare."""
    return Data(given if isinstance(given, dict) and "value" in given else {"type": "constant", "value": given})


def _is_blank(value: Value) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _reads_a_name(given: Data) -> bool:
    value = given["value"].value
    if isinstance(value, str):
        return any(isinstance(piece, list) for piece in pieces_of(value))
    return given["type"].text == "variable" and bool(value)


def _expression(flow: Flow, block: Block, given: Data, kind: str) -> str:
    value, wants_json = given["value"].value, kind not in ("", "file", "files", *_TEXTS)
    if not _reads_a_name(given):
        if kind == "boolean" and value in (0, 1):
            return literal(bool(value))
        if isinstance(value, str):
            return literal(json_or_text(value) if wants_json else value)
        return literal(str(value) if kind == "string" else value)
    pieces = pieces_of(value) if isinstance(value, str) else [given["value"].texts]
    if len(pieces) == 1 and isinstance(pieces[0], list):
        ref = flow.ref(block, pieces[0])
        if kind in _TEXTS or (isinstance(value, str) and not kind):
            return as_a_text(ref)
        return parsed(ref.value) if wants_json and ref.kind == "string" else ref.value
    text = flow.text_expression(block, value)
    if wants_json and value.lstrip().startswith(("{", "[")) and (built := json_text.as_expression(flow, block, value)):
        return built
    return parsed(text) if wants_json else text
