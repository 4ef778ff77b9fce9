"""The OpenAI-compatible endpoint: a published graph is a model."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404

from chat import origins, runs
from chat.access import Grant, published_grant
from chat.api import given_files, protocol
from chat.api.exchange import HttpExchange, Receive, Scope, Send, route_of, site_of
from chat.api.openai import chores, graphs_as_models, repeats
from chat.api.openai.deltas import Deltas
from chat.api.openai.requests import USER_HEADER, Completion, read_completion, read_response
from chat.api.openai.writers import Answer, CompletionWriter, ResponseWriter, Writer, WriterFor
from chat.api.protocol import ApiError
from chat.attachments.store import StoredFiles
from chat.journal.transcript import Transcript
from chat.models import Run
from chat.runs.result import result_of
from graphs import access
from graphs.engine.events import Event
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.infra import rate_limits
from graphs.infra.database import in_database, in_transaction
from graphs.inputs.files import check_count
from graphs.models import MemberRole

logger = logging.getLogger(__name__)

PREFIX = "/v1/"
KEEP_ALIVE_SECONDS = 15
EARLIER_FILES = 100
SMALL_BODY_BYTES = 100_000

Read = Callable[[bytes, str], Completion]
_PROTOCOLS: dict[str, tuple[Read, WriterFor]] = {
    "chat/completions": (read_completion, CompletionWriter),
    "responses": (read_response, ResponseWriter),
}


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    exchange = HttpExchange(scope, receive, send)
    try:
        await _serve(exchange, scope["method"], route_of(scope).removeprefix(PREFIX).rstrip("/"))
    except ApiError as error:
        await exchange.fail(error)
    except Exception as error:
        logger.exception("An API request failed")
        await exchange.fail(protocol.internal_error(error))


async def _serve(exchange: HttpExchange, method: str, route: str) -> None:
    if method == "OPTIONS":
        return await exchange.allow_browsers()
    if not rate_limits.admit_client(exchange.token):
        raise protocol.too_many_requests()
    if method == "POST" and route in _PROTOCOLS:
        return await _complete(exchange, *_PROTOCOLS[route])
    if method == "GET" and route.partition("/")[0] == "models":
        return await exchange.respond(await in_database(_models, exchange.token, route.partition("/")[2]))
    raise ApiError(
        404, "The routes are GET /v1/models, POST /v1/chat/completions and POST /v1/responses.", "unknown_url"
    )


def _caller(token: str) -> User:
    if user := access.user_by_token(token):
        return user
    raise protocol.unknown_token()


def _models(token: str, wanted: str) -> dict[str, Any]:
    user = _caller(token)
    return graphs_as_models.one(user, wanted) if wanted else graphs_as_models.listed(user)


class _FilesComeFirst(Exception):
    """Leaves the transaction once the caller is authorized, since reading its files would hold up other writes."""

    def __init__(self, grant: Grant) -> None:
        self.grant = grant


class _IsAChore(Exception):
    """Leaves the transaction once the caller is authorized, with nothing stored."""

    def __init__(self, reply: str) -> None:
        self.reply = reply


class _CompletionRequest:
    """A request whose body is read only once its token has been accepted, and off the event loop."""

    def __init__(self, exchange: HttpExchange, body: bytes, read: Read) -> None:
        self._read = read
        self._exchange = exchange
        self._body = body
        self.shows_errors = False
        self._with_stored_files: runs.Submission | None = None

    @cached_property
    def completion(self) -> Completion:
        return self._read(self._body, self._exchange.header(USER_HEADER))

    async def read_if_large(self) -> None:
        if len(self._body) > SMALL_BODY_BYTES:
            await in_database(_caller, self._exchange.token)
            await in_thread(lambda: self.completion)

    def admit(self) -> tuple[Grant, runs.Submission]:
        user = _caller(self._exchange.token)
        grant = published_grant(user, graphs_as_models.graph_id_of(user, self.completion.model), origins.API)
        assert grant.publication
        message, key = self.completion.message, self._exchange.header("idempotency-key")
        if (reply := chores.reply_to(message, self._exchange.header(chores.TASK_HEADER))) is not None:
            raise _IsAChore(reply)
        digest = repeats.digest_of(user.pk, message.person, grant.publication, key, self._body)
        self.shows_errors = access.role_in(grant.graph) is not MemberRole.CHAT
        repeats.refuse_a_repeat(digest, self.shows_errors)
        if not self._with_stored_files and (message.files or any("files" in each for each in message.earlier)):
            raise _FilesComeFirst(grant)
        return grant, replace(self._with_stored_files or message, request_digest=digest)

    async def store_files(self, grant: Grant) -> None:
        async def stored(given: list[given_files.GivenFile]) -> list[Any]:
            check_count(len(given))
            return [await given_files.stored(StoredFiles.at(grant), each, is_sent_again=True) for each in given]

        message = self.completion.message
        if sum(len(each.get("files", ())) for each in message.earlier) > EARLIER_FILES:
            raise Failure(f"The earlier messages may hold at most {EARLIER_FILES} files.")
        earlier = [
            each | {"files": await stored(each["files"])} if "files" in each else each for each in message.earlier
        ]
        self._with_stored_files = replace(message, earlier=earlier, files=await stored(message.files))


async def _submit(request: _CompletionRequest) -> runs.Submitted:
    try:
        try:
            return await runs.submit(request.admit)
        except _FilesComeFirst as admitted:
            await request.store_files(admitted.grant)
        return await runs.submit(request.admit)
    except Http404:
        raise protocol.unknown_model(request.completion.model) from None
    except runs.TooMany as refusal:
        raise ApiError(429, str(refusal), "rate_limit_exceeded") from None
    except Failure as failure:
        raise protocol.invalid("messages", str(failure)) from None


async def _complete(exchange: HttpExchange, read: Read, writer_for: WriterFor) -> None:
    request = _CompletionRequest(exchange, await exchange.body(), read)
    await request.read_if_large()
    try:
        run, plan = await _submit(request)
    except _IsAChore as chore:
        return await _give_whole(writer_for(exchange, request.completion), request.completion, Answer(chore.reply))
    writer = writer_for(exchange, request.completion)
    answering = asyncio.create_task(_answer(writer, request, run, plan, site_of(exchange.scope)))
    hung_up = asyncio.create_task(exchange.hung_up())
    try:
        await asyncio.wait([answering, hung_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        hung_up.cancel()
        if abandoned := answering.cancel():
            await in_transaction(runs.stop_run, run.pk)  # nobody could ever fetch its answer
    try:
        return None if abandoned else answering.result()
    except ApiError as error:
        return await writer.fail(error)


async def _answer(writer: Writer, request: _CompletionRequest, run: Run, plan: Plan, site: str) -> None:
    """An answer that must fit a format is held back until it is known to."""
    completion = request.completion

    async def write(delta: dict[str, str]) -> None:
        if completion.stream and not (completion.format and delta):
            await writer.add(delta)

    followed = await _follow(run.pk, Deltas(plan), write)
    transcript = followed.transcript
    result = result_of(transcript, request.shows_errors)
    if result.status != "ok":
        raise repeats.failure(run, result, followed.had_effect)
    more = {"remarks": result.remarks, "files": result.files_for_a_program(site)}
    answer = Answer(
        await completion.format.fitted(result.answer, run.reference) if completion.format else result.answer,
        "".join(followed.reasoning),
        followed.is_cut,
        transcript.input_tokens,
        transcript.output_tokens,
        {name: value for name, value in more.items() if value},
    )
    await (_give_whole(writer, completion, answer) if completion.format else writer.finish(answer))


async def _give_whole(writer: Writer, completion: Completion, answer: Answer) -> None:
    if completion.stream:
        await writer.add({"content": answer.text})
    await writer.finish(answer)


@dataclass
class _Followed:
    """What a response needs to know of a run."""

    transcript: Transcript = field(default_factory=Transcript)
    reasoning: list[str] = field(default_factory=list)
    had_effect: bool = False
    is_cut: bool = False

    def apply(self, event: Event) -> None:
        self.transcript.apply(event)
        if event["event"] == "effect_begun":
            self.had_effect = True
        elif event["event"] == "model_call":  # the last one decides: an earlier one may be cut short on purpose
            self.is_cut = event["at_limit"]


async def _follow(run_id: UUID, deltas: Deltas, write: Callable[[dict[str, str]], Awaitable[None]]) -> _Followed:
    """Writes each delta, and an empty one after a long silence."""
    followed, position = _Followed(), 0
    async with aclosing(runs.follow(run_id, lambda: KEEP_ALIVE_SECONDS)) as batches:
        async for events, is_snapshot in batches:
            if is_snapshot:
                followed, position = _Followed(reasoning=followed.reasoning), 0
                if not events:
                    continue
            delta = deltas.take(events) if position else deltas.start_over(events)
            position += len(events)
            if delta or not events:
                await write(delta)
            followed.reasoning.append(delta.get("reasoning_content", ""))
            for each in events:
                followed.apply(each)
    return followed
