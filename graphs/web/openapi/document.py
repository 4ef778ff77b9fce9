"""A whole document: its title, its servers, and its operations by their ids."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value, as_text
from graphs.web.openapi import swagger
from graphs.web.openapi.operations import Operation
from graphs.web.openapi.parsing import parse
from graphs.web.openapi.references import Part, References, list_at, object_at, objects_at, shortened, text_at

MOST_OPERATIONS = 5_000
MOST_PARAMETERS = 200_000  # of all operations together
SETTING_VALUES = 300_000  # in YAML that is a setting as it stands
METHODS = ("get", "head", "options", "post", "put", "patch", "delete")
SOURCE = "x-provod-source"  # the address from which it was fetched


class Document:
    def __init__(self, root: Part) -> None:
        """Raises Failure."""
        self.root = root
        self.references = References(root)
        self.is_swagger = not root.get("openapi")
        info = object_at(root, "info")
        self.title, self.version = shortened(as_text(info.get("title")), 100), as_text(info.get("version"))[:40]
        self.source = text_at(root, SOURCE)
        self.servers = swagger.servers_of(root) if self.is_swagger else objects_at(root, "servers")
        self.schemes = object_at(root, "securityDefinitions") or object_at(
            object_at(root, "components"), "securitySchemes"
        )
        paths = object_at(root, "paths")
        self.paths = {path: self.references.followed(object_at(paths, path)) for path in paths if path[:2] != "x-"}
        self.paths_elsewhere = sum("$ref" in each for each in self.paths.values())
        self.operations = {each.id: each for each in self._operations()}
        if not self.operations:
            elsewhere = _("Its paths are in other files, which are not fetched. Bundle them into one, and upload that.")
            raise Failure(elsewhere if self.paths_elsewhere else _("The document has no operations under “paths”."))

    def named(self, name: str) -> Operation | None:
        """By its id here, or by an `operationId` with spaces."""
        return self.operations.get(name) or self.operations.get(_as_id(name))

    def chosen(self, names: list[str]) -> list[Operation]:
        """Those of the names that can be called. No names stand for all that only read."""
        found = map(self.named, names) if names else (each for each in self.operations.values() if each.only_reads)
        return list({each.id: each for each in found if each and not each.fault}.values())

    def fault_of(self, name: str) -> Phrase | None:
        if operation := self.named(name):
            return operation.fault
        return _("The document has no operation “%(name)s”. Choose one from the list.", name=name[:200])

    def _operations(self) -> Iterator[Operation]:
        places = [
            (method, path)
            for path, item in self.paths.items()
            for method in METHODS
            if isinstance(item.get(method), dict)
        ]
        holders = (each for method, path in places for each in (self.paths[path], self.paths[path][method]))
        if len(places) > MOST_OPERATIONS or sum(len(list_at(each, "parameters")) for each in holders) > MOST_PARAMETERS:
            raise Failure(
                _(
                    "The document has more than %(operations)s operations or %(parameters)s parameters. "
                    "Upload a part of it.",
                    operations=MOST_OPERATIONS,
                    parameters=MOST_PARAMETERS,
                )
            )
        schemes = [self.references.followed(object_at(self.schemes, name)) for name in self.schemes]
        credentials = frozenset((text_at(each, "in"), text_at(each, "name").lower()) for each in schemes)
        ids = _ids([(text_at(self.paths[path][method], "operationId"), method, path) for method, path in places])
        for name, (method, path) in zip(ids, places, strict=True):
            # Some documents tell apart two operations of one path by a fragment.
            address = f"/{path.partition('#')[0].lstrip('/')}"
            declared = self._declared(self.paths[path], method)
            yield Operation(name, method.upper(), address, declared, credentials, self.references)

    def _declared(self, item: Part, method: str) -> Part:
        operation: Part = item[method]
        parameters = [*objects_at(item, "parameters"), *objects_at(operation, "parameters")]
        declared = operation | {
            "parameters": list(map(self.references.followed, parameters)),
            "requestBody": self.references.followed(object_at(operation, "requestBody")),
            "servers": objects_at(operation, "servers") or objects_at(item, "servers"),
        }
        declared = swagger.converted(declared, self.root) if self.is_swagger else declared
        return declared | {"requestBody": {}} if method in ("get", "head") else declared


def document_of(spec: Value) -> Document:
    """Of a setting: text, or an object. The first call for a content computes. Raises Failure."""
    if not isinstance(found := _read(as_text(spec)), Document):
        raise Failure(found)
    return found


@lru_cache(32)
def _read(text: str) -> Document | Phrase | str:
    try:
        return Document(parse(text, SETTING_VALUES))
    except Failure as failure:
        return failure.sentence


def _as_id(text: str) -> str:
    return re.sub(r"[\s,]+", "_", text.strip())


def _ids(operations: list[tuple[str, str, str]]) -> list[str]:
    """From each one's `operationId`, method and path. Their order does not count, so an id never passes to another."""
    places = ["_".join([method, *re.findall(r"\w+", path)]) for _name, method, path in operations]
    ids = [_as_id(name) or place for (name, _method, _path), place in zip(operations, places, strict=True)]
    sums = [f"{zlib.crc32(f'{method} {path}'.encode(errors='replace')):08x}" for _name, method, path in operations]
    for endings in (places, sums):
        counts = Counter(ids)
        ids = [
            f"{name}_{ending}" if counts[name] > 1 and name != ending else name
            for name, ending in zip(ids, endings, strict=True)
        ]
    return ids
