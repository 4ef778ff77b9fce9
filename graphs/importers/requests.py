"""What both builders' HTTP requests need."""

import re

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.drawing import NAME_CHARS, Drawing
from graphs.importers.secrets import MARK

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")


def headers_for(drawing: Drawing, node: str, url: str, headers: dict[str, str]) -> list[dict[str, str]]:
    """One that holds a secret gives way to an HTTP service, where a credential belongs."""
    secret = next((name for name, value in headers.items() if MARK in value), None)
    if secret:
        host = re.match(r"https?://(?:[^/@]*@)?([\w.-]+)", url.strip())
        name = host[1][:NAME_CHARS] if host else node
        drawing.wire(End(drawing.shared("http_service", service=name), "data"), node, "service")
        sentence = _(
            "Its key was not carried over. Add an HTTP service that sends it in the header %(name)s.", name=secret
        )
        drawing.changed(node, sentence)
    return [{"name": name, "value": value} for name, value in headers.items() if name != secret]
