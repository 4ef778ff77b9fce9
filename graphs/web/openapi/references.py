"""Follows a document's `$ref`s. A document is a stranger's, so any part of it may be of the wrong type."""

from collections.abc import Sized
from functools import cache
from urllib.parse import unquote

from graphs.engine.values import Value

Part = dict[str, Value]

LONGEST_CHAIN = 30  # of references and `allOf`s that lead straight to one another
REFERENCE_CHARS = 1_000
MOST_ALTERNATIVES = 200
COPIED_MEMBERS = 3_000_000  # in all, after which references are left as they are: a few lines can ask for billions


def object_at(part: Part, key: str) -> Part:
    return value if isinstance(value := part.get(key), dict) else {}


def list_at(part: Part, key: str) -> list[Value]:
    return value if isinstance(value := part.get(key), list) else []


def objects_at(part: Part, key: str) -> list[Part]:
    return [each for each in list_at(part, key) if isinstance(each, dict)]


def texts_at(part: Part, key: str) -> list[str]:
    return [each for each in list_at(part, key) if isinstance(each, str)]


def text_at(part: Part, key: str) -> str:
    return value if isinstance(value := part.get(key), str) else ""


def shortened(text: str, chars: int) -> str:
    text = " ".join(text[: 4 * chars].split())
    return text if len(text) <= chars else f"{text[: chars - 1].rstrip()}…"


class References:
    """In what it returns, a `$ref` is left only where it leads to another file, or nowhere."""

    def __init__(self, root: Part) -> None:
        self._root = root
        self.target = cache(self._target)
        self._copies_left = COPIED_MEMBERS
        self._schemas: dict[int, tuple[Part, Part]] = {}  # by the identity of the first, which is kept so that it lasts

    def _target(self, reference: str) -> Part | None:
        if not reference.startswith("#/") or len(reference) > REFERENCE_CHARS:
            return None
        found: Value = self._root
        for escaped in reference[2:].split("/"):
            key = unquote(escaped).replace("~1", "/").replace("~0", "~")
            if isinstance(found, list):
                found = found[int(key)] if key.isdecimal() and len(key) < 9 and int(key) < len(found) else None
            else:
                found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else None

    def followed(self, part: Part) -> Part:
        """For a parameter, a body or a path. What stands beside a reference overrides its target."""
        for _link in range(LONGEST_CHAIN):
            if (target := self.target(text_at(part, "$ref"))) is None or not self._may_copy(target):
                break
            part = target | {key: value for key, value in part.items() if key != "$ref"}
        return part

    def schema(self, part: Value, chain: tuple[int, ...] = ()) -> Part:
        """With its `$ref` and `allOf` merged in. The schemas within it are left as they are."""
        if not (isinstance(part, dict) and part) or id(part) in chain or len(chain) > LONGEST_CHAIN:
            return {}
        if "$ref" not in part and "allOf" not in part:
            return part
        if id(part) not in self._schemas:
            own = {key: value for key, value in part.items() if key != "allOf"}
            bases = objects_at(part, "allOf")
            if (target := self.target(text_at(part, "$ref"))) is not None:
                bases.insert(0, target)
                del own["$ref"]
            merged = self._merged([*(self.schema(each, (*chain, id(part))) for each in bases), own])
            self._schemas[id(part)] = part, merged
        return self._schemas[id(part)][1]

    def alternatives(self, schema: Part) -> list[Part]:
        return list(map(self.schema, (list_at(schema, "oneOf") or list_at(schema, "anyOf"))[:MOST_ALTERNATIVES]))

    def _merged(self, schemas: list[Part]) -> Part:
        merged = {key: value for schema in schemas if self._may_copy(schema) for key, value in schema.items()}
        tables = [table for schema in schemas if (table := object_at(schema, "properties"))]
        if len(tables) > 1:
            properties = merged["properties"] = {}
            for name, each in (pair for table in tables if self._may_copy(table) for pair in table.items()):
                is_new = properties.get(name, each) is each
                properties[name] = each if is_new else {"allOf": [properties[name], each]}
        elif tables:
            merged["properties"] = tables[0]
        lists = [names for schema in schemas if (names := list_at(schema, "required")) and self._may_copy(names)]
        required = dict.fromkeys(name for names in lists for name in names if isinstance(name, str))
        return merged | ({"required": list(required)} if required else {})

    def _may_copy(self, members: Sized) -> bool:
        self._copies_left -= len(members)
        return self._copies_left >= 0
