"""Tries a connection out with a tiny real call, because many servers list their models to anybody."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from graphs.engine.phrases import Failure
from graphs.providers import api, client
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest

TOKENS = 16
SECONDS = 30


@dataclass
class Verdict:
    models: list[str] = field(default_factory=list)
    failure: Failure | None = None
    better_address: str = ""


class _Deaf:
    heard = True  # so that nothing is retried, and no notice is due

    def text(self, text: str) -> None:
        pass

    reasoning = text


def _quietly(*told: Any, **more: Any) -> None:
    pass


async def try_out(connection: Connection) -> Verdict:
    connection = replace(connection, idle_seconds=min(connection.idle_seconds, SECONDS))
    verdict = Verdict()
    try:
        verdict.models = sorted(await client.list_models(connection))
    except Failure as failure:
        verdict.better_address = await _address_with_version(connection)
        if verdict.better_address or not connection.model:  # with a model named, a server need not list any
            verdict.failure = failure
            return verdict
    try:
        await _make_a_tiny_call(connection, verdict.models)
    except Failure as failure:
        verdict.failure = failure
    return verdict


async def _address_with_version(connection: Connection) -> str:
    """The address with `/v1` added, if a provider answers there."""
    if connection.base_url.endswith("/v1"):
        return ""
    address = f"{connection.base_url}/v1"
    with suppress(Failure):
        try:
            await client.list_models(replace(connection, base_url=address))
        except api.Refusal as refusal:
            return address if refusal.status == 401 else ""
        return address
    return ""


async def _make_a_tiny_call(connection: Connection, listed: list[str]) -> None:
    model = connection.model or client.cheapest_for_chat(listed) or next(iter(listed), "")
    if "embed" in model.lower():
        await client.embed(connection, model, ["Test"], _quietly)
    elif "rerank" in model.lower():
        await client.rerank(connection, model, "Test", ["Test"], _quietly)
    else:
        request = ChatRequest(model, [{"role": "user", "content": "Say OK."}], max_tokens=TOKENS)
        try:
            await client.chat(connection, request, _Deaf(), _quietly, _quietly)
        except api.Refusal as refusal:
            if refusal.status not in api.WRONG_MODEL or not await _embeds(connection, model):
                raise


async def _embeds(connection: Connection, model: str) -> bool:
    """An embedding model's name need not say what it is."""
    try:
        await client.embed(connection, model, ["Test"], _quietly)
    except Failure:
        return False
    return True
