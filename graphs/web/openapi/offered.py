"""The JSON Schema of an operation's arguments: with no references, and small enough to give to a model."""

from contextlib import suppress

from graphs.engine.values import Value, as_text
from graphs.web.openapi.arguments import BODY, FIELD, JSON, Argument, Body
from graphs.web.openapi.references import Part, References, list_at, object_at, shortened, text_at, texts_at
from graphs.web.openapi.schemas import is_file, is_nullable, types_of

SCHEMA_CHARS = 12_000
MOST_OPTIONS = 60
# Each is tried until one fits: levels of objects, then the length of descriptions at the top and below it.
_DETAIL = ((6, 300, 200), (4, 200, 80), (4, 120, 0), (2, 120, 0), (1, 120, 0), (0, 120, 0), (0, 0, 0))
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems")
_ANY_ITEM = {"anyOf": [{"type": kind} for kind in ("string", "number", "boolean", "object")]}
_FILE = "The name of a file that is attached to the conversation, or was made in it."


class _TooLarge(Exception):
    pass


def offered_schema(arguments: dict[str, Argument], body: Body | None, references: References) -> Part:
    properties: Part = {}
    for detail in _DETAIL:
        writer, properties = _Writer(references, *detail), {}
        with suppress(_TooLarge):
            for name, argument in sorted(arguments.items(), key=lambda pair: not pair[1].is_required):
                properties[name] = writer.argument(name, argument, body if argument.place in (BODY, FIELD) else None)
            break
    may_be_left_out = FIELD if body and not body.is_required else None  # they are needed only if a body is sent
    needed = {name: each for name, each in arguments.items() if each.is_required and each.place != may_be_left_out}
    required = [name for name, each in needed.items() if not each.has_default]
    return {"type": "object", "properties": {name: {} for name in required} | properties, "required": required}


class _Writer:
    def __init__(self, references: References, depth: int, top_chars: int, inner_chars: int) -> None:
        self._references = references
        self._depth, self._top_chars, self._inner_chars = depth, top_chars, inner_chars
        self._chars_left = SCHEMA_CHARS
        self._takes_files = self._takes_null = False

    def argument(self, name: str, argument: Argument, body: Body | None) -> Part:
        """With `body`, if the argument goes into it."""
        self._takes_files, self._takes_null = argument.takes_files, bool(body and body.kind == JSON)
        about = text_at(argument.declared, "description") or text_at(argument.schema, "description")
        self._spend(len(name))
        return self._write(argument.schema, self._depth, (), about)

    def _write(self, schema: Part, depth: int, within: tuple[int, ...], about: str | None = None) -> Part:
        """`within` has the enclosing schemas, at which a cycle ends. Only an argument itself has `about`."""
        chars = self._inner_chars if about is None else self._top_chars
        notes = [shortened(text_at(schema, "description") if about is None else about, chars)] if chars else []
        if self._takes_files and is_file(schema):
            return self._spent({"type": "string", "description": " ".join([_FILE, *notes]).strip()})
        written = self._own_keywords(schema, notes)
        # Each use of a reference has a merged schema of its own, but they share their members.
        members = next((schema[key] for key in ("properties", "items", "oneOf", "anyOf") if schema.get(key)), schema)
        is_cycle = id(members) in within or len(within) > 3 * self._depth + 2
        if id(members) in within:
            notes.append("It has the form of the one that it is in.")
        if description := " ".join(filter(None, notes)):
            written["description"] = description
        self._spent(written)
        within = (*within, id(members))
        if "array" in types_of(schema):
            items = {} if is_cycle else self._write(self._references.schema(schema.get("items")), depth, within)
            written["items"] = items if items.keys() - {"description"} else self._spent(_ANY_ITEM | items)
        if is_cycle:
            return written
        if depth:
            written |= self._members(schema, depth - 1, within)
        has_room = len(within) <= 3 * self._depth + 1 and (depth or "type" not in written)
        alternatives = self._references.alternatives(schema) if has_room else []
        forms = [self._write(each, depth, within) for each in alternatives if each.get("type") != "null"]
        forms = [each for place, each in enumerate(forms) if each not in forms[:place]]
        if len(forms) == 1 and not ("properties" in written and "properties" in forms[0]):
            written = forms[0] | written
        elif forms and all(forms):
            written["anyOf"] = forms
        return self._or_null(written) if self._takes_null and is_nullable(schema, self._references) else written

    def _own_keywords(self, schema: Part, notes: list[str]) -> Part:
        """Providers refuse some patterns and long lists of options, so those go into `notes`."""
        types = types_of(schema)
        written: Part = {"type": types[0] if len(types) == 1 else types} if types else {}
        written |= {key: schema[key] for key in _BOUNDS if type(schema.get(key)) in (int, float)}
        written |= {key: schema[key] for key in _COUNTS if type(schema.get(key)) is int and 0 < schema[key] < 1000}
        for bound, strict in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
            if schema.get(strict) is True and bound in written:
                written[strict] = written.pop(bound)
        options: list[Value] = [schema["const"]] if "const" in schema else list_at(schema, "enum")[: MOST_OPTIONS + 1]
        options = [as_text(each) if types == ["string"] else each for each in options if each is not None]
        if len(options) > MOST_OPTIONS:
            notes.append(f"Such as: {shortened(', '.join(map(as_text, options[:8])), 200)}.")
        elif options and "array" not in types:
            written["enum"] = options
        if name := text_at(schema, "format"):
            written["format"] = name[:40]
        if 0 < len(pattern := text_at(schema, "pattern")) <= 200 and self._top_chars:
            notes.append(f"Pattern: {pattern}")
        if isinstance(default := schema.get("default"), str | int | float) and len(as_text(default)) <= 100:
            written["default"] = default
        if reference := text_at(schema, "$ref"):
            notes.append(f"Its schema is not known: {reference[:100]} is not in the document.")
        return written

    def _members(self, schema: Part, depth: int, within: tuple[int, ...]) -> Part:
        properties: Part = {}
        for name, each in object_at(schema, "properties").items():
            self._spend(len(name))
            if (merged := self._references.schema(each)).get("readOnly") is not True:
                properties[name] = self._write(merged, depth, within)
        declared = object_at(schema, "properties")
        required = [name for name in texts_at(schema, "required") if name in properties or name not in declared]
        written = self._spent({"required": list(dict.fromkeys(required))}) if required else {}
        if others := self._references.schema(schema.get("additionalProperties")):
            written["additionalProperties"] = self._write(others, depth, within)
        return written | ({"properties": properties} if properties else {})

    def _or_null(self, written: Part) -> Part:
        self._spend(20)
        if "type" in written and "null" not in (types := texts_at(written, "type") or [written["type"]]):
            written["type"] = [*types, "null"]
        if "enum" in written and None not in written["enum"]:
            written["enum"] = [*written["enum"], None]
        if "anyOf" in written:
            written["anyOf"] = [*written["anyOf"], {"type": "null"}]
        return written

    def _spent(self, written: Part) -> Part:
        self._spend(len(as_text(written)) + 12)  # with the key that it is under, and punctuation
        return written

    def _spend(self, chars: int) -> None:
        self._chars_left -= chars + 2
        if self._chars_left < 0:
            raise _TooLarge
