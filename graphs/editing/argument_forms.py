"""The fields of the form that the inspector makes from a tool's JSON Schema."""

from graphs.engine.values import Value, as_text

HELP_CHARS = 300
MOST_OPTIONS = 100


def fields_of(schema: dict[str, Value]) -> list[dict[str, Value]]:
    """The required ones first. A schema is a stranger's, so any part of it may be malformed."""
    properties, required = schema.get("properties"), schema.get("required")
    fields = [
        _field(name, _resolved(each, schema), isinstance(required, list) and name in required)
        for name, each in (properties.items() if isinstance(properties, dict) else ())
    ]
    return sorted(fields, key=lambda field: not field["required"])


def _field(name: str, schema: dict[str, Value], is_required: bool) -> dict[str, Value]:
    kinds = schema.get("type")
    kind = next((each for each in kinds if each != "null"), "") if isinstance(kinds, list) else kinds
    options = [True, False] if kind == "boolean" else schema.get("enum")
    return {
        "name": name,
        "type": kind if isinstance(kind, str) else "",
        "required": is_required,
        "help": as_text(schema.get("description"))[:HELP_CHARS],
        "default": as_text(schema.get("default"))[:HELP_CHARS],
        "options": [as_text(each) for each in options[:MOST_OPTIONS]] if isinstance(options, list) else [],
    }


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
