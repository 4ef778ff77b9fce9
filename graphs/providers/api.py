"""Calls to a provider's HTTP API: credentials, and streams of events."""

import asyncio
import json
import logging
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

import msgspec

from graphs.engine.fairness import current_client
from graphs.engine.phrases import Failure, _
from graphs.engine.shapes import Malformed, as_shape
from graphs.providers import outbound, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import Listener
from graphs.providers.presets import COMPATIBLE, MESSAGES, PROVIDERS

if TYPE_CHECKING:
    from aiohttp import ClientResponse

logger = logging.getLogger(__name__)

ANTHROPIC_VERSION = "2023-06-01"  # under the next, no model takes a temperature
JSON_LINES = "application/x-ndjson"  # Ollama streams these, and all others server-sent events
STREAM_BYTES = 200_000_000
UNHURRIED_STREAMS = 10
GATHERING_PER_STREAM = 0.002  # seconds
LONGEST_GATHERING = 0.25
LONGEST_FOR_OTHERS = 0.06  # what other people's streams can add to one's own

# An event with nothing to say, as Anthropic's `ping` and OpenAI's `keepalive`.
_KEEP_ALIVE = re.compile(rb'$|\{\s*"type"\s*:\s*"(ping|keepalive)"')

_open_calls = 0
_open_calls_of: Counter[Hashable] = Counter()


@asynccontextmanager
async def call(
    connection: Connection, path: str, body: dict[str, Any] | None, headers: dict[str, str] | None = None
) -> AsyncIterator["ClientResponse"]:
    """Inside it, an answer that `read` finds malformed becomes a sentence.

    A body that is no stream must come within the timeout, since some providers pad it with blank lines while they work.
    """
    global _open_calls
    async with (
        outbound.request(
            "GET" if body is None else "POST",
            connection.url_of(path),
            connection.reach,
            headers=_headers(connection, headers or {}),
            body=None if body is None else json.dumps(body).encode(),
            idle_seconds=connection.idle_seconds,
        ) as response,
        asyncio.timeout(None if is_a_stream(response) else connection.idle_seconds),
    ):
        if response.status >= 400:
            error = refusals.error_in(await outbound.read(response), response.content_type, response.reason or "")
            raise refusals.refusal(connection, error, response.status, response.headers)
        _open_calls += 1
        _open_calls_of[person := current_client.get()] += 1
        try:
            yield response
        except Malformed as error:
            logger.debug("A malformed answer from %s: %s", connection.name, error)
            raise not_understood(connection) from error
        finally:
            _open_calls -= 1
            _open_calls_of[person] -= 1
            if not _open_calls_of[person]:
                del _open_calls_of[person]


def is_a_stream(response: "ClientResponse") -> bool:
    return response.ok and response.content_type in ("text/event-stream", JSON_LINES)


def read(content: bytes, shape: Any) -> Any:
    """A provider's JSON as a typed message. Raises Malformed."""
    # This runs for every token. msgspec's parser is several times as fast, but refuses what some providers send.
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return msgspec.json.decode(content, type=shape)
    try:
        value = json.loads(content.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError) as error:
        raise Malformed(str(error)) from None
    return as_shape(value, shape)


def tokens_in(usage: Any, *paths: str) -> int:
    """The sum of these counts. No answer fails over its usage, so one that cannot be read is none."""
    try:
        return sum(int(_at(usage, path) or 0) for path in paths)
    except (TypeError, ValueError, OverflowError):
        return 0


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


async def events(
    response: "ClientResponse", listener: Listener, idle_seconds: float, progress: Callable[[], int]
) -> AsyncIterator[list[bytes]]:
    """The data lines of a stream, as many at a time as have arrived, without keep-alives.

    Raises TimeoutError after `idle_seconds` in which they have not raised `progress()`.
    """
    prefix = b"" if response.content_type == JSON_LINES else b"data:"
    unfinished: list[bytes] = []
    chunks, clock = outbound.chunks(response, STREAM_BYTES), asyncio.get_running_loop().time
    deadline = clock() + idle_seconds
    while True:
        async with asyncio.timeout_at(deadline):
            if not (chunk := await anext(chunks, b"")):
                break
        unfinished.append(chunk)
        if b"\n" in chunk:
            *lines, rest = b"".join(unfinished).split(b"\n")
            unfinished = [rest]
            data = (line[len(prefix) :].strip() for line in lines if line.startswith(prefix))
            if news := [each for each in data if not _KEEP_ALIVE.match(each)]:
                before = progress()
                yield news
                if listener.has_output and _open_calls > UNHURRIED_STREAMS:
                    await _let_tokens_gather(response)
                if progress() > before:
                    deadline = clock() + idle_seconds
    if (last := b"".join(unfinished)).startswith(prefix):
        yield [last[len(prefix) :].strip()]


async def _let_tokens_gather(response: "ClientResponse") -> None:
    """A read and a send cost far more than a token does, so after the first a busy process takes several at a time."""
    if response.connection and (transport := response.connection.transport) and transport.is_reading():
        transport.pause_reading()
        try:
            for_own = min(LONGEST_GATHERING, GATHERING_PER_STREAM * _open_calls_of[current_client.get()])
            await asyncio.sleep(max(for_own, min(LONGEST_FOR_OTHERS, GATHERING_PER_STREAM * _open_calls)))
        finally:
            transport.resume_reading()


def cut_off(connection: Connection) -> Failure:
    return outbound.Unreachable(_("The connection “%(name)s” dropped before the answer ended.", name=connection.name))


def not_understood(connection: Connection) -> Failure:
    name = connection.name
    return Failure(
        _(
            "The connection “%(name)s” answered in a form that is not understood. Check its address and protocol.",
            name=name,
        )
    )


def _headers(connection: Connection, of_request: dict[str, str]) -> dict[str, str]:
    headers = {"Content-Type": "application/json", **of_request}
    key_header = PROVIDERS.get(connection.provider, PROVIDERS[COMPATIBLE]).key_header
    if connection.key:
        headers[key_header] = f"Bearer {connection.key}" if key_header == "Authorization" else connection.key
    if connection.accepts("").protocol == MESSAGES:
        headers["anthropic-version"] = ANTHROPIC_VERSION
        if connection.key:
            headers["x-api-key"] = connection.key
    if connection.is_builtin:
        headers["Connection"] = "close"  # llama.cpp drops a kept-alive connection after a stream
    for name, value in connection.headers:
        ours = next((each for each in headers if each.lower() == name.lower()), name)
        is_a_list = ours == "anthropic-beta" and ours in headers
        headers[ours] = f"{headers[ours]},{value}" if is_a_list else value
    return headers
