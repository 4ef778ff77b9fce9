import importlib
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from graphs.agents.mcp_content import links_in
from graphs.engine import limits
from graphs.engine.declaration import NodeType, Role
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Names, Number, Reference
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.nodes.support.services import HttpService, services_of
from graphs.nodes.support.tools import EXTENSION_OUT, Arguments, Tool, one_string
from graphs.web.request import SERVICE_PORT, advise_on_url, credential, under, wired_service, without_secret

if TYPE_CHECKING:
    from graphs.agents.mcp_session import Session


class ToolNames(Names):
    """A server names its tools as it likes, so they need not be names by our own rule."""

    def check_kind(self, value: Value) -> None:
        if not (isinstance(value, list) and all(isinstance(name, str) and name for name in value)):
            raise Failure(_("It must be a list of names."))


async def resolve(step: Step) -> list[Tool]:
    service = await wired_service(step)
    with _masked(service):
        return await _Server(step, service, await _open(step, service)).tools()


@contextmanager
def _masked(service: HttpService | None) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise Failure(without_secret(service, str(failure), is_error=True)) from None


async def _open(step: Step, service: HttpService | None) -> "Session":
    # The first import takes a second, which must not hold up other people's streams.
    await in_thread(importlib.import_module, "graphs.agents.mcp_session")
    from graphs.agents.mcp_session import Session

    settings, services = step.settings, services_of(step)
    session = Session(settings["timeout"])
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
    return session


class _Server:
    """An open session, as tools for one step."""

    def __init__(self, step: Step, service: HttpService | None, session: "Session") -> None:
        self._step = step
        self._service = service
        self._session = session
        self._linked: set[str] = set()
        self._unlocked: list[Tool] = []  # gains the reader of links with the first link

    async def tools(self) -> list[Tool]:
        listed = {tool.name: tool for tool in await self._session.tools()}
        # A tool can also be chosen as the model and the trace call it, with “_” for each dot.
        known = {name.replace(".", "_"): tool for name, tool in listed.items()} | listed
        names = self._step.settings["tools"] or listed
        if missing := [name for name in names if name not in known]:
            raise Failure(
                _("The MCP server has no tool “%(name)s”. It has: %(tools)s.", name=missing[0], tools=", ".join(listed))
            )
        chosen = {known[name].name: known[name] for name in names}
        guidance = without_secret(self._service, self._session.instructions)
        return [
            Tool(
                name,
                tool.description or tool.title or "",
                tool.input_schema,
                partial(self._call, name, is_read_only=bool(tool.annotations and tool.annotations.read_only_hint)),
                unlocks=self._unlocked,
                guidance=guidance,
            )
            for name, tool in chosen.items()
        ]

    async def _call(self, name: str, arguments: Arguments, is_read_only: bool) -> str:
        result = await self._once(partial(self._session.call, name, arguments), effect=not is_read_only)
        self._linked.update(links_in(result))
        if self._linked and self._session.has_resources and not self._unlocked:
            uri = one_string("uri", "The link's uri.")
            self._unlocked.append(Tool("read_resource", "Reads what a resource_link points to.", uri, self._read))
        return result

    async def _read(self, arguments: Arguments) -> str:
        """Only what a chosen tool has pointed to, or choosing tools would limit nothing."""
        if (uri := as_text(arguments["uri"])) not in self._linked:
            raise Failure("No tool has given a link with that uri in this turn.")
        return await self._once(partial(self._session.read, uri), effect=False)

    async def _once(self, request: Callable[[], Awaitable[str]], effect: bool) -> str:
        async def masked() -> str:
            with _masked(self._service):
                return without_secret(self._service, await request())

        return await self._step.once(masked, effect=effect)


NODE = NodeType(
    key="tool_mcp",
    title=_("MCP server"),
    icon="plug",
    role=Role.CONFIG,
    help=_("Gives an agent the tools of an MCP server. For one that needs a credential, wire in an HTTP service."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(
        Line(
            "url",
            _("URL"),
            placeholder="https://example.com/mcp",
            help=_("A server that speaks streamable HTTP or SSE."),
        ),
        Reference("server", _("Or a local server"), to="stdio", help=_("One that the server's administrator defined.")),
        ToolNames("tools", _("Tools"), help=_("Empty: all.")),
        Number(
            "timeout",
            _("Timeout, seconds"),
            120,
            minimum=1,
            maximum=limits.RUN_SECONDS,
            help=_("How long one call may take."),
        ),
    ),
    glance="url",
    run=resolve,
    advise=lambda node: () if node.settings["server"] else advise_on_url(node),
)
