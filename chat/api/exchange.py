"""One HTTP request and its response, straight on ASGI.

Django would give each streamed answer a thread for as long as it lasts, and hop to it once per middleware.
"""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from chat.api.protocol import ApiError

BODY_BYTES = 30_000_000
# No cookie counts here, so a page can do only what the token that it holds allows.
_ANY_SITE = {"access-control-allow-origin": "*", "access-control-expose-headers": "x-should-retry, www-authenticate"}

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]


class HttpExchange:
    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope = scope
        self.streaming = False
        self._receive = receive
        self._send = send

    @property
    def token(self) -> str:
        scheme, _, token = self.header("authorization").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    @property
    def is_rebound(self) -> bool:
        """Whether a browser sent it to a name that is not this server's, as after DNS rebinding."""
        host = split_domain_port(self.header("host"))[0]
        return bool(self.header("origin")) and not validate_host(host, settings.ALLOWED_HOSTS)

    def header(self, name: str) -> str:
        return dict(self.scope["headers"]).get(name.encode(), b"").decode("latin-1")

    async def body(self, limit: int = BODY_BYTES) -> bytes:
        body, more = bytearray(), True
        while more:
            message = await self._receive()
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                raise ApiError(413, f"The body is larger than {limit / 10**6:g} MB.", "request_too_large")
        return bytes(body)

    async def hung_up(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def respond(self, value: object, status: int = 200, challenge: str = "Bearer") -> None:
        body = json.dumps(value).encode()
        # OpenAI's clients would otherwise run a failed graph twice more, with whatever it does outside.
        extra = (
            {"x-should-retry": "false"} if status >= 500 else {"www-authenticate": challenge} if status == 401 else {}
        )
        await self._start(status, {"content-type": "application/json", "content-length": str(len(body))} | extra)
        await self._send({"type": "http.response.body", "body": body})

    async def allow_browsers(self) -> None:
        """Answers the question that a browser asks before a page of another site may call."""
        allowed = {
            "access-control-allow-methods": "GET, POST",
            "access-control-allow-headers": self.header("access-control-request-headers"),
            "access-control-max-age": "86400",
        }
        await self._start(204, allowed)
        await self._send({"type": "http.response.body", "body": b""})

    async def send_to_any_site(self, message: Any) -> None:
        """For a library that writes the response itself."""
        if message["type"] == "http.response.start":
            message = message | {"headers": [*message.get("headers", ()), *_encoded(_ANY_SITE)]}
        await self._send(message)

    async def write(self, text: str, last: bool = False) -> None:
        """Writes to the stream of events, which begins with the first call."""
        if not self.streaming:
            self.streaming = True
            await self._start(
                200, {"content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no"}
            )
        await self._send({"type": "http.response.body", "body": text.encode(), "more_body": not last})

    async def fail(self, error: ApiError) -> None:
        await (self.write(event(error.body), last=True) if self.streaming else self.respond(error.body, error.status))

    async def _start(self, status: int, headers: dict[str, str]) -> None:
        await self._send({"type": "http.response.start", "status": status, "headers": _encoded(headers | _ANY_SITE)})


def _encoded(headers: dict[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode()) for name, value in headers.items()]


def event(value: object) -> str:
    return f"data: {json.dumps(value)}\n\n"


def route_of(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path") or "")


def site_of(scope: Scope) -> str:
    """The server's address as this caller knows it, with no slash at its end."""
    host = dict(scope["headers"]).get(b"host", b"localhost").decode("latin-1")
    return settings.PUBLIC_URL or f"{scope.get('scheme', 'http')}://{host}{scope.get('root_path') or ''}"
