"""The JSON Schema of the graph file, made from the declarations of the node types."""

from graphs.engine import graphfile, limits
from graphs.engine.declaration import Catalogue, NodeType
from graphs.engine.settings import Choice, Files, Flag, Line, Lines, Names, Number, Rows, Setting
from graphs.engine.values import Value
from graphs.engine.wires import WireType

Schema = dict[str, Value]

_ID = r"[^\s.]{1,100}"  # dialects disagree on what a letter is
_LINE = {"type": ["string", "null"], "maxLength": graphfile.NAME_CHARS}
_END = {"type": "string", "pattern": rf"^{_ID}\.{_ID}$", "description": "node.port"}


def outline() -> Schema:
    """What a file must be to be stored. A faulty setting is stored too, and then reported."""
    node = {
        "id": {"type": "string", "pattern": f"^{_ID}$"},
        "type": {"type": "string", "pattern": f"^{_ID}$"},
        "label": _LINE,
        "position": {"type": ["array", "null"], "items": {"type": "number"}, "minItems": 2, "maxItems": 2},
        "settings": {"type": ["object", "null"]},
    }
    edge = {"from": _END, "to": _END, "edgeType": {"enum": [*map(str, WireType), None]}}
    edge["stream"] = {"type": ["boolean", "null"]}
    file = {
        "$schema": {"description": "For your editor. Provod passes over it."},
        "format": {"const": graphfile.FORMAT},
        "name": _LINE,
        "nodes": {"type": "array", "maxItems": limits.NODES, "items": _object(node, "id", "type")},
        "edges": {"type": ["array", "null"], "maxItems": limits.WIRES, "items": _object(edge, "from", "to")},
    }
    return _object(file, "format", "nodes")


def file_schema(catalogue: Catalogue) -> Schema:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A Provod graph", **outline()}
    node = schema["properties"]["nodes"]["items"]
    node["properties"]["type"] = {"enum": list(catalogue)}
    node["allOf"] = list(map(_of_type, catalogue.values()))
    return schema


def _of_type(kind: NodeType) -> Schema:
    settings = _object({setting.name: _described(setting) for setting in kind.settings}) | {"type": ["object", "null"]}
    return {
        "if": {"properties": {"type": {"const": kind.key}}, "required": ["type"]},
        "then": {"description": str(kind.help), "properties": {"settings": settings}},
    }


def _described(setting: Setting) -> Schema:
    words = {"title": str(setting.label), "description": str(setting.help or setting.label)}
    return words | {"default": setting.default, "anyOf": [_values_of(setting), {"type": "null"}]}


def _values_of(setting: Setting) -> Schema:
    match setting:
        case Line():
            return {"type": "string"}
        case Number():
            kind = "integer" if setting.whole else "number"
            return {"type": kind, "minimum": setting.minimum, "maximum": setting.maximum}
        case Choice():
            return {"enum": list(setting.options)}
        case Flag():
            return {"type": "boolean"}
        case Names():
            return {"type": "array", "items": {"type": "string"}}
        case Lines():
            return {"type": "array", "items": {"type": ["string", "number"]}}
        case Files():
            return {"type": "object", "additionalProperties": {"type": ["string", "null"]}}
        case Rows():  # or in the short form, an object
            row = _object({column.name: _described(column) for column in setting.columns})
            return {"type": ["array", "object"], "items": row}
    return {}


def _object(properties: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}
