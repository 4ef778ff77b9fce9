import asyncio
import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Names, Reference
from graphs.engine.step import Step
from graphs.nodes.support.services import HttpService, services_of
from graphs.nodes.support.tools import EXTENSION_OUT, Arguments, Tool
from graphs.nodes.support.web import SERVICE_PORT, advise_on_url, credential, under, wired_service, without_secret


async def resolve(step: Step) -> list[Tool]:
    service = await wired_service(step)
    with _masked(service):
        return await _open(step, service)


@contextmanager
def _masked(service: HttpService | None) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise Failure(without_secret(service, str(failure), is_error=True)) from None


async def _open(step: Step, service: HttpService | None) -> list[Tool]:
    # The first import takes a second, which must not hold up other people's streams.
    await asyncio.to_thread(importlib.import_module, "graphs.nodes.support.mcp_session")
    from graphs.nodes.support.mcp_session import Session

    settings, services = step.settings, services_of(step)
    session = Session()
    step.on_end(session.close)
    if settings["server"]:
        await session.open_stdio(await services.stdio_server(settings["server"]))
    elif service:
        await session.open_http(str(under(service, settings["url"].strip())), credential(service), service.reach)
    elif settings["url"].strip():
        from graphs.providers.outbound import parse_url

        await session.open_http(str(parse_url(settings["url"].strip())), {}, await services.reach())
    else:
        raise Failure(_("It needs a URL, a service or a local server."))

    async def call(name: str, arguments: Arguments) -> str:
        with _masked(service):
            return without_secret(service, await session.call(name, arguments))

    async def call_once(name: str, arguments: Arguments) -> str:
        return await step.once(partial(call, name, arguments), effect=True)

    listed = {tool.name.replace(".", "_"): tool for tool in await session.tools()}  # a chosen name holds no dot
    if missing := [name for name in settings["tools"] if name not in listed]:
        raise Failure(
            _("The MCP server has no tool “%(name)s”. It has: %(tools)s.", name=missing[0], tools=", ".join(listed))
        )
    return [
        Tool(name, listed[name].description or "", listed[name].input_schema, partial(call_once, listed[name].name))
        for name in settings["tools"] or listed
    ]


NODE = NodeType(
    key="tool_mcp",
    title=_("MCP server"),
    icon="plug",
    role=Role.CONFIG,
    help=_("Gives an agent the tools of an MCP server. For one that needs a credential, wire in an HTTP service."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(
        Line("url", _("URL"), placeholder="https://example.com/mcp", help=_("A server that speaks streamable HTTP.")),
        Reference("server", _("Or a local server"), to="stdio", help=_("One that the server's administrator defined.")),
        Names("tools", _("Tools"), help=_("Empty: all.")),
    ),
    glance="url",
    run=resolve,
    advise=lambda node: () if node.settings["server"] else advise_on_url(node),
)
