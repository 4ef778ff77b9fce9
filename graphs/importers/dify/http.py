"""Dify's HTTP request."""

from dataclasses import replace
from urllib.parse import quote

from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.dify import json_text
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, in_a_prompt, pieces_of
from graphs.importers.drawing import NoCounterpart
from graphs.importers.requests import METHODS, headers_for
from graphs.importers.writing import printed

_FORM = "application/x-www-form-urlencoded"
_TYPES = {"json": "application/json", "raw-text": "text/plain", "x-www-form-urlencoded": _FORM}


def request(flow: Flow, block: Block) -> None:
    data, drawing = block.data, flow.drawing
    method = data["method"].text.upper() or "GET"
    if method not in METHODS:
        raise NoCounterpart(_("The method %(name)s has no counterpart.", name=method))
    url, upload = _url(flow, block), _upload(flow, block)
    body = "" if upload else _body(flow, block)
    headers = {"Content-Type": _TYPES[data["body"]["type"].text]} if body else {}
    headers |= {name.title(): flow.template(block, value) for name, value in _pairs(data["headers"].text)}
    headers |= _authorization(flow, block)
    retries = data["retry_config"]["max_retries"].whole(0, 0, 10) if data["retry_config"]["retry_enabled"] else 0
    timeout = data["timeout"]["read"].number(0, 300) or 300
    rows = headers_for(drawing, block.key, url, headers)
    settings = {"method": method, "url": url, "headers": rows, "body": body, "timeout": timeout, "retries": retries}
    flow.step(block, "http_request", **settings, **upload)
    response = Ref("steps", block.key, "string")
    block.outputs = {"body": replace(response, is_json_text=True), "status_code": Ref("", "200", "number")}
    if retries and method in ("POST", "PATCH") and "Idempotency-Key" not in headers:
        drawing.changed(block.key, _("It is tried again only if it has an Idempotency-Key header."))
    drawing.changed(
        block.key,
        _("A status of 400 or more fails the step. Later steps read its status as 200, or 500 if it failed."),
    )
    if data["ssl_verify"].value is False:
        drawing.changed(block.key, _("It checks the server's certificate."))


def _unescaped(ref: Ref) -> str:
    return printed(f"{ref.jinja} | safe") if ref.kind == "string" else in_a_prompt(ref)


def _url(flow: Flow, block: Block) -> str:
    """Before the query, a value may hold slashes, or the whole address."""
    path, mark, query = block.data["url"].text.strip().partition("?")
    is_one_name = len(pieces_of(path)) == 1
    url = flow.template(block, path, in_a_prompt if is_one_name else _unescaped) + mark + flow.template(block, query)
    added = _encoded(flow, block, _pairs(block.data["params"].text))
    return f"{url}{'&' if mark else '?'}{added}" if added else url


def _pairs(text: str) -> list[tuple[str, str]]:
    lines = (line.partition(":") for line in text.splitlines())
    return [(name.strip(), value.strip()) for name, _colon, value in lines if name.strip()]


def _encoded(flow: Flow, block: Block, pairs: list[tuple[str, str]]) -> str:
    """What a name reads is escaped as it goes in."""

    def escaped(text: str) -> str:
        pieces = pieces_of(text)
        return "".join(
            quote(each, "") if isinstance(each, str) else in_a_prompt(flow.ref(block, each)) for each in pieces
        )

    return "&".join(f"{escaped(name)}={escaped(value)}" for name, value in pairs)


def _upload(flow: Flow, block: Block) -> dict[str, Value]:
    """The settings for a multipart form, or for a file as the body."""
    kind, given = block.data["body"]["type"].text, block.data["body"]["data"]

    def value_of(row: Data) -> str:
        is_a_file = row["type"].text == "file"
        return (
            printed(flow.ref(block, row["file"].texts).value) if is_a_file else flow.template(block, row["value"].text)
        )

    if kind == "binary":
        return {"file": flow.ref(block, next(iter(given), Data({}))["file"].texts).value}
    if kind != "form-data":
        return {}
    rows = (
        [Data({"key": key, "value": value}) for key, value in _pairs(given.text)]
        if isinstance(given.value, str)
        else given
    )
    return {"form": [{"name": row["key"].text, "value": value_of(row)} for row in rows if row["key"]]}


def _body(flow: Flow, block: Block) -> str:
    kind, given = block.data["body"]["type"].text, block.data["body"]["data"]
    if kind in ("none", ""):
        return ""
    rows = [Data({"value": given.text})] if isinstance(given.value, str) else list(given)
    if kind not in _TYPES:
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=kind))
    text = rows[0]["value"].text if rows else ""
    if _TYPES[kind] == _FORM:
        named = [(row["key"].text, row["value"].text) for row in rows if row["key"]]
        return _encoded(flow, block, _pairs(text) if isinstance(given.value, str) else named)
    return _json(flow, block, text.strip()) if kind == "json" and text.strip() else flow.template(block, text)


def _json(flow: Flow, block: Block, text: str) -> str:
    if (template := json_text.as_template(flow, block, text)) is None:
        flow.drawing.missing(block.key, _("Its body is not valid JSON, and Dify repaired it at each run. Correct it."))
        return flow.template(block, text)
    return template


def _authorization(flow: Flow, block: Block) -> dict[str, str]:
    given = block.data["authorization"]
    if given["type"].text != "api-key":
        return {}
    scheme = {"bearer": "Bearer ", "basic": "Basic "}.get(given["config"]["type"].text, "")
    name = "Authorization" if scheme else given["config"]["header"].text or "Authorization"
    return {name.title(): scheme + flow.template(block, given["config"]["api_key"].text)}
