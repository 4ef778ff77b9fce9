"""The request for one call of an operation."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from graphs.engine.fairness import in_thread
from graphs.engine.file_values import is_only_files
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text
from graphs.web.openapi import styles
from graphs.web.openapi.arguments import BODY, FIELD, FILE, FORM, JSON, TEXT, Argument, Body
from graphs.web.openapi.operations import PLACEHOLDER, Operation
from graphs.web.openapi.references import Part, object_at, text_at
from graphs.web.openapi.schemas import as_sent, is_nullable, may_hold_objects, takes_files, types_of
from graphs.web.sending import Request
from graphs.web.uploads import Field, Upload

if TYPE_CHECKING:
    from urllib3.fields import RequestField

# Gives the files that an argument's value stands for. Raises Failure.
FilesOf = Callable[[Value], Awaitable[list[Upload]]]

ACCEPT = "application/json, */*;q=0.8"


async def request_for(operation: Operation, base: str, path: str, given: Part, files_of: FilesOf) -> Request:
    """`base` and `path` are those of `servers.address_of`. Raises Failure."""
    values = await in_thread(arguments_to_send, operation, given)
    placed = [(operation.arguments[name], value) for name, value in values.items()]
    in_path = {each.name: styles.in_path(each, value) for each, value in placed if each.place == "path"}
    template, _mark, fixed_query = path.partition("?")

    def filled(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: in_path[found[1]], text)

    if any("{" in segment and styles.leaves_path(filled(segment)) for segment in template.split("/")):
        raise Failure(_("“%(name)s” is a part of the path, so it cannot be empty, be “..” or hold “/”.", name=path))
    in_query = [(each, value) for each, value in placed if each.place == "query"]
    pairs = [pair for each, value in in_query for pair in _query_pairs(operation, each, value, fixed_query)]
    query = "&".join(filter(None, [filled(fixed_query), urlencode(pairs, quote_via=quote, errors="replace")]))
    address = base + filled(template) + f"?{query}" * bool(query)
    headers = {each.name.title(): styles.header(each, value) for each, value in placed if each.place == "header"}
    headers["Accept"] = ACCEPT
    whole = [value for each, value in placed if each.place == BODY]
    fields = {each.name: value for each, value in placed if each.place == FIELD}
    if not (operation.body and (whole or fields or operation.body.is_required)):
        return Request(operation.method, address, headers, None)
    content, headers["Content-Type"] = await _body(operation, operation.body, whole[0] if whole else fields, files_of)
    return Request(operation.method, address, headers, content)


def _query_pairs(operation: Operation, argument: Argument, value: Value, fixed_query: str) -> list[tuple[str, str]]:
    """An object's keys become names, and none may stand in for another parameter."""
    pairs = styles.pairs(argument.name, value, argument.declared)
    taken = {each.name for each in operation.arguments.values() if each.place == "query"}
    taken |= {"_method", *(pair.partition("=")[0] for pair in fixed_query.split("&"))}
    if clash := next((name for name, _text in pairs if name != argument.name and name in taken), None):
        raise Failure(
            _("“%(name)s” cannot have the key “%(key)s”, which is another parameter.", name=argument.name, key=clash)
        )
    return [pair for pair in pairs if ("query", pair[0].lower()) not in operation.credentials]


def arguments_to_send(operation: Operation, given: Part) -> Part:
    """With defaults, and without what is read-only or unset. Raises Failure."""
    arguments, body, references = operation.arguments, operation.body, operation.references
    # A record that was read may be sent back whole, with its read-only properties.
    has_fields = body and all(each.place != BODY for each in arguments.values())
    known = {*arguments, *(object_at(body.schema, "properties") if body and has_fields else ())}
    if unknown := [name for name, value in given.items() if name not in known and value is not None]:
        raise Failure(
            _(
                "“%(operation)s” has no argument “%(name)s”. It has: %(names)s.",
                operation=operation.id,
                name=unknown[0][:80],
                names=", ".join(arguments)[:1000] or "—",
            )
        )
    values = {}
    for name, each in arguments.items():
        is_json = bool(each.place in (FIELD, BODY) and body and body.kind == JSON)
        is_a_patch = bool(is_json and body and body.is_a_merge_patch)
        takes_null = is_json and each.place == FIELD and (is_a_patch or is_nullable(each.schema, references))
        if given.get(name) is not None or (name in given and takes_null):
            values[name] = value = as_sent(given[name], each.schema, references, keeps_null=is_a_patch)
            has_objects = any(isinstance(item, dict) for item in (value if isinstance(value, list) else [value]))
            if each.place == "query" and has_objects and not may_hold_objects(each.schema, references):
                raise Failure(_("The argument “%(name)s” cannot be an object.", name=name))
        elif each.is_required and each.has_default:
            default = each.schema["default"]  # YAML reads the version 2.0 as a number
            values[name] = as_text(default) if types_of(each.schema) == ["string"] else default
    has_body = body and (body.is_required or any(arguments[name].place == FIELD for name in values))
    needed = [name for name, each in arguments.items() if each.is_required and (has_body or each.place != FIELD)]
    if missing := [name for name in needed if name not in values]:
        raise Failure(_("These arguments are missing: %(names)s.", names=", ".join(missing)))
    return values


async def _body(operation: Operation, body: Body, value: Value, files_of: FilesOf) -> tuple[bytes, str]:
    """With its Content-Type."""
    media_type = body.media_type if re.fullmatch(r"[ -)+-~]+", body.media_type) else ""  # it has no wildcard
    if body.kind == JSON:
        return json.dumps(value, ensure_ascii=False).encode(errors="replace"), media_type or "application/json"
    if body.kind == FILE or (body.kind == TEXT and is_only_files(value)):
        if len(files := await files_of(value)) != 1:
            raise Failure(_("The body must be one file."))
        offered = object_at(operation.declared["requestBody"], "content")
        return files[0].content, files[0].type if files[0].type in offered or not media_type else media_type
    if body.kind == TEXT:
        return styles.plain(value).encode(), media_type or "text/plain; charset=utf-8"
    if not isinstance(value, dict):
        raise Failure(_("The body is a form, so it must be an object."))
    given = {name: item for name, item in value.items() if item is not None}
    if body.kind == FORM:
        pairs = [pair for name, item in given.items() for pair in _form_pairs(name, item, body)]
        return urlencode(pairs, errors="replace").encode(), "application/x-www-form-urlencoded"
    from urllib3 import encode_multipart_formdata

    parts = [part for name, item in given.items() for part in await _parts(operation, body, name, item, files_of)]
    # Some servers read a file as it comes, and need the other fields by then.
    parts.sort(key=lambda part: isinstance(part, tuple) and isinstance(part[1], Upload))
    return await in_thread(encode_multipart_formdata, parts)


def _form_pairs(name: str, value: Value, body: Body) -> list[tuple[str, str]]:
    """An object with no declared style is JSON, as OpenAPI has it."""
    declared = object_at(body.encodings, name)
    is_json = isinstance(value, dict) and not declared.keys() & {"style", "explode"}
    return [(name, styles.plain(value))] if is_json else styles.pairs(name, value, declared)


async def _parts(
    operation: Operation, body: Body, name: str, value: Value, files_of: FilesOf
) -> "list[Field | RequestField]":
    references, declared = operation.references, object_at(body.encodings, name)
    forms = (body.schema, *references.alternatives(body.schema))
    schemas = [references.schema(object_at(each, "properties").get(name)) for each in forms]
    if is_only_files(value) or any(takes_files(each, references) for each in schemas):
        return [(name, file) for file in await files_of(value)]
    if declared.keys() & {"style", "explode"}:
        return list(styles.pairs(name, value, declared))
    is_one_part = not isinstance(value, list) or "json" in text_at(declared, "contentType")
    return [
        _json_part(name, item) if isinstance(item, dict | list) else (name, styles.plain(item))
        for item in ([value] if is_one_part else value)
    ]


def _json_part(name: str, value: Value) -> "RequestField":
    from urllib3.fields import RequestField

    part = RequestField(name, styles.plain(value))
    part.make_multipart(content_type="application/json")
    return part
