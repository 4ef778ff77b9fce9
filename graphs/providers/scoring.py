"""Embeddings and reranking: requests that give one value for each text."""

import re
from dataclasses import replace
from typing import Any

from msgspec import Struct

from graphs.engine.shapes import Malformed
from graphs.engine.values import as_text
from graphs.providers import api, outbound, retries
from graphs.providers.connection import Connection
from graphs.providers.learnt import HOUR, Learnt
from graphs.providers.messages import Progress, Reply
from graphs.providers.metering import MeteredRequest, metered
from graphs.providers.refusals import Refusal

EMBEDDING_BATCH = 32

_TOO_MANY_TEXTS = re.compile(r"batch.size|too many inputs|number of inputs", re.I)
_smaller_batches = Learnt[int](HOUR)


class _Row(Struct):
    index: int | None = None
    embedding: list[float] | None = None
    relevance_score: int | float | None = None
    score: int | float | None = None  # Text Embeddings Inference's name

    @property
    def value(self) -> Any:
        for value in (self.embedding, self.relevance_score, self.score):
            if value is not None:
                return value
        raise Malformed("a row has no value")


class _Rows(Struct):
    data: list[_Row] = []
    results: list[_Row] = []
    usage: Any = None

    @property
    def tokens(self) -> int:
        return api.tokens_in(self.usage, "prompt_tokens") or api.tokens_in(self.usage, "total_tokens")


async def embed(connection: Connection, model: str, texts: list[str], progress: Progress) -> list[list[float]]:
    """In batches, which become smaller if the provider says that it takes fewer texts at once."""
    vectors: list[list[float]] = []
    while (done := len(vectors)) < len(texts):
        batch = texts[done : done + (_smaller_batches.get((connection, model)) or EMBEDDING_BATCH)]
        try:
            vectors += await _embed_batch(connection, model, batch, progress)
        except Refusal as refusal:
            if len(batch) == 1 or refusal.status not in (400, 413, 422) or not _TOO_MANY_TEXTS.search(refusal.said):
                raise
            _smaller_batches.set((connection, model), max(1, refusal.limit_below(len(batch))))
    return vectors


async def _embed_batch(connection: Connection, model: str, texts: list[str], progress: Progress) -> list[list[float]]:
    vectors = await _values(connection, "/embeddings", {"model": model, "input": texts}, len(texts), progress)
    if not all(isinstance(vector, list) for vector in vectors):
        raise api.not_understood(connection)
    return vectors


async def rerank(connection: Connection, model: str, query: str, texts: list[str], progress: Progress) -> list[float]:
    """Cohere's form is the usual one. A refusal shows when a server wants another."""

    async def send(to: Connection, **body: Any) -> list[float]:
        scores = await _values(to, "/rerank", {"query": query, **body}, len(texts), progress)
        if any(isinstance(score, list) for score in scores):
            raise api.not_understood(connection)
        return scores

    try:
        return await send(connection, model=model, documents=texts, top_n=len(texts))
    except Refusal as refusal:
        if refusal.status in (400, 422) and "top_n" in refusal.said:  # Voyage
            return await send(connection, model=model, documents=texts)
        if refusal.status in (400, 422) and "texts" in refusal.said:  # Text Embeddings Inference
            return await send(connection, texts=texts, truncate=True)
        if refusal.status != 404 or not connection.base_url.endswith("/v1"):
            raise
        try:  # the same, which embeds under /v1 and reranks outside it
            return await send(replace(connection, base_url=connection.base_url[:-3]), texts=texts, truncate=True)
        except Refusal:
            raise refusal from None


async def _values(connection: Connection, path: str, body: dict[str, Any], count: int, progress: Progress) -> list[Any]:
    """One value for each input, out of rows that may come in any order."""

    async def attempt() -> list[Any]:
        paid = MeteredRequest(
            "rerank" if path == "/rerank" else "embedding", connection, body.get("model", ""), Reply()
        )
        paid.chars_sent = len(as_text(body))
        with metered(paid):
            async with api.call(connection, path, body) as response:
                paid.was_accepted = True
                answer = api.read(await outbound.read(response), list[_Row] | _Rows)
                if isinstance(answer, _Rows):
                    paid.reply.input_tokens = answer.tokens
                return _in_order(answer if isinstance(answer, list) else answer.data or answer.results, count)

    return await retries.in_turn(connection, body.get("model", ""), attempt, progress)


def _in_order(rows: list[_Row], count: int) -> list[Any]:
    by_index = {place if row.index is None else row.index: row.value for place, row in enumerate(rows)}
    if not by_index.keys() >= set(range(count)):
        raise Malformed("an input has no row")
    return [by_index[index] for index in range(count)]
