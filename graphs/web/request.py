"""An HTTP request made from templates, as the request step and the HTTP tool both make it."""

import re
from collections.abc import Iterator
from functools import partial

from graphs.engine.checker import setting_warning
from graphs.engine.declaration import Settings
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Line, Number, Rows
from graphs.engine.step import Step
from graphs.engine.values import Value, parse_json
from graphs.nodes.support.services import advise_on_url
from graphs.templating.sources import CodeTemplate, LineTemplate
from graphs.templating.templates import Context, render
from graphs.web.optional_parameters import OptionalParameters
from graphs.web.sending import Request, send_request
from graphs.web.uploads import ONE_BODY, UPLOAD_SETTINGS, has_several_bodies, upload_of

_ONE_VALUE = re.compile(r"\s*\{\{((?!\{\{).)*\}\}\s*", re.DOTALL)
_LOOKS_LIKE_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*(\{\s*["%]|["\[]|[^\]]*\]\s*\Z))')
_ENDS_IN_TOJSON = re.compile(r"\|\s*tojson\b[^|]*\Z")
_PRELUDE = re.compile(r"\A(?:\s*(?:\{%[-+]?\s*set\s+[\w.]+\s*=.*?%\}|\{#.*?#\}))+", re.DOTALL)  # it prints nothing

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
REQUEST_SETTINGS = (
    Choice("method", _("Method"), "GET", options={method: method for method in _METHODS}),
    LineTemplate(
        "url",
        _("URL"),
        placeholder="https://example.com/search?q={{ input }}",
        help=_("Values are escaped as they go in. With a service, a path under its address."),
    ),
    Rows(
        "headers",
        _("Headers"),
        columns=(Line("name", _("Name")), LineTemplate("value", _("Value"))),
        help=_("These are part of the graph. Keep credentials in an HTTP service instead."),
    ),
    CodeTemplate("body", _("Body"), help=_("In a JSON or form body, values are escaped as they go in.")),
    *UPLOAD_SETTINGS,
    Number("timeout", _("Timeout, seconds"), 30, minimum=0.1, maximum=300),
)


def only_reads(settings: Settings) -> bool:
    return settings["method"] in ("GET", "HEAD")


def advise_on_request(node: PlannedNode) -> Iterator[Problem]:
    yield from advise_on_url(node)
    if has_several_bodies(node.settings):
        yield setting_warning(node, "body", ONE_BODY)


async def send(
    step: Step, names: dict[str, Value], retries: int = 0, arguments: dict[str, Value] | None = None
) -> Value:
    """The response's JSON value, or its text, or else a file. `arguments` are a tool's, null where not given."""
    method = step.settings["method"]
    has_key = any(row["name"].lower() == "idempotency-key" for row in step.settings["headers"])
    is_safe_to_repeat = method not in ("POST", "PATCH") or has_key
    arguments = arguments or {}
    render_request = partial(_render_request, step, names | arguments, OptionalParameters(arguments))
    if step.run.blocks_effects:
        await render_request()  # a test still shows a template that fails

    async def work() -> Value:
        return await send_request(step, await render_request(), retries if is_safe_to_repeat else 0)

    return await step.once(work, effect=not only_reads(step.settings))


async def _render_request(step: Step, names: dict[str, Value], optional: OptionalParameters) -> Request:
    settings = step.settings
    address = await render(optional.template(settings["url"].strip()), names, "url")
    if settings["method"] == "DELETE" and optional.is_missing_in_path(address):  # `/users/` may stand for all of them
        raise Failure(_("Nothing was deleted, because a parameter of the path was not given."))
    headers = {row["name"].title(): await render(optional.template(row["value"]), names) for row in settings["headers"]}
    headers = {name: optional.header(value) for name, value in headers.items() if not optional.is_missing(value)}
    if any(re.search(r"[\x00-\x08\x0a-\x1f\x7f]", value) for value in headers.values()):
        raise Failure(_("A header's value holds a line break or another control character."))
    if upload := await upload_of(step, names):
        # A form's type holds its boundary, so no header may replace that.
        kind = {"Content-Type": upload[1]}
        return Request(
            settings["method"], optional.url(address), headers | kind if settings["form"] else kind | headers, upload[0]
        )
    body = await _body(optional.template(settings["body"]), headers, names, optional)
    return Request(
        settings["method"], optional.url(address), headers, None if body is None else body.encode(errors="replace")
    )


async def _body(
    template: str, headers: dict[str, str], names: dict[str, Value], optional: OptionalParameters
) -> str | None:
    """Renders the body, and adds its Content-Type to `headers` unless they have one."""
    if not template:
        return None
    printed = _PRELUDE.sub("", template)
    if template.lstrip().startswith("[") or _LOOKS_LIKE_JSON.match(printed):
        headers.setdefault("Content-Type", "application/json")
    elif _ONE_VALUE.fullmatch(printed) and (
        "json" in headers.get("Content-Type", "json") or _ENDS_IN_TOJSON.search(printed)
    ):
        text = await render(template, names)
        if optional.is_missing(text):
            return None
        if _is_json_document(text, from_filter="tojson" in template):
            headers.setdefault("Content-Type", "application/json")
            return optional.json(text)
    kind = headers.setdefault("Content-Type", "text/plain; charset=utf-8")
    context: Context = "json" if "json" in kind else "form" if "urlencoded" in kind else "text"
    text = await render(template, names, context)
    return {"json": optional.json, "form": optional.pairs, "text": optional.text}[context](text)


def _is_json_document(text: str, from_filter: bool) -> bool:
    """A message such as `42` is valid JSON too, but is meant as text."""
    try:
        return isinstance(parse_json(text), dict | list) or from_filter
    except ValueError:
        return False
