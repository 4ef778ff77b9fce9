"""Makes of an uploaded document a smaller valid one, with only what requests need. It runs in a helper process."""

import json
import re
import zlib
from collections.abc import Callable

from graphs.documents.decoding import decoded
from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.web.openapi.arguments import ALLOW_SLASHES
from graphs.web.openapi.document import METHODS, SOURCE, Document
from graphs.web.openapi.operations import DESCRIPTION_CHARS
from graphs.web.openapi.parsing import parse
from graphs.web.openapi.references import Part, object_at, objects_at, shortened, text_at
from graphs.web.openapi.styles import URL_ENCODED

UPLOAD_VALUES = 2_000_000  # in YAML

_OF_THE_ROOT = ("openapi", "swagger", "servers", "host", "basePath", "schemes", "consumes", "security")
_OF_AN_OPERATION = ("operationId", "summary", "tags", "deprecated", "servers", "consumes", "security")
_OF_A_PARAMETER = ("name", "in", "style", "explode", "collectionFormat", "encoding", *ALLOW_SLASHES)
_OF_A_SCHEMA = (
    *("type", "format", "enum", "const", "default", "required", "pattern", "nullable", "x-nullable", "readOnly"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "contentMediaType", "contentEncoding"),
)


def reduce(content: bytes, source: str = "") -> str:
    """The document as JSON that fits its setting. `source` is the address that it came from. Raises Failure."""
    document = Document(parse(_text_of(content), UPLOAD_VALUES))
    for chars in (300, 100, 0):
        root = _Reducer(document, chars).root() | ({SOURCE: source} if source else {})
        if len(text := json.dumps(root, ensure_ascii=False, separators=(",", ":"))) <= limits.FILES_CHARS:
            return text.encode(errors="replace").decode()
    raise Failure(
        _(
            "Even without its responses and descriptions, the document is longer than %(limit)s characters. "
            "Upload a part of it.",
            limit=limits.FILES_CHARS,
        )
    )


def _text_of(content: bytes) -> str:
    if not (found := decoded(content)):
        raise Failure(_("The file is not text. Choose an OpenAPI document in JSON or YAML."))
    return found.text


def _only(part: Part, keys: tuple[str, ...]) -> Part:
    return {key: part[key] for key in keys if key in part}


class _Reducer:
    def __init__(self, document: Document, description_chars: int) -> None:
        self._document = document
        self._chars = description_chars
        self._components: dict[str, Part] = {}
        self._waiting: list[tuple[str, str, Part]] = []  # the section and name of each target that is yet to be copied

    def root(self) -> Part:
        document = self._document
        root = _only(document.root, _OF_THE_ROOT) | {
            "info": {"title": document.title, "version": document.version},
            "paths": {path: self._path(item) for path, item in document.paths.items()},
        }
        while self._waiting:
            section, name, target = self._waiting.pop()
            self._components[section][name] = self._part(target, section)
        if schemes := {name: self._scheme(object_at(document.schemes, name)) for name in document.schemes}:
            self._components["securityDefinitions" if document.is_swagger else "securitySchemes"] = schemes
        return root | (self._components if document.is_swagger else {"components": self._components})

    def _scheme(self, scheme: Part) -> Part:
        return {key: each for key, each in self._document.references.followed(scheme).items() if key != "description"}

    def _path(self, item: Part) -> Part:
        operations = {method: self._operation(item[method]) for method in METHODS if isinstance(item.get(method), dict)}
        return _only(item, ("$ref", "servers")) | self._parameters(item) | operations

    def _operation(self, operation: Part) -> Part:
        reduced = _only(operation, _OF_AN_OPERATION) | self._parameters(operation)
        if body := object_at(operation, "requestBody"):
            reduced["requestBody"] = self._part(body, "requestBodies")
        description = self._description(operation, min(2 * self._chars, DESCRIPTION_CHARS))
        return reduced | description | {"responses": {"default": {"description": ""}}}

    def _parameters(self, holder: Part) -> Part:
        parameters = [self._part(each, "parameters") for each in objects_at(holder, "parameters")]
        return {"parameters": parameters} if parameters else {}

    def _part(self, part: Value, section: str = "") -> Value:
        """A schema, or else a parameter or a body, whose references lead to that section of the components."""
        if not isinstance(part, dict):
            return part
        is_schema = section not in ("parameters", "requestBodies")
        section = ("definitions" if self._document.is_swagger else "schemas") if is_schema else section
        reduced = _only(part, _OF_A_SCHEMA if is_schema else _OF_A_PARAMETER + _OF_A_SCHEMA)
        reduced |= self._description(part, self._chars)
        if part.get("in") == "path" and URL_ENCODED.search(text_at(part, "description")):
            kept = text_at(reduced, "description")
            reduced["description"] = kept if URL_ENCODED.search(kept) else f"{kept} URL-encoded.".strip()
        if reference := text_at(part, "$ref"):
            reduced["$ref"] = self._moved(reference, section)
        for key in ("schema", "items", "additionalProperties", "contentSchema"):
            if key in part:
                reduced[key] = self._part(part[key])
        for key in ("allOf", "oneOf", "anyOf"):
            if key in part:
                reduced[key] = list(map(self._part, objects_at(part, key)))
        members: dict[str, Callable[[Value], Value]] = {"properties": self._part, "content": self._media}
        for key, reduce_member in members.items():
            if key in part:
                reduced[key] = {name: reduce_member(each) for name, each in object_at(part, key).items()}
        return reduced

    def _media(self, media: Value) -> Part:
        if not isinstance(media, dict):
            return {}
        return _only(media, ("encoding",)) | ({"schema": self._part(media["schema"])} if "schema" in media else {})

    def _moved(self, reference: str, section: str) -> str:
        """Its target may lie anywhere, even in a response, so it is copied into the components."""
        if (target := self._document.references.target(reference)) is None:
            return reference
        home = f"#/{section}/" if self._document.is_swagger else f"#/components/{section}/"
        if not re.fullmatch(r"[\w.-]+", name := reference.removeprefix(home), re.ASCII):
            name = f"part-{zlib.crc32(reference.encode(errors='replace')):08x}"
        if name not in self._components.setdefault(section, {}):
            self._components[section][name] = {}
            self._waiting.append((section, name, target))
        return home + name

    def _description(self, part: Part, chars: int) -> Part:
        # The addresses of links, and tags of HTML, tell a model nothing.
        text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)|</?(?:p|a|code|br)\b[^<>]*>", r"\1", text_at(part, "description"))
        return {"description": shortened(text, chars)} if text and chars else {}
