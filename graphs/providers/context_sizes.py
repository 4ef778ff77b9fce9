"""How many tokens a model's context holds: as a refusal has told, as its server lists, or as the price list has it."""

import asyncio
from contextlib import suppress

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.providers import builtin, model_list, ollama_chat, prices
from graphs.providers.connection import Connection
from graphs.providers.learnt import HOUR, Learnt
from graphs.providers.presets import OLLAMA

LOOK_UP_SECONDS = 5
UNKNOWN = 0

_sizes = Learnt[int](HOUR)


def learn(connection: Connection, model: str, size: int) -> None:
    _sizes.set((connection, model), size)


async def of(connection: Connection, model: str) -> int | None:
    """With no model, that of the connection. It never fails: the call that follows will tell of any fault."""
    if connection.is_builtin:
        return builtin.context_size(connection.model)
    with suppress(Failure, TimeoutError):
        async with asyncio.timeout(LOOK_UP_SECONDS):
            name = model or connection.model or await model_list.choose(connection, "chat")
            if connection.accepts(name).protocol == OLLAMA:
                return await ollama_chat.context_size(connection, name)
            if _sizes.get((connection, model)) is None:
                learn(connection, model, await _listed(connection, name) or UNKNOWN)
    return _sizes.get((connection, model)) or None


async def _listed(connection: Connection, name: str) -> int | None:
    with suppress(Failure):
        models = await model_list.listed(connection)
        # A server with one model answers to any name.
        for each in models if len(models) == 1 else (each for each in models if each.name == name):
            if each.context_size:
                return each.context_size
    return await in_thread(prices.listed_context_size, connection, name)
