"""A model server on loopback that does as a test says. With nothing scripted, it echoes word by word."""

import asyncio
import json
import re
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field

from aiohttp import web

KEY = "sk-marker-5521"
DROP = object()  # in a script: the connection breaks here


class Pause(threading.Event):
    """In a script: the stream waits here until the test calls `set`."""


class Beat(Pause):
    """A pause that ends by itself, a moment after the stream reaches it."""

    def __init__(self, seconds):
        super().__init__()
        self._seconds, self._reached = seconds, None

    def is_set(self):
        self._reached = self._reached or time.monotonic()
        return time.monotonic() - self._reached > self._seconds


@dataclass
class Refuse:
    status: int
    message: str = "scripted refusal"
    headers: dict = field(default_factory=dict)
    body: object = None  # in place of the usual form: JSON, or plain text


@dataclass
class Seen:
    path: str
    query: str
    body: dict
    headers: dict
    closed_early: threading.Event = field(default_factory=threading.Event)


def tool_call(name, arguments, call_id="call_1", index=0):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"tool_calls": [{"index": index, "id": call_id, "type": "function", "function": function}]}


class Provider:
    """A script is a list of pieces: text, a delta as a dict, raw bytes, a Pause, DROP, or a lone Refuse."""

    def __init__(self):
        self.reset()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._runner = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"
        self.environment = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, "PROVOD_MODEL": "scripted"}

    def reset(self):
        self.seen = []
        self.usage = {"prompt_tokens": 11, "completion_tokens": 7}
        self.slots = None  # it answers 429 while so many streams are open
        self.open = self.most_open = 0
        self.models = None  # a list of them, which is then given whatever is scripted
        self.headers = {}  # of each stream
        self.respond = None  # a function from a request's body to a script, or to None for the usual
        self._scripts = deque()

    def script(self, *pieces):
        """Queues the reply to one request."""
        self._scripts.append(pieces)

    @property
    def requests(self):
        return [seen.body for seen in self.seen if "stream" in seen.body]

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _start(self):
        app = web.Application(client_max_size=10**8)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    async def _handle(self, request):
        body = await request.json() if request.can_read_body else {}
        self.seen.append(seen := Seen(request.path, request.query_string, body, dict(request.headers)))
        if request.path.endswith("/models") and self.models is not None:
            return web.json_response({"data": self.models})
        pieces = (self.respond and self.respond(body)) or (self._scripts.popleft() if self._scripts else None)
        if pieces and isinstance(refusal := pieces[0], Refuse):
            if isinstance(refusal.body, str):
                return web.Response(text=refusal.body, status=refusal.status)
            error = refusal.body or {"error": {"message": refusal.message}}
            return web.json_response(error, status=refusal.status, headers=refusal.headers)
        if "stream" not in body:
            return web.json_response(self._plain_answer(request.path, body))
        if self.slots is not None and self.open >= self.slots:
            return web.json_response({"error": {"message": "Too many requests at once."}}, status=429)
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        try:
            return await self._stream(request, pieces or self._echo(body))
        except (asyncio.CancelledError, ConnectionError):
            seen.closed_early.set()
            raise
        finally:
            self.open = max(0, self.open - 1)  # it may have been reset meanwhile

    def _plain_answer(self, path, body):
        if path.endswith("/embeddings"):
            return {
                "data": [{"index": index, "embedding": _bag_of_words(text)} for index, text in enumerate(body["input"])]
            }
        if path.endswith("/rerank"):
            asked = set(body["query"].lower().split())
            scores = [len(asked & set(text.lower().split())) for text in body["documents"]]
            return {"results": [{"index": index, "relevance_score": score} for index, score in enumerate(scores)][::-1]}
        return {"data": [{"id": "scripted"}, {"id": "scripted-embedding"}]}

    def _echo(self, body):
        last = body["messages"][-1]
        return re.findall(r"\s*\S+", f"{'tool said' if last['role'] == 'tool' else 'echo'}: {last['content']}")

    async def _stream(self, request, pieces):
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"} | self.headers)
        await response.prepare(request)
        for piece in pieces:
            if piece is DROP:
                request.transport.close()
                return response
            if isinstance(piece, Pause):
                while not piece.is_set():
                    await asyncio.sleep(0.005)
            elif isinstance(piece, bytes):
                await response.write(piece)
            else:
                await response.write(
                    sse({"choices": [{"delta": piece if isinstance(piece, dict) else {"content": piece}}]})
                )
        if request.path.endswith("/chat/completions"):
            await response.write(sse({"choices": [{"delta": {}, "finish_reason": "stop"}]}))
            await response.write(sse({"choices": [], "usage": self.usage}) + b"data: [DONE]\n\n")
        return response


def finish(reason, **delta):
    """In a script: the chunk that ends a reply."""
    return sse({"choices": [{"delta": delta, "finish_reason": reason}]})


def sse(event):
    return f"data: {json.dumps(event)}\n\n".encode()


def _bag_of_words(text):
    vector = [0.0] * 64
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % 64] += 1
    return vector
