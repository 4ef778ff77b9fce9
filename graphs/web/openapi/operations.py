"""One operation of a document, with the arguments that a call of it takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from graphs.engine.phrases import Phrase, _
from graphs.web.openapi.arguments import BODY, FIELD, FILE, FORM, JSON, MULTIPART, TEXT, Argument, Body
from graphs.web.openapi.offered import offered_schema
from graphs.web.openapi.references import Part, References, object_at, shortened, text_at, texts_at
from graphs.web.openapi.schemas import is_file, takes_files, types_of

DESCRIPTION_CHARS = 600
MOST_FIELDS = 300  # a body with more properties is one argument
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

# They carry credentials, or decide where a request goes and how it is read.
_RESERVED_HEADERS = re.compile(
    r"authorization|cookie|host|accept(-encoding)?|content-(type|length)|transfer-encoding|connection|upgrade|te|expect"
    r"|proxy-.*|forwarded|x-forwarded-.*|x-(http-)?method(-override)?|x-(original|rewrite)-url"
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


@dataclass(frozen=True)
class Operation:
    id: str
    method: str
    path: str
    declared: Part = field(repr=False)  # in the words of OpenAPI 3, with its path's parameters and servers
    credentials: frozenset[tuple[str, str]]  # the place and lower-case name of each parameter that carries a key
    references: References = field(repr=False)

    @property
    def only_reads(self) -> bool:
        return self.method in ("GET", "HEAD", "OPTIONS")

    @cached_property
    def description(self) -> str:
        summary, text = (text_at(self.declared, key).strip() for key in ("summary", "description"))
        words = text if text.startswith(summary) else f"{summary.rstrip('.')}. {text}"
        mark = "Deprecated. " * (self.declared.get("deprecated") is True)
        # The arguments are one plain object, whose schema cannot say this.
        forms = self.references.alternatives(self.body.schema) if self.body else []
        needs = [" and ".join(texts_at(each, "required")) for each in forms if "properties" not in each]
        either = f" Give {shortened(', or '.join(needs), 300)}." if needs and all(needs) else ""
        return f"{mark}{shortened(words, DESCRIPTION_CHARS)}{either} ({self.method} {self.path})".strip()

    @property
    def for_a_list(self) -> str:
        """For a person, who sees its beginning and can search all of it."""
        place = f"{self.method} {self.path}"
        return " ".join(
            [f"{place} ·", self.description.removesuffix(f"({place})"), *texts_at(self.declared, "tags")[:5]]
        )

    @cached_property
    def fault(self) -> Phrase | None:
        """Why it cannot be called."""
        parts = [*self.declared["parameters"], self.declared["requestBody"], self.body.schema if self.body else {}]
        if not (reference := next(filter(None, (text_at(each, "$ref") for each in parts)), "")):
            return None
        return _(
            "“%(name)s” needs “%(reference)s”, which is not in the document. "
            "Other files are not fetched: bundle them into one, and upload that.",
            name=self.id,
            reference=reference[:200],
        )

    @cached_property
    def body(self) -> Body | None:
        declared = self.declared["requestBody"]
        content = object_at(declared, "content")
        bodies = [self._body(name, object_at(content, name), declared.get("required") is True) for name in content]
        return min(bodies, key=self._rank, default=None)

    @cached_property
    def arguments(self) -> dict[str, Argument]:
        """By the names that a call gives. A body's properties stand beside the parameters, if no name is in both."""
        arguments: dict[str, Argument] = {}
        for each in self._parameters():
            arguments[f"{each.place}_{each.name}" if each.name in arguments else each.name] = each
        if not (body := self.body):
            return arguments
        fields = self._fields(body)
        if fields is not None and not fields.keys() & arguments.keys():
            return arguments | fields
        whole = Argument(BODY, BODY, body.schema, body.is_required, {}, body.kind in (FILE, MULTIPART))
        return arguments | {"request_body" if BODY in arguments else BODY: whole}

    @cached_property
    def schema(self) -> Part:
        """Of its arguments, for a model or a form."""
        return offered_schema(self.arguments, self.body, self.references)

    def without(self, credential: tuple[str, str]) -> "Operation":
        """For a document that lists a service's key as an ordinary parameter."""
        is_asked = any((each.place, each.name.lower()) == credential for each in self.arguments.values())
        return replace(self, credentials=self.credentials | {credential}) if is_asked else self

    def _parameters(self) -> Iterator[Argument]:
        declared = {(text_at(each, "in"), text_at(each, "name")): each for each in self.declared["parameters"]}
        for name in dict.fromkeys(PLACEHOLDER.findall(self.path)):
            parameter = declared.get(("path", name)) or declared.get(("path", name.strip("+")), {})
            yield Argument("path", name, self._schema_of(parameter) or {"type": "string"}, True, parameter)
        in_fixed_query = set(PLACEHOLDER.findall(self.path.partition("?")[2]))
        for (place, name), parameter in declared.items():
            is_free_header = _HEADER_NAME.fullmatch(name) and not _RESERVED_HEADERS.fullmatch(name.lower())
            is_taken = not name or name in in_fixed_query
            if (place, name.lower()) not in self.credentials and (
                (place == "query" and not is_taken) or (place == "header" and is_free_header)
            ):
                yield Argument(place, name, self._schema_of(parameter), parameter.get("required") is True, parameter)

    def _schema_of(self, parameter: Part) -> Part:
        content = object_at(parameter, "content")
        holder = object_at(content, next(iter(content))) if content else parameter
        return self.references.schema(holder.get("schema"))

    def _fields(self, body: Body) -> dict[str, Argument] | None:
        """None unless the body is an object of known properties."""
        schema, properties = body.schema, object_at(body.schema, "properties")
        more = schema.get("additionalProperties")
        is_open = more not in (None, False) if properties else more is not False
        has_other_forms = any("properties" in each for each in self.references.alternatives(schema))
        required = texts_at(schema, "required")
        is_plain = types_of(schema) == ["object"] and len(properties) <= MOST_FIELDS
        if is_open or has_other_forms or not is_plain or not properties.keys() >= set(required):
            return None
        return {
            name: Argument(
                FIELD,
                name,
                each,
                name in required,
                object_at(body.encodings, name),
                body.kind == MULTIPART and takes_files(each, self.references),
            )
            for name, each in zip(properties, map(self.references.schema, properties.values()), strict=True)
            if each.get("readOnly") is not True
        }

    def _body(self, media_type: str, declared: Part, is_required: bool) -> Body:
        schema = self.references.schema(declared.get("schema"))
        bare = media_type.partition(";")[0].strip().lower()
        if bare == "application/x-www-form-urlencoded":
            kind = FORM
        elif bare.startswith("multipart/"):
            kind = MULTIPART
        elif re.search(r"[/+]json$", bare) or (bare == "*/*" and schema and not is_file(schema)):
            kind, media_type = JSON, "application/json" if "*" in bare else media_type
        elif not is_file(schema) and re.search(r"^text/|(xml|yaml|ndjson|jsonl|graphql|sql|jwt)$", bare):
            kind, schema = TEXT, {"type": "string", "description": f"The request's body, as {bare}."}
        else:
            kind, schema, media_type = FILE, {"type": "string", "format": "binary"}, self._fixed_type() or media_type
        return Body(kind, media_type, schema, object_at(declared, "encoding"), is_required)

    def _fixed_type(self) -> str:
        """Some documents give a body's real type as the default of a header parameter."""
        headers = (each for each in self.declared["parameters"] if text_at(each, "name").lower() == "content-type")
        return text_at(self._schema_of(next(headers, {})), "default")

    def _rank(self, body: Body) -> tuple[int, bool, bool]:
        """A form that takes a file can do what JSON cannot."""
        fields = map(self.references.schema, object_at(body.schema, "properties").values())
        has_files = body.kind == MULTIPART and any(takes_files(each, self.references) for each in fields)
        order = -1 if has_files else (JSON, FORM, MULTIPART, TEXT, FILE).index(body.kind)
        return order, body.media_type != "application/json", "json-patch" in body.media_type
