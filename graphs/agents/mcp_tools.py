"""The tools of an MCP server, as an agent is given them."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from graphs.agents import mcp_content
from graphs.agents.mcp_pictures import store_pictures
from graphs.agents.mcp_server import Server
from graphs.agents.mcp_target import offer_of
from graphs.engine.phrases import Failure, LimitReached, NotActed, SignInNeeded, _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.inputs.files import File
from graphs.nodes.support.tools import Arguments, Tool, WithPictures, one_string

if TYPE_CHECKING:
    from graphs.agents.mcp_session import Session


class McpTools:
    def __init__(self, step: Step, server: Server) -> None:
        self._step = step
        self._server = server
        self._has_resources = False
        self._linked: set[str] = set()
        self._unlocked: list[Tool] = []  # gains the reader of links with the first link

    async def offered(self) -> list[Tool]:
        """The list is kept in the journal, so a run that resumes has the same tools, whatever the server does then."""
        try:
            listing = await self._step.once(self._list, name="tools")
        except SignInNeeded as failure:  # its person would not sign in, or cannot be asked to
            listing = await self._step.once(partial(self._absent, failure), name="away")
        self._has_resources = listing["has_resources"]
        tools = [
            Tool(
                tool["name"],
                tool["description"],
                tool["parameters"],
                partial(self._call, tool["name"], is_read_only=tool["is_read_only"]),
                unlocks=self._unlocked,
                guidance=listing["instructions"],
                only_reads=tool["is_read_only"],
            )
            for tool in listing["tools"]
        ]
        if not listing["away"]:
            return tools
        guidance = f"These tools cannot be reached now: {listing['away']}. If the task needs them, say so."
        return [*tools, Tool("", "", {}, self._read, guidance=guidance, is_away=True)]

    async def _list(self) -> dict[str, Value]:
        step = self._step
        try:
            session = await self._server.session()
        except (SignInNeeded, LimitReached):
            raise
        except Failure as failure:
            return await self._absent(failure)
        listed = session.tools
        # A tool can also be chosen as the model and the trace call it, with “_” for each dot.
        known = {name.replace(".", "_"): tool for name, tool in listed.items()} | listed
        names = step.settings["tools"] or listed
        if missing := ", ".join(name for name in names if name not in known):
            cause = _(
                "The MCP server has no tool “%(name)s”. It has: %(tools)s.", name=missing, tools=", ".join(listed)
            )
            step.note(
                _("Some tools of “%(node)s” were missing, so the agent went on without them.", node=step.node.name),
                True,
                cause,
            )
        chosen = {known[name].name: known[name] for name in names if name in known}
        return {
            "tools": [self._described(tool) for tool in chosen.values()],
            "instructions": self._server.mask(session.instructions),
            "has_resources": session.has_resources,
            "away": missing,
        }

    def _described(self, tool: Any) -> dict[str, Value]:
        name, description, parameters, only_reads, _is_default = offer_of(tool)
        description, parameters = self._server.mask([description, parameters])
        return {"name": name, "description": description, "parameters": parameters, "is_read_only": only_reads}

    async def _absent(self, failure: Failure) -> dict[str, Value]:
        self._remark_on_absence(failure)
        away = ", ".join(self._step.settings["tools"]) or f"those of {self._step.node.name}"
        return {"tools": [], "instructions": "", "has_resources": False, "away": away}

    async def _call(self, name: str, arguments: Arguments, is_read_only: bool) -> WithPictures:
        async def work() -> Value:
            result = await self._request(lambda session: session.call(name, arguments))
            files = await store_pictures(self._step, name, [] if result.is_error else result.content)
            text = mcp_content.of_result(result, files)
            if result.is_error:
                raise Failure(self._server.mask(text, True))
            return self._to_keep(text, files)

        result = _as_kept(await self._step.once(work, effect=not is_read_only))
        self._linked.update(mcp_content.links_in(result.text))
        if self._linked and self._has_resources and not self._unlocked:
            uri = one_string("uri", "The link's uri.")
            self._unlocked.append(Tool("read_resource", "Reads what a resource_link points to.", uri, self._read))
        return result

    async def _read(self, arguments: Arguments) -> WithPictures:
        """Only what a chosen tool has pointed to, or choosing tools would limit nothing."""

        async def work() -> Value:
            result = await self._request(lambda session: session.read(uri))
            files = await store_pictures(self._step, "resource", result.contents)
            return self._to_keep(mcp_content.of_contents(result, files), files)

        if (uri := as_text(arguments["uri"])) not in self._linked:
            raise Failure("No tool has given a link with that uri in this turn.")
        return _as_kept(await self._step.once(work))

    async def _request(self, send: Callable[["Session"], Awaitable[Any]]) -> Any:
        try:
            return await self._server.request(send)
        except (SignInNeeded, LimitReached):
            raise
        except Failure as failure:
            if not self._server.is_reachable or isinstance(failure, NotActed):
                self._remark_on_absence(failure)
            raise Failure(self._server.mask(str(failure), True)) from None

    def _remark_on_absence(self, failure: Failure) -> None:
        text = _(
            "The tools of “%(node)s” were not available, so the agent went on without them.", node=self._step.node.name
        )
        self._step.note(text, in_chat=True, cause=self._server.mask(str(failure), True))

    def _to_keep(self, text: str, files: dict[int, File]) -> Value:
        """In the journal, a result with no picture is its text."""
        text = self._server.mask(text)
        return {"text": text, "files": list(files.values())} if files else text


def _as_kept(kept: Value) -> WithPictures:
    return WithPictures(kept, []) if isinstance(kept, str) else WithPictures(kept["text"], kept["files"])
