"""The parts of a Swagger 2 document, in the words of OpenAPI 3."""

from graphs.web.openapi.references import Part, list_at, text_at, texts_at

MOST_TYPES = 20  # of a body. The document's own are copied into each operation

_STYLES = {"csv": "form", "ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited", "multi": "form"}
_OF_A_PARAMETER = ("name", "in", "required", "allowEmptyValue", "collectionFormat")


def servers_of(root: Part) -> list[Part]:
    host, path = text_at(root, "host").rpartition("://")[2].rstrip("/"), f"/{text_at(root, 'basePath').lstrip('/')}"
    schemes = texts_at(root, "schemes")
    scheme = "https:" if "https" in schemes else "http:" if "http" in schemes else ""
    return [{"url": f"{scheme}//{host}{path}" if host else path}]


def converted(operation: Part, root: Part) -> Part:
    """Its parameters have been gathered, and their references followed."""
    types = _types_of(operation) or _types_of(root)
    parameters: list[Part] = operation["parameters"]
    fields = {text_at(each, "name"): each for each in parameters if each.get("in") == "formData"}
    body: Part = _form(fields, types) if fields else {}
    for each in parameters:
        if each.get("in") == "body":
            content = {name: {"schema": each.get("schema")} for name in types or ["application/json"]}
            body = {"required": each.get("required"), "content": content}
    others = [each for each in parameters if each.get("in") not in ("body", "formData")]
    return operation | {
        "parameters": [each | _style(each) | {"schema": _schema(each)} for each in others],
        "requestBody": body,
    }


def _types_of(holder: Part) -> list[str]:
    return [each for each in list_at(holder, "consumes")[:MOST_TYPES] if isinstance(each, str)]


def _form(fields: dict[str, Part], types: list[str]) -> Part:
    plain, multipart = "application/x-www-form-urlencoded", "multipart/form-data"
    has_file = any(each.get("type") == "file" for each in fields.values())
    required = [name for name, each in fields.items() if each.get("required") is True]
    schema = {"properties": {name: _schema(each) for name, each in fields.items()}, "required": required}
    form = {"schema": schema, "encoding": {name: _style(each) for name, each in fields.items()}}
    is_multipart = has_file or (multipart in types and plain not in types)
    return {"required": bool(required), "content": {multipart if is_multipart else plain: form}}


def _schema(parameter: Part) -> Part:
    return {key: value for key, value in parameter.items() if key not in _OF_A_PARAMETER}


def _style(parameter: Part) -> Part:
    name = text_at(parameter, "collectionFormat")
    return {"style": _STYLES.get(name, "form"), "explode": name == "multi"}
