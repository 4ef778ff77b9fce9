"""A document's text as JSON values."""

import json
import re

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text, parse_json

CHARS_PER_VALUE = 40  # with the number of values, it bounds what aliases may expand to


def parse(text: str, most_values: int) -> dict[str, Value]:
    """`most_values` bounds YAML. Raises Failure unless it is a document of a version that is read."""
    text = text.removeprefix("\ufeff")
    if text.lstrip().startswith("<"):
        raise Failure(_("This is a web page. Give the JSON or YAML document that it shows, such as openapi.json."))
    root = _from_json(text, most_values) if text.lstrip().startswith("{") else _from_yaml(text, most_values)
    if not isinstance(root, dict) or not (version := as_text(root.get("openapi") or root.get("swagger"))):
        raise Failure(_("This is not an OpenAPI document: it has no “openapi” or “swagger” at its top."))
    if not re.match(r"[23](\.|$)", version):
        raise Failure(_("Version %(version)s is not read. Convert the document to OpenAPI 3.", version=version[:20]))
    return root


def _from_json(text: str, most_values: int) -> Value:
    try:
        return parse_json(text)
    except ValueError as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
    try:
        return _from_yaml(text, most_values)  # it takes trailing commas, comments after “#”, and keys with no quotes
    except Failure:
        raise _invalid(line) from None


def _from_yaml(text: str, most_values: int) -> Value:
    from graphs.documents.yaml_values import BadYaml, YamlTooLarge, load_yaml

    try:
        # Published documents have stray control characters in their descriptions, which YAML forbids.
        printable = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]", "", text)
        return load_yaml(printable, most_values, most_values * CHARS_PER_VALUE)
    except BadYaml as error:
        raise _invalid(error.line) from None
    except YamlTooLarge:
        raise Failure(_("The YAML expands to too much data. Upload the document as JSON, or a part of it.")) from None


def _invalid(line: int | None) -> Failure:
    if line:
        return Failure(_("The document is not valid JSON or YAML, or it is cut off. Mend line %(line)s.", line=line))
    return Failure(_("The document holds values that JSON cannot, or is nested too deeply. Check it with a validator."))
