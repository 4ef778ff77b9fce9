"""The OpenAI-compatible endpoint: a published graph is a model."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from functools import cached_property
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.http import Http404

from chat import origins, runs
from chat.access import Door, published_door
from chat.api import protocol
from chat.api.exchange import Exchange, Receive, Scope, Send, event
from chat.api.protocol import ApiError
from chat.api.sequencer import Sequencer
from chat.journal.transcript import Transcript
from chat.models import Run
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.infra import rate_limits
from graphs.infra.database import in_database
from graphs.models import Publication
from graphs.teams import access

logger = logging.getLogger(__name__)

PREFIX = "/v1/"
KEEP_ALIVE_SECONDS = 15

Application = Callable[..., Awaitable[None]]


def with_api(pages: Application) -> Application:
    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        route = scope["path"].removeprefix(scope.get("root_path") or "")
        if not route.startswith(PREFIX):
            return await pages(scope, receive, send)
        exchange = Exchange(scope, receive, send)
        try:
            return await _serve(exchange, scope["method"], route.removeprefix(PREFIX).rstrip("/"))
        except ApiError as error:
            return await exchange.fail(error)
        except Exception:
            logger.exception("An API request failed")
            return await exchange.fail(ApiError(500, "Something went wrong inside Provod.", "internal_error"))

    return application


async def _serve(exchange: Exchange, method: str, route: str) -> None:
    if not rate_limits.allow_request(exchange.token):
        raise ApiError(429, "That is too many requests. Wait a few seconds.", "rate_limit_exceeded")
    if (method, route) == ("POST", "chat/completions"):
        await _complete(exchange)
    elif method == "GET" and route.partition("/")[0] == "models":
        await exchange.respond(await in_database(_models, exchange.token, route.partition("/")[2]))
    else:
        raise ApiError(404, "The routes are GET /v1/models and POST /v1/chat/completions.", "unknown_url")


def _caller(token: str) -> User:
    if user := access.user_by_token(token):
        return user
    raise ApiError(
        401, "The token is missing, unknown or revoked. Send it as: Authorization: Bearer TOKEN", "invalid_api_key"
    )


def _models(token: str, wanted: str) -> dict[str, Any]:
    def described(published: Publication) -> dict[str, Any]:
        created = int(published.published_at.timestamp())
        return {
            "id": str(published.graph_id),
            "object": "model",
            "created": created,
            "owned_by": "provod",
            "name": published.graph.name,
        }

    publications = access.publications_of(_caller(token)).order_by("graph__name")
    if not wanted:
        return {"object": "list", "data": [described(each) for each in publications]}
    if found := publications.filter(graph=protocol.model_id(wanted)).first():
        return described(found)
    raise protocol.unknown_model(wanted)


class _CompletionRequest:
    """A request whose body is read only once its token has been accepted, and off the event loop."""

    def __init__(self, token: str, body: bytes) -> None:
        self._token = token
        self._body = body

    @cached_property
    def completion(self) -> protocol.Completion:
        return protocol.read_completion(self._body)

    def admit(self) -> tuple[Door, runs.Submission]:
        user = _caller(self._token)
        return published_door(user, self.completion.model, origins.API), self.completion.message


async def _submit(request: _CompletionRequest) -> runs.Submitted:
    try:
        return await runs.submit(request.admit)
    except Http404:
        raise protocol.unknown_model(request.completion.model) from None
    except runs.TooMany as refusal:
        raise ApiError(429, str(refusal), "rate_limit_exceeded") from None
    except Failure as failure:
        raise protocol.invalid("messages", str(failure)) from None


async def _complete(exchange: Exchange) -> None:
    request = _CompletionRequest(exchange.token, await exchange.body())
    run, plan = await _submit(request)
    answering = asyncio.create_task(_answer(exchange, request.completion, run, plan))
    hung_up = asyncio.create_task(exchange.hung_up())
    try:
        await asyncio.wait([answering, hung_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        hung_up.cancel()
        if abandoned := answering.cancel():
            await runs.stop(run.pk)  # nobody could ever fetch its answer
    if not abandoned:
        answering.result()


async def _answer(exchange: Exchange, request: protocol.Completion, run: Run, plan: Plan) -> None:
    head = {"id": f"chatcmpl-{run.pk.hex}", "created": int(run.started_at.timestamp()), "model": str(request.model)}
    role = {"role": "assistant"}

    def chunk(choices: list[dict[str, Any]], **more: object) -> str:
        return event({**head, "object": "chat.completion.chunk", "choices": choices, **more})

    async def write(delta: dict[str, str]) -> None:
        if not request.stream:
            return
        await exchange.write(chunk([{"index": 0, "delta": role | delta, "finish_reason": None}]) if delta else ":\n\n")
        if delta:
            role.clear()

    transcript, reasoning = await _follow(run.pk, Sequencer(plan), write)
    if transcript.status != "ok":
        raise ApiError(502, transcript.error or "The run was stopped.", "run_failed")
    usage = protocol.usage(transcript.input_tokens, transcript.output_tokens)
    if request.stream:
        ending = chunk([{"index": 0, "delta": role, "finish_reason": "stop"}])
        await exchange.write(
            f"{ending}{chunk([], usage=usage) if request.include_usage else ''}data: [DONE]\n\n", last=True
        )
    else:
        message = {"role": "assistant", "content": transcript.whole_answer} | (
            {"reasoning_content": reasoning} if reasoning else {}
        )
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        await exchange.respond({**head, "object": "chat.completion", "choices": [choice], "usage": usage})


async def _follow(
    run_id: UUID, sequencer: Sequencer, write: Callable[[dict[str, str]], Awaitable[None]]
) -> tuple[Transcript, str]:
    """Writes each delta, and an empty one after a long silence. Returns the finished message and its reasoning."""
    transcript, reasoning = Transcript(), []
    position = 0
    async with aclosing(runs.follow(run_id, lambda: KEEP_ALIVE_SECONDS)) as batches:
        async for events, afresh in batches:
            if afresh:
                transcript, position = Transcript(), 0
                if not events:
                    continue
            delta = sequencer.take(events) if position else sequencer.start_over(events)
            position += len(events)
            if delta or not events:
                await write(delta)
            reasoning.append(delta.get("reasoning_content", ""))
            for each in events:
                transcript.apply(each)
    return transcript, "".join(reasoning)
