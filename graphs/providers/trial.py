"""Tries a connection out with a tiny real call, because many servers list their models to anybody."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from graphs.engine.phrases import Failure
from graphs.providers import client, model_list
from graphs.providers.connection import Connection
from graphs.providers.messages import UNWATCHED, ChatRequest
from graphs.providers.refusals import WRONG_MODEL, Refusal

TOKENS = 16
SECONDS = 30


@dataclass
class TrialOutcome:
    models: list[str] = field(default_factory=list)
    failure: Failure | None = None
    better_address: str = ""


class _Deaf:
    has_output = True  # so that nothing is retried, and no notice is due

    def text(self, text: str) -> None:
        pass

    reasoning = text

    def start_over(self) -> None:
        pass


async def try_out(connection: Connection) -> TrialOutcome:
    connection = replace(connection, idle_seconds=min(connection.idle_seconds, SECONDS))
    verdict, listed = TrialOutcome(), []
    try:
        listed = await model_list.listed(connection)
    except Failure as failure:
        verdict.better_address = await _address_with_version(connection)
        if verdict.better_address or not connection.model:  # with a model named, a server need not list any
            verdict.failure = failure
            return verdict
    verdict.models = sorted(model.name for model in listed)
    try:
        model = connection.model or model_list.for_chat(listed) or next(iter(verdict.models), "")
        await _make_a_tiny_call(connection, model)
    except Failure as failure:
        verdict.failure = failure
    return verdict


async def _address_with_version(connection: Connection) -> str:
    """The address with `/v1` added, if a provider answers there."""
    if connection.base_url.endswith("/v1") or "?" in connection.base_url:
        return ""
    address = f"{connection.base_url}/v1"
    with suppress(Failure):
        try:
            await client.list_models(replace(connection, base_url=address))
        except Refusal as refusal:
            return address if refusal.status == 401 else ""
        return address
    return ""


async def _make_a_tiny_call(connection: Connection, model: str) -> None:
    if "embed" in model.lower():
        await client.embed(connection, model, ["Test"], UNWATCHED.progress)
    elif "rerank" in model.lower():
        await client.rerank(connection, model, "Test", ["Test"], UNWATCHED.progress)
    else:
        request = ChatRequest(model, [{"role": "user", "content": "Say OK."}], max_tokens=TOKENS)
        try:
            await client.chat(connection, request, _Deaf(), UNWATCHED, [])
        except Refusal as refusal:
            with suppress(Failure):
                if refusal.status in WRONG_MODEL and await client.can_embed(connection, model, UNWATCHED.progress):
                    return
            raise
