"""Rewrites a JSON Schema for a reader that takes only some of them."""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]

_HOLD_ONE = ("items", "additionalProperties", "not", "if", "then", "else", "contains")
_HOLD_A_LIST = ("anyOf", "oneOf", "allOf", "prefixItems", "items")
_HOLD_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")

_CLOSED_KEYWORDS = {
    *("type", "properties", "required", "items", "enum", "const", "anyOf", "allOf"),
    *("$ref", "$defs", "definitions", "title", "description"),
}


class _CannotBeClosed(Exception):
    pass


def without_nullable(schema: Schema) -> Schema:
    """OpenAPI's `nullable: true`, which JSON Schema does not know, in JSON Schema's own terms."""

    def rewrite(part: Schema) -> Schema:
        if part.get("nullable") is not True:
            return part
        part = {key: value for key, value in part.items() if key != "nullable"}
        if isinstance(part.get("type"), str) and not part.keys() & {"enum", "const"}:
            return part | {"type": list(dict.fromkeys((part["type"], "null")))}
        shared = {key: part.pop(key) for key in ("$defs", "definitions", "description") if key in part}
        return shared | {"anyOf": [part, {"type": "null"}]}

    return _each_part(schema, rewrite)


def closed(schema: Schema) -> Schema | None:
    """As Anthropic wants it: no object takes further keys, and there are no bounds. None if it cannot be said so.

    The prompt holds the whole schema and the reply is checked against it, so nothing is lost.
    """

    def rewrite(part: Schema) -> Schema:
        kinds = part["type"] if isinstance(part.get("type"), list) else [part.get("type")]
        kept = {key: value for key, value in part.items() if key in _CLOSED_KEYWORDS}
        if "oneOf" in part:
            kept["anyOf"] = part["oneOf"]
        is_object = "object" in kinds or "properties" in part
        has_free_keys = not part.get("properties") or part.get("additionalProperties") or "patternProperties" in part
        is_anything = not kept.keys() & {"type", "enum", "const", "anyOf", "allOf", "$ref"}
        if is_anything or (is_object and has_free_keys) or ("anyOf" in kept and "type" in kept):
            raise _CannotBeClosed
        return kept | {"additionalProperties": False} if is_object else kept

    try:
        return _each_part(schema, rewrite)
    except _CannotBeClosed:
        return None


def _each_part(schema: Any, rewrite: Callable[[Schema], Schema]) -> Any:
    """From the innermost out. A property that is named like a keyword, and data such as an `enum`, stay as they are."""
    if not isinstance(schema, dict):
        return schema
    parts = dict(schema)
    for key, value in schema.items():
        if key in _HOLD_BY_NAME and isinstance(value, dict):
            parts[key] = {name: _each_part(each, rewrite) for name, each in value.items()}
        elif key in _HOLD_A_LIST and isinstance(value, list):
            parts[key] = [_each_part(each, rewrite) for each in value]
        elif key in _HOLD_ONE:
            parts[key] = _each_part(value, rewrite)
    return rewrite(parts)
