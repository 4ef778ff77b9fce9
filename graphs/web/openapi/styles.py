"""Writes a value as text, in the style that its parameter declares."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text
from graphs.web.openapi.arguments import Argument
from graphs.web.openapi.references import Part, object_at, text_at

URL_ENCODED = re.compile(r"url[- ]?encoded", re.IGNORECASE)  # in the description of a parameter that holds a path
_DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


def plain(value: Value) -> str:
    text = as_text(int(value) if isinstance(value, float) and value.is_integer() else value)
    return text.encode(errors="replace").decode()


def pairs(name: str, value: Value, declared: Part) -> list[tuple[str, str]]:
    """For a query or a form. They are not escaped yet."""
    style = text_at(declared, "style") or "form"
    if is_json(declared):
        return [(name, plain([value])[1:-1])]
    if style == "deepObject" or not isinstance(value, dict | list):
        return list(_nested(name, value))
    if not declared.get("explode", style == "form"):
        return [(name, _DELIMITERS.get(style, ",").join(_pieces(value)))] if value else []
    if isinstance(value, dict):
        return [pair for key, item in value.items() for pair in pairs(key, item, _style_within(item))]
    if any(isinstance(item, dict | list) for item in value):
        return list(_nested(name, value))
    return [(name, piece) for piece in _pieces(value)]


def is_json(declared: Part) -> bool:
    return any("json" in name for name in (*object_at(declared, "content"), text_at(declared, "contentType")))


def header(argument: Argument, value: Value) -> str:
    text = plain([value])[1:-1] if is_json(argument.declared) else _joined(value, argument.declared, ",")
    if re.search(r"[\x00-\x08\x0a-\x1f\x7f]", text):
        raise Failure(_("A header's value holds a line break or another control character."))
    return text


def in_path(argument: Argument, value: Value) -> str:
    """Escaped. Many servers decode a slash before they route, so it is refused unless the document expects one."""
    declared, name = argument.declared, argument.name
    text = _joined(value, declared, ",")
    is_escaped_path = URL_ENCODED.search(text_at(declared, "description"))
    text = unquote(text) if is_escaped_path else text
    segments = re.split(r"[/\\]", text)
    if any(map(leaves_path, segments)) or (len(segments) > 1 and not (argument.keeps_slashes or is_escaped_path)):
        raise Failure(_("“%(name)s” is a part of the path, so it cannot be empty, be “..” or hold “/”.", name=name))
    if declared.get("style") == "label":
        text = f".{_joined(value, declared, '.' if declared.get('explode') else ',')}"
    elif declared.get("style") == "matrix":
        return "".join(
            f";{quote(key, safe='')}={quote(item, safe=',')}"
            for key, item in pairs(name, value, {"explode": declared.get("explode")})
        )
    return quote(text, safe=",/" if argument.keeps_slashes else ",")


def leaves_path(segment: str) -> bool:
    return bool(re.fullmatch(r"(\.\.?(;.*)?)?", segment.strip()))  # some servers ignore what follows a semicolon


def _joined(value: Value, declared: Part, usual: str) -> str:
    if isinstance(value, dict) and declared.get("explode"):
        return usual.join(f"{key}={plain(item)}" for key, item in value.items() if item is not None)
    return _DELIMITERS.get(text_at(declared, "style"), usual).join(_pieces(value))


def _pieces(value: Value) -> list[str]:
    if isinstance(value, dict):
        return [plain(each) for pair in value.items() if pair[1] is not None for each in pair]
    return [plain(each) for each in (value if isinstance(value, list) else [value]) if each is not None]


def _style_within(item: Value) -> Part:
    """OpenAPI does not say how an object within an object is written. Servers that take one use brackets."""
    return {"style": "deepObject"} if isinstance(item, dict) else {}


def _nested(name: str, value: Value) -> Iterator[tuple[str, str]]:
    """As `items[0][price]=1`."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _nested(f"{name}[{key}]", item)
    elif value is not None:
        yield name, plain(value)
