"""A tool's parameters, in a form that every provider takes. One that is refused would fail even a greeting."""

import re
import zlib
from typing import Any

from graphs.providers.schemas import Schema

_SAFE_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")
_ALTERNATIVES = ("anyOf", "oneOf")
_REFUSED_AT_THE_TOP = (*_ALTERNATIVES, "allOf", "enum", "not", "$ref")
MOST_PARTS = 200  # of a schema's top level, where references can go round in a circle


def as_offered(schema: Schema) -> Schema:
    """One object with Latin names. It may allow more than the schema does, so the tool still checks its arguments."""
    flat = _Flattener(schema).flat(schema)
    properties = {
        offered_name(name): part if offered_name(name) == name else _described(part, name)
        for name, part in flat["properties"].items()
    }
    required = (
        {"required": list(map(offered_name, flat["required"]))} if "required" in schema or flat["required"] else {}
    )
    rest = {key: value for key, value in schema.items() if key not in (*_REFUSED_AT_THE_TOP, "required")}
    return rest | {"type": "object", "properties": properties} | required


def offered_name(name: str) -> str:
    """It follows from the name alone, so it is the same whatever other parameters there are."""
    if _SAFE_NAME.fullmatch(name):
        return name
    stem = re.sub(r"[^a-zA-Z0-9]+", "_", name)[:40].strip("_") or "parameter"
    return f"{stem}_{zlib.crc32(name.encode(errors='replace')):08x}"


def with_own_names(arguments: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The arguments under the schema's names. One that already has its own name keeps it."""
    own = {offered_name(name): name for name in _Flattener(schema).flat(schema)["properties"]}
    return {own.get(name, name): value for name, value in arguments.items()}


def _described(part: Schema, name: str) -> Schema:
    description = str(part.get("description") or "")
    return part | {"description": description if description.startswith(name) else f"{name}. {description}".strip()}


class _Flattener:
    """Gathers the properties of all the branches at a schema's top level."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._parts_left = MOST_PARTS

    def flat(self, part: Any) -> Schema:
        """A name is required if every alternative requires it."""
        self._parts_left -= 1
        if not isinstance(part, dict) or self._parts_left < 0:
            return {"properties": {}, "required": []}
        declared = part["properties"] if isinstance(part.get("properties"), dict) else {}
        # `true` stands for any value, and `false` for none. Ollama reads neither.
        properties = {
            name: each if isinstance(each, dict) else {} for name, each in declared.items() if each is not False
        }
        required = [name for name in _list_at(part, "required") if isinstance(name, str)]
        referred = [self._referred_to(part["$ref"])] if "$ref" in part else []
        for branch in map(self.flat, (*referred, *_list_at(part, "allOf"))):
            for name, each in branch["properties"].items():
                properties[name] = each | properties.get(name, {})
            required += branch["required"]
        for keyword in _ALTERNATIVES:
            if branches := list(map(self.flat, _list_at(part, keyword))):
                properties |= _of_alternatives(branches, properties)
                required += [
                    name for name in branches[0]["required"] if all(name in each["required"] for each in branches)
                ]
        return {"properties": properties, "required": list(dict.fromkeys(required))}

    def _referred_to(self, reference: Any) -> Any:
        found: Any = self._root
        for key in str(reference).removeprefix("#/").split("/"):
            found = found.get(key) if isinstance(found, dict) else None
        return found


def _of_alternatives(branches: list[Schema], shared: Schema) -> Schema:
    forms: dict[str, list[Schema]] = {}
    for branch in branches:
        for name, part in branch["properties"].items():
            if part not in forms.setdefault(name, []):
                forms[name].append(part)
    return {
        name: (parts[0] if len(parts) == 1 else {"anyOf": parts}) | shared.get(name, {})
        for name, parts in forms.items()
    }


def _list_at(part: Schema, keyword: str) -> list[Any]:
    return part[keyword] if isinstance(part.get(keyword), list) else []
