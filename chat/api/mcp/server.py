"""MCP over streamable HTTP, with the official library. It keeps no session, so any server can take any request."""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any
from uuid import UUID, uuid4

import anyio
from django.contrib.auth.models import User
from django.http import Http404
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from chat import access as chat_access
from chat import origins, runs
from chat.api import given_files, protocol
from chat.api.exchange import HttpExchange, Receive, Scope, site_of
from chat.api.mcp import discovery
from chat.api.mcp.graphs_as_tools import tool_named, tools_of
from chat.attachments.store import StoredFiles
from chat.journal import stored_transcript
from chat.models import Run
from chat.oauth import grants
from chat.runs.following import status_of
from chat.runs.result import result_of
from graphs import access
from graphs.engine.phrases import Failure
from graphs.engine.values import as_text
from graphs.infra import rate_limits
from graphs.infra.database import in_database, in_transaction
from graphs.inputs.files import url_of
from graphs.models.fields import storable

PROGRESS_SECONDS = 1

FileLink = Callable[[object], str]  # from a file's id


async def application(scope: Scope, receive: Receive, send: Any) -> None:
    exchange = HttpExchange(scope, receive, send)
    if scope["method"] == "OPTIONS":
        return await exchange.allow_browsers()
    if not rate_limits.admit_client(exchange.token):
        return await exchange.fail(protocol.too_many_requests())
    if exchange.is_rebound:
        return await exchange.fail(protocol.unknown_host())
    site, by_oauth = site_of(scope), exchange.token.startswith(grants.PREFIX)
    if not (user := await in_database(chat_access.user_by_oauth if by_oauth else access.user_by_token, exchange.token)):
        challenge = discovery.challenge(site, bool(exchange.token))
        return await exchange.respond(protocol.unknown_token().body, 401, challenge)
    # An OAuth token fetches no file, so its links are those that the person opens in a browser.
    file_link = (lambda key: site + url_of(key)) if by_oauth else (lambda key: f"{site}/api/files/{key}")
    call_tool = partial(_call_tool, user, file_link)
    server = Server("Provod", on_list_tools=partial(_list_tools, user), on_call_tool=call_tool)
    manager = StreamableHTTPSessionManager(server, stateless=True)
    async with manager.run():
        return await manager.handle_request(scope, receive, exchange.send_to_any_site)


async def _list_tools(user: User, context: Any, asked: Any) -> types.ListToolsResult:
    tools = [
        types.Tool(name=name, title=tool.title, description=tool.description, input_schema=tool.input_schema)
        for name, tool in (await in_database(tools_of, user)).items()
    ]
    return types.ListToolsResult(tools=tools)


async def _call_tool(
    user: User, file_link: FileLink, context: Any, call: types.CallToolRequestParams
) -> types.CallToolResult:
    run_id = uuid4()

    try:
        await _submit(user, call, run_id)
        await _report_until_it_ends(run_id, context.session)
    except Http404:
        raise MCPError(types.INVALID_PARAMS, f"There is no tool named {call.name[:80]!r}.") from None
    except Failure as failure:
        return _result(str(failure), is_error=True)
    except asyncio.CancelledError:
        with anyio.CancelScope(shield=True):
            await in_transaction(runs.stop_run, run_id)  # nobody would get its answer
        raise
    return await in_database(_outcome, user, run_id, file_link)


async def _submit(user: User, call: types.CallToolRequestParams, run_id: UUID) -> None:
    if not (tool := await in_database(tool_named, user, call.name)):
        raise Http404
    authorize = partial(chat_access.published_grant, user, tool.graph_id, origins.MCP)
    message, variables = tool.split(call.arguments or {})
    for name in tool.file_variables:
        if given := as_text(variables.get(name)).strip():
            store = StoredFiles.at(await in_database(authorize))
            variables[name] = await given_files.stored(store, given_files.GivenFile(name, given))
    await runs.submit(lambda: (authorize(), runs.Submission(run_id, uuid4(), as_text(message), variables)))


async def _report_until_it_ends(run_id: UUID, session: Any) -> None:
    """Progress is the seconds that have passed, since a graph cannot tell how much is left."""
    began = reported = time.monotonic()

    async def report(text: str) -> None:
        nonlocal reported
        if time.monotonic() - reported >= PROGRESS_SECONDS:
            reported = time.monotonic()
            await session.report_progress(round(reported - began, 1), message=text)

    await session.report_progress(0, message="Started.")
    while (status := await status_of(run_id)) in Run.UNFINISHED:
        if status == Run.RUNNING:
            ended = 0
            async with aclosing(runs.follow(run_id, lambda: PROGRESS_SECONDS)) as batches:
                async for events, is_snapshot in batches:
                    ended = (0 if is_snapshot else ended) + sum(event["event"] == "node_finished" for event in events)
                    await report(f"Steps done: {ended}.")
        if await status_of(run_id) in Run.UNFINISHED:
            await asyncio.sleep(PROGRESS_SECONDS)
            await report("It waits for your answer, in Provod's inbox.")


def _outcome(user: User, run_id: UUID, file_link: FileLink) -> types.CallToolResult:
    if not (run := chat_access.runs_open_to(user).filter(pk=run_id).first()):
        return _result("The graph is no longer there, or you have lost access to it.", is_error=True)
    shows_errors = chat_access.may_read_errors(user, run.conversation.graph_id)
    result = result_of(stored_transcript.read(run.reply), shows_errors)
    if result.status == "ok":
        value = json.loads(storable(as_text(result.value))) if isinstance(result.value, dict) else None
        answer = _result(result.answer, result.remarks, structured_content=value)
        answer.content += [
            types.ResourceLink(uri=file_link(file["id"]), name=file["name"], mime_type=file["type"], size=file["size"])
            for file in result.files
        ]
        return answer
    told = protocol.with_reference(result.error, run.reference) if result.error else "The run was stopped."
    return _result(told, result.remarks, is_error=True)


def _result(text: str, remarks: Sequence[str] = (), **more: Any) -> types.CallToolResult:
    """A model reads only the content, so the remarks follow the answer there. A program finds them in `_meta`."""
    remarks = list(map(storable, remarks))
    blocks = [storable(text), *(f"Remark: {remark}" for remark in remarks)]
    content: list[types.ContentBlock] = [types.TextContent(text=block) for block in blocks]
    return types.CallToolResult(content=content, _meta={"remarks": remarks} if remarks else None, **more)
