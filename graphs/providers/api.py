"""Calls to a provider's HTTP API: credentials, server-sent events, refusals and retries."""

import asyncio
import json
import logging
import re
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import unquote, urlsplit

from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.shapes import Malformed, as_shape
from graphs.providers import outbound
from graphs.providers.connection import Connection
from graphs.providers.masking import mask
from graphs.providers.messages import Listener, Progress

if TYPE_CHECKING:
    from aiohttp import ClientResponse

logger = logging.getLogger(__name__)

PAUSES = (0.5, 2.0, 5.0)  # seconds before each retry
LONGEST_PAUSE = 60
WRONG_MODEL = (400, 403, 404, 422, 501)  # how servers say that a model cannot do what was asked
STREAM_BYTES = 200_000_000
UNHURRIED_STREAMS = 10
GATHERING_PER_STREAM = 0.002  # seconds
LONGEST_GATHERING = 0.25

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|prompt is too long|too many tokens|input token count|maximum.*tokens.*input", re.I
)
Result = TypeVar("Result")

_open_calls = 0


class Refusal(Failure):
    def __init__(self, sentence: Phrase, status: int, retry_after: float | None = None) -> None:
        super().__init__(sentence)
        self.status = status
        self.retry_after = retry_after


class ContextOverflow(Failure):
    """The request is longer than the model can read."""


@asynccontextmanager
async def call(connection: Connection, path: str, body: dict[str, Any] | None) -> AsyncIterator["ClientResponse"]:
    """Inside it, an answer that `read` finds malformed becomes a sentence."""
    global _open_calls
    async with outbound.request(
        "GET" if body is None else "POST",
        connection.base_url + path,
        connection.reach,
        headers=_headers(connection),
        body=None if body is None else json.dumps(body).encode(),
        idle_seconds=connection.idle_seconds,
    ) as response:
        if response.status >= 400:
            raise refusal(connection, await _error_of(response), response.status, _retry_after(response))
        _open_calls += 1
        try:
            yield response
        except Malformed as error:
            logger.debug("A malformed answer from %s: %s", connection.name, error)
            sentence = _(
                "The connection “%(name)s” answered in a form that is not understood. Check its address.",
                name=connection.name,
            )
            raise Failure(sentence) from error
        finally:
            _open_calls -= 1


def read(content: bytes, shape: Any) -> Any:
    """A provider's JSON as a typed message. Raises Malformed."""
    try:
        # This runs for every token, and the codec utf-8-sig is written in Python.
        value = json.loads(content.removeprefix(BOM_UTF8).decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise Malformed(str(error)) from None
    return as_shape(value, shape)


def tokens_in(usage: Any, *names: str) -> int:
    """The sum of these counts. No answer fails over its usage, so one that cannot be read is none."""
    try:
        return sum(int(usage.get(name) or 0) for name in names) if isinstance(usage, dict) else 0
    except (TypeError, ValueError, OverflowError):
        return 0


async def events(response: "ClientResponse", listener: Listener) -> AsyncIterator[list[bytes]]:
    """The data lines of a stream of server-sent events, as many at a time as have arrived."""
    unfinished: list[bytes] = []
    async for chunk in outbound.chunks(response, STREAM_BYTES):
        unfinished.append(chunk)
        if b"\n" in chunk:
            *lines, rest = b"".join(unfinished).split(b"\n")
            unfinished = [rest]
            yield [line[5:].strip() for line in lines if line.startswith(b"data:")]
            if listener.heard and _open_calls > UNHURRIED_STREAMS:
                await _let_tokens_gather(response)
    if (last := b"".join(unfinished)).startswith(b"data:"):
        yield [last[5:].strip()]


async def _let_tokens_gather(response: "ClientResponse") -> None:
    """A read and a send cost far more than a token does, so after the first a busy process takes several at a time."""
    if response.connection and (transport := response.connection.transport) and transport.is_reading():
        transport.pause_reading()
        try:
            await asyncio.sleep(min(LONGEST_GATHERING, GATHERING_PER_STREAM * _open_calls))
        finally:
            transport.resume_reading()


def cut_off(connection: Connection) -> Failure:
    return outbound.Unreachable(_("The connection “%(name)s” dropped before the answer ended.", name=connection.name))


def refusal(connection: Connection, error: Any, status: int, retry_after: float | None = None) -> Failure:
    said = str(error.get("message") or error) if isinstance(error, dict) else str(error)
    password = urlsplit(connection.base_url).password or ""
    for secret in filter(None, (connection.key, password, unquote(password))):
        said = mask(secret, said, is_error=True)
    words = {"name": connection.name, "status": status, "said": " ".join(said.split())[:400].rstrip(".") or "–"}
    if status in (400, 413, 422, 500) and _TOO_LONG.search(str(error)):
        return ContextOverflow(_("The request is longer than the model can read: %(said)s.", **words))
    if status in (401, 403):
        sentence = _("The connection “%(name)s” refused its key (%(status)s): %(said)s.", **words)
    elif status == 404:
        sentence = _(
            "The connection “%(name)s” answered 404: %(said)s. Check its address, and the model's name.", **words
        )
    elif status == 429:
        sentence = _("The connection “%(name)s” is over its rate limit or quota: %(said)s.", **words)
    else:
        sentence = _("The connection “%(name)s” answered with an error (%(status)s): %(said)s.", **words)
    return Refusal(sentence, status, retry_after)


async def with_retries(
    attempt: Callable[[], Awaitable[Result]], progress: Progress, may_retry: Callable[[], bool] = lambda: True
) -> Result:
    for pause in PAUSES:
        try:
            return await attempt()
        except (Refusal, outbound.Unreachable) as failure:
            if isinstance(failure, Refusal):
                if failure.status not in (408, 409, 429) and failure.status < 500:
                    raise
                pause = pause if failure.retry_after is None else failure.retry_after
            if pause > LONGEST_PAUSE or not may_retry():
                raise
            progress(_("%(cause)s Retrying in %(seconds)s s…", cause=failure.sentence, seconds=f"{pause:.2g}"))
            await asyncio.sleep(pause)
            progress("")
    return await attempt()


def _headers(connection: Connection) -> dict[str, str]:
    headers = {"Content-Type": "application/json"}
    if connection.provider == "anthropic":
        return headers | {"x-api-key": connection.key, "anthropic-version": "2023-06-01"}
    if connection.is_builtin:
        headers["Connection"] = "close"  # llama.cpp drops a kept-alive connection after a stream
    return headers | ({"Authorization": f"Bearer {connection.key}"} if connection.key else {})


async def _error_of(response: "ClientResponse") -> Any:
    try:
        body = json.loads(await outbound.read(response))
    except ValueError:
        return response.reason
    body = body[0] if isinstance(body, list) and body else body  # Gemini wraps its error in a list
    return body.get("error") or body.get("detail") or body if isinstance(body, dict) else body


def _retry_after(response: "ClientResponse") -> float | None:
    header = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    return None
