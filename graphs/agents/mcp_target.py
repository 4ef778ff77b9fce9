"""Which MCP server a node means, and the settings by which it says so."""

import importlib
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from graphs.credentials.service import HttpService, Unauthorized, masking_failures, without_secret
from graphs.engine import limits
from graphs.engine.checker import setting_warning
from graphs.engine.declaration import Settings
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Line, Number, Reference
from graphs.nodes.support.offers import Offer
from graphs.nodes.support.services import SERVICE_CONNECTION, Services, advise_on_url, service_of_node

if TYPE_CHECKING:
    from graphs.agents.mcp_session import Session

LISTING_SECONDS = 30

SERVER_SETTINGS = (
    SERVICE_CONNECTION,
    Line(
        "url",
        _("Or a URL"),
        placeholder="https://example.com/mcp",
        help=_("Of a server that needs no credential. With a connection, a path under its address."),
    ),
    Reference("server", _("Or a local server"), to="stdio", help=_("One that the server's administrator defined.")),
)
SERVER_NAMED_BY = tuple(setting.name for setting in SERVER_SETTINGS)
TIMEOUT = Number(
    "timeout", _("Timeout, seconds"), 120, minimum=1, maximum=limits.RUN_SECONDS, help=_("How long one call may take.")
)
_NO_SERVER = _("It needs a connection, a URL or a local server.")


class Target(NamedTuple):
    key: Hashable  # its address, with all that decides whether it can be reached
    connect: Callable[["Session"], Awaitable[None]]
    service: HttpService | None = None


async def target_of(settings: Settings, service: HttpService | None, services: Services) -> Target:
    """Raises Failure for a fault in the settings. Nothing is sent yet."""
    from graphs.providers.outbound import parse_url

    url = settings["url"].strip()
    if settings["server"]:
        local = await services.stdio_server(settings["server"])
        return Target((*local.command, *local.environment.items()), lambda session: session.open_stdio(local))
    if service:
        return target_at(service, url)
    if not url:
        raise Failure(_NO_SERVER)
    address, reach = str(parse_url(url)), await services.reach()
    return Target((address, reach), lambda session: session.open_http(address, reach, None))


def target_at(service: HttpService, path: str = "") -> Target:
    address = str(service.under(path))
    key = address, service.secret, service.reach
    return Target(key, lambda session: session.open_http(address, service.reach, service), service)


async def new_session(call_seconds: float) -> "Session":
    # The first import takes a second, which must not hold up other people's streams.
    module: Any = await in_thread(importlib.import_module, "graphs.agents.mcp_session")
    return module.Session(call_seconds)


@asynccontextmanager
async def opened(target: Target) -> AsyncIterator["Session"]:
    """For a page. The session has listed its tools. Raises Failure."""
    session = await new_session(LISTING_SECONDS)
    try:
        await target.connect(session)
        await session.list_tools()
        yield session
    finally:
        session.close()


async def challenge_of(service: HttpService) -> dict[str, str] | None:
    """The parameters of the 401 with which it turns this service's requests away, if it does. Raises Failure."""
    try:
        async with opened(target_at(service)):
            return None
    except Unauthorized as refusal:
        return refusal.challenge
    except Failure as failure:
        advice = _("Check the address: it is the server's whole endpoint, which often ends in /mcp or /sse.")
        raise Failure(f"{without_secret(service, str(failure), True)} {advice}") from None


async def offers_at(target: Target) -> list[Offer]:
    with masking_failures(target.service):
        async with opened(target) as session:
            offers = list(map(offer_of, session.tools.values()))
    return [each._replace(description=without_secret(target.service, each.description)) for each in offers]


async def offers_of(node: PlannedNode, services: Services) -> list[Offer]:
    service = await service_of_node(node, services)
    return await offers_at(await target_of(node.settings, service, services))


def offer_of(tool: Any) -> Offer:
    only_reads = bool(tool.annotations and tool.annotations.read_only_hint)
    return Offer(tool.name, tool.description or tool.title or "", tool.input_schema, only_reads)


def advise_on_server(node: PlannedNode) -> Iterable[Problem]:
    if node.settings["server"] or node.settings["connection"]:
        return ()
    problems = advise_on_url(node)
    return (
        problems
        if node.settings["url"].strip()
        else [setting_warning(node, "connection", _NO_SERVER) for _each in problems]
    )
