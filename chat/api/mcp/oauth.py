"""The OAuth routes that a client calls: discovery, and the SDK's handlers to register, get tokens and revoke."""

from typing import Any

from django.db import DatabaseError
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.settings import ClientRegistrationOptions
from starlette.formparsers import MultiPartException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from chat.api.exchange import HttpExchange, Receive, Scope, Send, route_of, site_of
from chat.api.mcp import discovery
from chat.api.mcp.oauth_store import OAuthStore
from chat.api.protocol import ApiError
from chat.oauth import addresses, clients
from graphs.infra import rate_limits
from graphs.infra.database import in_transaction
from graphs.infra.outages import outage_of

BODY_BYTES = 20_000


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    exchange = HttpExchange(scope, receive, send)
    if scope["method"] == "OPTIONS":
        return await exchange.allow_browsers()
    try:
        response = await _answer(exchange)
    except DatabaseError as error:
        if not (sentence := outage_of(error)):
            raise
        response = _error(503, "temporarily_unavailable", str(sentence))
    response.headers["cache-control"] = "no-store"
    return await response(scope, receive, exchange.send_to_any_site)


async def _answer(exchange: HttpExchange) -> Response:
    scope = exchange.scope
    route, site = route_of(scope).rstrip("/"), site_of(scope)
    visitor = rate_limits.visitor((scope.get("client") or [""])[0])
    if not rate_limits.admit_client(visitor):
        return _error(429, "temporarily_unavailable", "That is too many requests. Wait a few seconds.")
    if document := discovery.document_at(route, site, scope.get("root_path") or ""):
        return JSONResponse(document)
    if (action := route.removeprefix("/mcp/oauth/")) not in ("register", "token", "revoke"):
        return _error(404, "invalid_request", "There is nothing at this address.")
    if scope["method"] != "POST":
        return _error(405, "invalid_request", "Use POST.", allow="POST")
    try:
        request = _request_with(await exchange.body(BODY_BYTES), scope)
    except ApiError:
        return _error(413, "invalid_request", f"The body is larger than {BODY_BYTES // 1000} KB.")
    return await (_register(request, visitor) if action == "register" else _give_or_revoke(request, action, site))


async def _register(request: Request, visitor: str) -> Response:
    if not await in_transaction(clients.admit_registration, visitor):
        return _error(429, "temporarily_unavailable", "Too many clients have registered from here. Wait an hour.")
    store: Any = OAuthStore()
    return await RegistrationHandler(store, ClientRegistrationOptions(enabled=True)).handle(request)


async def _give_or_revoke(request: Request, action: str, site: str) -> Response:
    if not request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        return _error(400, "invalid_request", "Send the body as application/x-www-form-urlencoded.")
    try:
        form = await request.form()
    except MultiPartException as error:
        return _error(400, "invalid_request", error.message)
    if not all(addresses.is_our_resource(str(each), site) for each in form.getlist("resource")):
        return _error(400, "invalid_target", f"Tokens are issued only for {site}/mcp.")
    store: Any = OAuthStore(str(form.get("scope", "")))
    handler = TokenHandler if action == "token" else RevocationHandler
    return await handler(store, ClientAuthenticator(store)).handle(request)


def _request_with(body: bytes, scope: Scope) -> Request:
    async def receive() -> dict[str, Any]:
        return {"type": "http.request", "body": body}

    return Request(scope, receive)


def _error(status: int, code: str, description: str, **headers: str) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status, headers)
