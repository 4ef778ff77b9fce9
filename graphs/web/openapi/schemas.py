"""What a schema says of a value, in whichever version's words it says so."""

from contextlib import suppress

from graphs.engine.values import Value, parse_json
from graphs.web.openapi.references import Part, References, list_at, object_at, text_at, texts_at

_TYPES = ("string", "number", "integer", "boolean", "object", "array")


def types_of(schema: Part) -> list[str]:
    """Without null. Empty if it does not say."""
    named = texts_at(schema, "type") or [text_at(schema, "type")]
    if types := [kind for kind in _TYPES if kind in named]:
        return types
    return ["object"] if "properties" in schema else ["array"] if "items" in schema else []


def is_nullable(schema: Part, references: References) -> bool:
    return any(
        each.get("nullable") is True
        or each.get("x-nullable") is True
        or "null" in (*texts_at(each, "type"), each.get("type"))
        or None in list_at(each, "enum")
        for each in (schema, *references.alternatives(schema))
    )


def is_file(schema: Part) -> bool:
    is_raw = "contentMediaType" in schema and "contentEncoding" not in schema and "contentSchema" not in schema
    return is_raw or schema.get("type") == "file" or schema.get("format") in ("binary", "file")


def takes_files(schema: Part, references: References) -> bool:
    """One file, or a list of them."""
    return any(
        is_file(each) or is_file(references.schema(each.get("items")))
        for each in (schema, *references.alternatives(schema))
    )


def may_hold_objects(schema: Part, references: References) -> bool:
    """Unless its type, or that of its items, says otherwise."""
    forms = references.alternatives(schema) or [schema]
    forms += [references.schema(each.get("items")) for each in forms if "array" in types_of(each)]
    return any("object" in (types_of(each) or ["object"]) for each in forms)


def as_sent(value: Value, schema: Part, references: References, keeps_null: bool = False) -> Value:
    """Without the properties that are read-only, or are null and may not be."""
    if isinstance(value, str) and types_of(schema) in (["object"], ["array"]):
        with suppress(ValueError):  # models often write these as JSON text
            value = parsed if isinstance(parsed := parse_json(value), dict | list) else value
    if not isinstance(value, dict | list):
        return value
    forms = (schema, *references.alternatives(schema))
    if isinstance(value, list):
        items = references.schema(next((each["items"] for each in forms if "items" in each), None))
        return [as_sent(item, items, references) for item in value]
    sent = {}
    for name, item in value.items():
        known = [references.schema(found[name]) for each in forms if name in (found := object_at(each, "properties"))]
        is_unset = item is None and not keeps_null and not any(is_nullable(each, references) for each in known)
        if not (known and (is_unset or all(each.get("readOnly") is True for each in known))):
            sent[name] = as_sent(item, known[0], references, keeps_null) if len(known) == 1 else item
    return sent
