"""An HTTP request made from templates, as the request step and the HTTP tool both make it."""

import asyncio
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from graphs.documents.decoding import decode_as, text_of
from graphs.documents.reading import Whole
from graphs.engine.checker import setting_warning
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice, Line, Number, Rows
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text, parse_json
from graphs.engine.wires import V
from graphs.inputs.attaching import read_attachment
from graphs.nodes.support.services import HttpService, services_of
from graphs.providers.masking import mask
from graphs.templating.sources import CodeTemplate, LineTemplate
from graphs.templating.templates import Context, render
from graphs.web.optional_parameters import OptionalParameters
from graphs.web.pages import name_of
from graphs.web.uploads import ONE_BODY, UPLOAD_SETTINGS, has_several_bodies, upload_of

if TYPE_CHECKING:
    from yarl import URL

SERVICE_PORT = Port("service", V)
_ONE_VALUE = re.compile(r"\s*\{\{((?!\{\{).)*\}\}\s*", re.DOTALL)
_LOOKS_LIKE_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*(\{\s*["%]|["\[]|[^\]]*\]\s*\Z))')
_ENDS_IN_TOJSON = re.compile(r"\|\s*tojson\b[^|]*\Z")
_PRELUDE = re.compile(r"\A(?:\s*(?:\{%[-+]?\s*set\s+[\w.]+\s*=.*?%\}|\{#.*?#\}))+", re.DOTALL)  # it prints nothing
_TEXT_TYPES = re.compile(r"[/+-](json|ndjson|xml|yaml|javascript|urlencoded)$")
_FILE_TYPES = re.compile(r"(image|audio|video|font)/|application/(pdf|zip|gzip|rtf|msword|epub|vnd\.(openxml|oasis))")
FIRST_RETRY_SECONDS = 0.5  # doubled for each further retry
MAX_RETRY_SECONDS = 30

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


class _Request(NamedTuple):
    address: str
    headers: dict[str, str]
    body: bytes | None


class _Retryable(Failure):
    """A timeout or an HTTP status after which a retry may succeed."""


def advise_on_request(node: PlannedNode) -> Iterator[Problem]:
    yield from advise_on_url(node)
    if has_several_bodies(node.settings):
        yield setting_warning(node, "body", ONE_BODY)


def advise_on_url(node: PlannedNode) -> Iterator[Problem]:
    """Warns if no service is wired in, and the URL starts with neither a scheme nor a template tag."""
    url = node.settings["url"].strip()
    if any(wire.target_port == SERVICE_PORT.name for wire in node.wires_in) or re.match(
        r"https?://[^/\s]|\{", url, re.I
    ):
        return
    mended = {"url": f"https://{url}"} if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)", url) else None
    cause = _("It needs a URL that starts with http:// or https://, or an HTTP service wired in.")
    yield setting_warning(node, "url", cause, mended=mended)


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
        return await _with_retries(step, await render_request(), retries if is_safe_to_repeat else 0)

    return await step.once(work, effect=method not in ("GET", "HEAD"))


async def _with_retries(step: Step, request: _Request, retries: int) -> Value:
    from graphs.providers.outbound import Unreachable

    for attempt in range(retries):
        try:
            return await _send(step, request)
        except (_Retryable, Unreachable) as failure:
            step.note(_("Try %(number)s failed. %(cause)s", number=attempt + 1, cause=failure.sentence))
            await asyncio.sleep(min(FIRST_RETRY_SECONDS * 2**attempt, MAX_RETRY_SECONDS))
    return await _send(step, request)


async def _render_request(step: Step, names: dict[str, Value], optional: OptionalParameters) -> _Request:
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
        return _Request(optional.url(address), headers | kind if settings["form"] else kind | headers, upload[0])
    body = await _body(optional.template(settings["body"]), headers, names, optional)
    return _Request(optional.url(address), headers, None if body is None else body.encode(errors="replace"))


async def _send(step: Step, request: _Request) -> Value:
    from graphs.providers import outbound

    settings, service = step.settings, await wired_service(step)
    address, headers, body = request.address, dict(request.headers), request.body
    if service:
        address = str(under(service, address))
        headers.pop("Host", None)  # behind a shared proxy, it would choose who gets the credential
        headers |= credential(service)
    reach = service.reach if service else await services_of(step).reach()
    try:
        async with (
            asyncio.timeout(settings["timeout"]),
            outbound.request(settings["method"], address, reach, headers=headers, body=body, idle_seconds=300) as reply,
        ):
            content = await outbound.read(reply)
    except TimeoutError:
        raise _Retryable(
            _("There was no whole response within %(seconds)s seconds.", seconds=settings["timeout"])
        ) from None
    is_error = reply.status >= 400
    if content and not is_error and await in_thread(_is_binary, content, reply.content_type, reply.charset):
        return await _as_file(step, service, name_of(reply), content)
    text = await in_thread(_decode, content, reply.charset)
    value = text
    if "json" in reply.content_type and text.strip():
        try:
            value = parse_json(text)
        except ValueError as error:
            if reply.content_type.endswith(("/json", "+json")) and not is_error:  # JSON Lines, say, stays text
                raise Failure(_("The response is marked as JSON, but is not valid: %(cause)s.", cause=error)) from None
    value = without_secret(service, value, is_error)
    if is_error:
        detail = as_text(value)[:300].strip() or reply.reason
        kind = _Retryable if reply.status in (408, 429) or reply.status >= 500 else Failure
        raise kind(_("The server answered %(status)s: %(text)s", status=reply.status, text=detail))
    return value


def _is_binary(content: bytes, kind: str, charset: str | None) -> bool:
    if kind.startswith("text/") or _TEXT_TYPES.search(kind):
        return False
    return bool(_FILE_TYPES.match(kind)) or content.startswith(b"%PDF-") or (not charset and text_of(content) is None)


async def _as_file(step: Step, service: HttpService | None, name: str, content: bytes) -> Value:
    """Stores a binary response as a file. One that cannot be read is stored with no text."""
    try:
        whole = await read_attachment(name, content)
    except PassingFailure:
        raise
    except Failure as failure:
        whole = Whole(caution=str(failure))
    if not (whole.text or whole.picture):  # such as an archive, which was probably not fetched to be read
        step.note(_("“%(node)s”: %(cause)s", node=name, cause=whole.caution))
        whole = whole._replace(caution="")
    whole = whole._replace(text=without_secret(service, whole.text))
    file = await services_of(step).files.keep(without_secret(service, name), content, whole)
    if whole.caution:  # the file's name may be private, so it is no part of what a visitor is told
        cause = _("“%(node)s”: %(cause)s", node=file["name"], cause=without_secret(service, whole.caution))
        step.note(_("A file that was fetched may not have been read in full."), in_chat=True, cause=cause)
    return file | {"text": whole.text}


def _decode(content: bytes, charset: str | None) -> str:
    if not charset:
        return text_of(content) or content.decode(errors="replace")
    try:
        return decode_as(content, charset)
    except LookupError:
        raise Failure(_("The response has the unknown encoding “%(name)s”.", name=charset)) from None


async def wired_service(step: Step) -> HttpService | None:
    if "service" not in step.inputs:
        return None
    handle = step.inputs["service"]
    if not (isinstance(handle, dict) and isinstance(handle.get("service"), str)):
        raise Failure(_("The port “service” takes the value of an HTTP service node."))
    return await services_of(step).http_service(handle["service"])


def credential(service: HttpService) -> dict[str, str]:
    # A bare token in Authorization is a bearer token; one with a space already names its scheme.
    bare = service.header.lower() == "authorization" and " " not in service.secret
    return {service.header.title(): f"Bearer {service.secret}" if bare else service.secret} if service.secret else {}


def without_secret(service: HttpService | None, value: Value, is_error: bool = False) -> Value:
    """Masks the service's secret in a value. JSON must be parsed first, since escapes could hide the secret."""
    if not (service and service.secret.strip()):
        return value
    clean = partial(without_secret, service, is_error=is_error)
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(clean, value))
    return mask(service.secret.split()[-1], value, is_error) if isinstance(value, str) else value


def under(service: HttpService, address: str) -> "URL":
    """Resolves an address against the service's URL. Raises Failure outside it, where the credential must not go."""
    from graphs.providers.outbound import parse_url

    base = parse_url(service.base_url)
    if not address:
        return base
    root = str(base.with_query(None)).rstrip("/")
    if not re.match(r"https?://", address, re.I):
        address = root + (address if address.startswith("?") else f"/{address.lstrip('/')}")
    url = parse_url(address)
    inside = f"{url.path}/".startswith(f"{base.path.rstrip('/')}/") and ".." not in url.path.split("/")
    if url.origin() != base.origin() or not inside:
        raise Failure(_("The URL lies outside the address of its service."))
    return url.update_query(base.query) if base.query else url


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
