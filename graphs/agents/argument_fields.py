"""A tool's JSON Schema as the fields of a form, and the values that such a form gives."""

from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text

HELP_CHARS = 300
MOST_OPTIONS = 100

_TYPES = {"integer": (int,), "number": (int, float), "boolean": (bool,), "array": (list,), "object": (dict,)}


def fields_of(schema: dict[str, Value]) -> list[dict[str, Value]]:
    """The required ones first. A schema is a stranger's, so any part of it may be malformed."""
    properties, required = schema.get("properties"), schema.get("required")
    fields = [
        _field(name, _resolved(each, schema), isinstance(required, list) and name in required)
        for name, each in (properties.items() if isinstance(properties, dict) else ())
    ]
    return sorted(fields, key=lambda field: not field["required"])


def fitted(arguments: dict[str, Value], schema: dict[str, Value]) -> dict[str, Value]:
    """A message is always text, so "4" becomes 4 where a number is wanted, and the reverse. Raises Failure."""
    fields = fields_of(schema)
    if missing := [field["name"] for field in fields if field["required"] and field["name"] not in arguments]:
        raise Failure(_("These arguments are missing: %(names)s.", names=", ".join(missing)))
    kinds = {field["name"]: field["type"] for field in fields}
    return {name: _as_kind(value, kinds.get(name, "")) for name, value in arguments.items()}


def _as_kind(value: Value, kind: str) -> Value:
    if kind == "string" and type(value) in (int, float):
        return as_text(value)
    is_spelled = isinstance(value, str) and type(json_or_text(value)) in _TYPES.get(kind, ())
    return json_or_text(value) if is_spelled else value


def _field(name: str, schema: dict[str, Value], is_required: bool) -> dict[str, Value]:
    kinds = schema.get("type")
    kind = _only([each for each in kinds if each != "null"]) if isinstance(kinds, list) else kinds
    options = [True, False] if kind == "boolean" else schema.get("enum")
    return {
        "name": name,
        "type": kind if isinstance(kind, str) else "",
        "required": is_required,
        "help": as_text(schema.get("description"))[:HELP_CHARS],
        "default": as_text(schema.get("default"))[:HELP_CHARS],
        "options": [as_text(each) for each in options[:MOST_OPTIONS]] if isinstance(options, list) else [],
    }


def _only(kinds: list[Value]) -> Value:
    return kinds[0] if len(kinds) == 1 else ""


def _resolved(schema: Value, root: dict[str, Value]) -> dict[str, Value]:
    """Sees through the two wrappers that generated schemas have: “this or null”, and a reference."""
    if not isinstance(schema, dict):
        return {}
    either = schema.get("anyOf") or schema.get("oneOf")
    kinds = [each for each in either if each != {"type": "null"}] if isinstance(either, list) else []
    if len(kinds) == 1 and isinstance(kinds[0], dict):
        schema = kinds[0] | schema
    definitions = root.get("$defs")
    name = as_text(schema.get("$ref")).removeprefix("#/$defs/")
    named = definitions.get(name) if isinstance(definitions, dict) else None
    return named | schema if isinstance(named, dict) else schema
