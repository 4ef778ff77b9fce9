"""What nodes ask of any connection. It is imported on first use, and the HTTP client with it."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from graphs.engine.phrases import Failure, _
from graphs.engine.shapes import Malformed
from graphs.providers import anthropic_protocol, api, builtin, openai_protocol, outbound
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Progress, Reply
from graphs.providers.openai_shapes import Embeddings, ModelList, Scores

EMBEDDING_BATCH = 32
SILENCE_SECONDS = 5

_NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|tts|dall-e|image|audio|moderation|realtime|transcribe|sora", re.I)
_discovered: dict[tuple[Connection, str], str] = {}


async def chat(
    connection: Connection,
    request: ChatRequest,
    listener: Listener,
    progress: Progress,
    sending: Callable[[dict[str, Any]], None],
) -> Reply:
    if connection.is_builtin:
        connection = await builtin.CHAT.connect(connection, progress)
        request = replace(request, model=connection.model, max_tokens=request.max_tokens or builtin.MAX_TOKENS)
    elif not request.model:
        request = replace(request, model=connection.model or await _discover(connection, "chat"))
    protocol = anthropic_protocol if connection.provider == "anthropic" else openai_protocol
    body = protocol.body_for(connection, request)
    sending(body)

    async def attempt() -> Reply:
        with _SilenceNotice(connection, listener, progress):
            return await protocol.chat(connection, body, listener)

    return await api.with_retries(attempt, progress, lambda: not listener.heard)


class _SilenceNotice:
    """Says that a model has written nothing yet, from a few seconds on until it does."""

    def __init__(self, connection: Connection, listener: Listener, progress: Progress) -> None:
        self._connection = connection
        self._listener = listener
        self._progress = progress
        self._shown = False

    def __enter__(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(SILENCE_SECONDS, self._look)

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        self._show(False)

    def _look(self) -> None:
        self._show(not self._listener.heard)
        if self._shown:
            self._timer = asyncio.get_running_loop().call_later(0.2, self._look)

    def _show(self, wanted: bool) -> None:
        if wanted != self._shown:
            self._shown = wanted
            text = _(
                "Waiting for the connection “%(name)s”, which has written nothing yet. It gets %(seconds)s s.",
                name=self._connection.name,
                seconds=f"{self._connection.idle_seconds:g}",
            )
            self._progress(text if wanted else "")


async def list_models(connection: Connection) -> list[str]:
    path = "/models?limit=1000" if connection.provider == "anthropic" else "/models"
    async with api.call(connection, path, None) as response:
        listed: ModelList = api.read(await outbound.read(response), ModelList)
        return [model.id.removeprefix("models/") for model in listed.data or ()]


async def embedding_model(connection: Connection, named: str) -> str:
    if connection.is_builtin:
        return builtin.EMBEDDING_MODEL
    return named or await _discover(connection, "embedding")


async def embed(connection: Connection, model: str, texts: list[str], progress: Progress) -> list[list[float]]:
    model = await embedding_model(connection, model)
    if connection.is_builtin:
        connection = await builtin.EMBEDDER.connect(connection, progress)
    vectors: list[list[float]] = []
    for start in range(0, len(texts), EMBEDDING_BATCH):
        batch = texts[start : start + EMBEDDING_BATCH]
        body = {"model": model, "input": batch}
        vectors += await _indexed(connection, "/embeddings", body, Embeddings, len(batch), progress)
    return vectors


async def rerank(connection: Connection, model: str, query: str, texts: list[str], progress: Progress) -> list[float]:
    """A score for each text, in their order."""
    if connection.is_builtin:
        connection = await builtin.RERANKER.connect(connection, progress)
    body = {"model": model or connection.model, "query": query, "documents": texts, "top_n": len(texts)}
    return await _indexed(connection, "/rerank", body, Scores, len(texts), progress)


async def _indexed(
    connection: Connection,
    path: str,
    body: dict[str, Any],
    shape: type[Embeddings | Scores],
    count: int,
    progress: Progress,
) -> list[Any]:
    """One value for each input, out of a list of rows that may come in any order."""

    async def attempt() -> list[Any]:
        async with api.call(connection, path, body) as response:
            rows = api.read(await outbound.read(response), shape).indexed()
            by_index = {place if index is None else index: value for place, (index, value) in enumerate(rows)}
            if not by_index.keys() >= set(range(count)):
                raise Malformed("an input has no row")
            return [by_index[index] for index in range(count)]

    return await api.with_retries(attempt, progress)


async def _discover(connection: Connection, kind: str) -> str:
    """The model to use when nobody named one."""
    if (connection, kind) not in _discovered:
        listed = await list_models(connection)
        chosen = _cheapest(_for_embedding(listed)) if kind == "embedding" else cheapest_for_chat(listed)
        if not chosen:
            raise Failure(_("Name a model: the connection “%(name)s” lists none that fits.", name=connection.name))
        _discovered[connection, kind] = chosen
    return _discovered[connection, kind]


def cheapest_for_chat(listed: list[str]) -> str:
    return _cheapest([model for model in listed if not _NOT_FOR_CHAT.search(model)])


def _for_embedding(listed: list[str]) -> list[str]:
    return [model for model in listed if "embed" in model.lower()] or (listed if len(listed) == 1 else [])


def _cheapest(models: list[str]) -> str:
    cheap = [model for model in models if model.endswith(("-mini", "-small", "-flash"))]
    return next(iter(cheap or models), "")
