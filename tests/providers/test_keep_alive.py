"""What only keeps a connection open does not put a provider's timeout off."""

import asyncio
import itertools
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.engine.phrases import Failure
from graphs.providers import client
from graphs.providers.addresses import ANYWHERE
from graphs.providers.connection import Connection
from graphs.providers.messages import UNWATCHED, ChatRequest
from tests.support.provider import finish, sse

STREAM = "text/event-stream"


@asynccontextmanager
async def dripping(content_type, pieces, timeout):
    async def handle(request):
        await (response := web.StreamResponse(headers={"Content-Type": content_type})).prepare(request)
        for piece in pieces:
            await response.write(piece)
            await asyncio.sleep(0.01)
        return response

    async with RawTestServer(handle) as server, asyncio.timeout(10):
        yield Connection(
            "slow", "compatible", base_url=str(server.make_url("/v1")), reach=ANYWHERE, idle_seconds=timeout
        )


async def ask(connection):
    request = ChatRequest(model="any", messages=[{"role": "user", "content": "hi"}])
    texts = []
    listener = SimpleNamespace(has_output=False, text=texts.append, reasoning=texts.append)
    await client.chat(connection, request, listener, UNWATCHED, [])
    return "".join(texts)


@pytest.mark.parametrize(
    ("content_type", "filler"),
    [
        (STREAM, b": PROCESSING\n\n"),
        (STREAM, b'event: ping\ndata: {"type": "ping"}\n\n'),
        (STREAM, b'data: {"type":"keepalive","sequence_number":3}\n\n'),
        (STREAM, b"data:\n\n"),
        (STREAM, sse({"choices": [{"delta": {"role": "assistant", "content": ""}}]})),
        (STREAM, sse({"choices": []})),
        ("application/json", b"\n"),
    ],
)
async def test_keep_alives_alone_time_out(content_type, filler):
    async with dripping(content_type, itertools.repeat(filler), timeout=0.1) as connection:
        with pytest.raises(Failure, match="did not answer in time"):
            await ask(connection)


async def test_an_answer_that_goes_on_may_outlast_the_timeout():
    pieces = [sse({"choices": [{"delta": {"content": "a"}}]})] * 120 + [finish("stop"), b"data: [DONE]\n\n"]
    async with dripping(STREAM, pieces, timeout=1) as connection:
        assert await ask(connection) == "a" * 120
