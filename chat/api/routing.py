"""Sends a request to one of the three ways in for programs, or else to the pages. No cookie counts in the three."""

from collections.abc import Awaitable, Callable
from importlib import import_module

from chat.api.exchange import Receive, Scope, Send, route_of
from chat.api.openai import endpoint
from graphs.engine.fairness import in_thread

Application = Callable[..., Awaitable[None]]

_loaded: dict[str, Application] = {}


def with_api(pages: Application) -> Application:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        route = route_of(scope)
        chosen: Application
        if route.startswith(endpoint.PREFIX):
            chosen = endpoint.application
        elif route.startswith("/api/"):
            chosen = await _application_of("chat.api.rest.application")
        elif route.rstrip("/") == "/mcp":
            chosen = await _application_of("chat.api.mcp.server")
        elif route.startswith(("/mcp/oauth/", "/.well-known/")):
            chosen = await _application_of("chat.api.mcp.oauth")
        else:
            chosen = pages
        await chosen(scope, receive, send)

    return application


async def _application_of(module: str) -> Application:
    """Their libraries are large, so they are loaded on first use, and off the event loop."""
    if module not in _loaded:
        _loaded[module] = (await in_thread(import_module, module)).application
    return _loaded[module]
