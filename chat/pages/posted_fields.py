"""What a plain form posts for typed fields, which `chat/variable.html` draws."""

import re

from django.http import HttpRequest

from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text
from graphs.inputs.fields import Field


def posted_values(request: HttpRequest, fields: list[Field]) -> dict[str, str]:
    values, texts = {}, _texts(request, "field-")
    for field in fields:
        name = field["name"]
        if field["type"] == "boolean":
            values[name] = "true" if name in texts else "false"
        elif name in texts:
            values[name] = texts[name]
    return values


def undeclared_values(request: HttpRequest, fields: list[Field], stored: dict[str, Value]) -> dict[str, Value]:
    """Those under names that the graph does not declare, as after a rename. One stays until its field is emptied."""
    values = dict(stored)
    for name, text in (_texts(request, "undeclared-") | _texts(request, "field-")).items():
        if not text.strip():
            values.pop(name, None)
        elif text != re.sub(r"\r\n?", "\n", as_text(stored.get(name))):  # a browser changes the line breaks
            values[name] = json_or_text(text)
    return {name: value for name, value in values.items() if all(field["name"] != name for field in fields)}


def check_page_is_current(request: HttpRequest, fields: list[Field]) -> None:
    """Raises Failure if the page holds a value for a variable that has since been renamed, removed or declared."""
    declared = {field["name"] for field in fields}
    typed = {name for name, text in _texts(request, "field-").items() if text}
    if typed - declared or declared & _texts(request, "undeclared-").keys():
        raise Failure(_("The graph's variables have changed since this page was opened. Check them, and save again."))


def _texts(request: HttpRequest, prefix: str) -> dict[str, str]:
    names = (name for name in request.POST if name.startswith(prefix))
    return {name.removeprefix(prefix): str(request.POST[name]).replace("\r\n", "\n") for name in names}
