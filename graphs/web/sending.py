"""Sends a node's request, with its service's credential, and reads the response into a value."""

import asyncio
import re
from typing import TYPE_CHECKING, NamedTuple

from graphs.credentials.service import Credential, HttpService, Rejection, without_secret
from graphs.documents.decoding import decode_as, text_of
from graphs.documents.reading import Whole
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, PassingFailure, _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text, parse_json
from graphs.inputs.attaching import read_attachment
from graphs.nodes.support.services import service_of, services_of
from graphs.providers.addresses import Reach
from graphs.web.pages import name_of

if TYPE_CHECKING:
    from aiohttp import ClientResponse

_TEXT_TYPES = re.compile(r"[/+-](json|ndjson|xml|yaml|javascript|urlencoded)$")
_FILE_TYPES = re.compile(r"(image|audio|video|font)/|application/(pdf|zip|gzip|rtf|msword|epub|vnd\.(openxml|oasis))")
FIRST_RETRY_SECONDS = 0.5  # doubled for each further retry
MAX_RETRY_SECONDS = 30


class Request(NamedTuple):
    method: str
    address: str  # with a service, it may be a path under its address
    headers: dict[str, str]
    body: bytes | None


class _Retryable(Failure):
    """A timeout or an HTTP status after which a retry may succeed."""


async def send_request(step: Step, request: Request, retries: int = 0) -> Value:
    """The response's JSON value, or its text, or else a file. The step has a setting `timeout`. Raises Failure.

    Call it within `step.once`, which asks the person to sign in if the service needs that.
    """
    from graphs.providers.outbound import Unreachable

    for attempt in range(retries):
        try:
            return await _send(step, request)
        except (_Retryable, Unreachable) as failure:
            step.note(_("Try %(number)s failed. %(cause)s", number=attempt + 1, cause=failure.sentence))
            await asyncio.sleep(min(FIRST_RETRY_SECONDS * 2**attempt, MAX_RETRY_SECONDS))
    return await _send(step, request)


async def _send(step: Step, request: Request) -> Value:
    seconds, service = step.settings["timeout"], await service_of(step)
    if not service:
        reply, content = await _exchange(request, Credential({}), await services_of(step).reach(), seconds)
        return await _value_of(step, None, reply, content)
    # Behind a shared proxy, Host would choose who gets the credential.
    headers = {name: value for name, value in request.headers.items() if name.lower() != "host"}
    request = request._replace(address=str(service.under(request.address)), headers=headers)
    credential = await service.credential()
    reply, content = await _exchange(request, credential, service.reach, seconds)
    # A redirect to a GET says that the service has acted already, and another origin was given no token.
    is_its_own = reply.method == request.method and reply.url.origin() == service.under("").origin()
    if reply.status == 401 and credential.token and is_its_own:
        credential = await service.credential(Rejection(credential.token, {}))
        reply, content = await _exchange(request, credential, service.reach, seconds)
    return await _value_of(step, service, reply, content)


async def _exchange(
    request: Request, credential: Credential, reach: Reach, seconds: float
) -> tuple["ClientResponse", bytes]:
    from graphs.providers import outbound

    headers = {name.title(): value for name, value in request.headers.items()} | credential.headers
    address = credential.added_to(request.address)
    try:
        async with (
            asyncio.timeout(seconds),
            outbound.request(
                request.method,
                address,
                reach,
                headers=headers,
                body=request.body,
                idle_seconds=300,
                secret_pair=credential.query,
            ) as reply,
        ):
            return reply, await outbound.read(reply)
    except TimeoutError:
        raise _Retryable(_("There was no whole response within %(seconds)s seconds.", seconds=seconds)) from None


async def _value_of(step: Step, service: HttpService | None, reply: "ClientResponse", content: bytes) -> Value:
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
        detail = as_text(value)[:300].strip() or without_secret(service, reply.reason, True)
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
