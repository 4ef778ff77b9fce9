"""What nodes ask of any connection. It is imported on first use, and the HTTP client with it."""

from dataclasses import replace

from graphs.providers import builtin, model_list, ollama_chat, scoring
from graphs.providers.builtin import local_chat
from graphs.providers.chatting import Chat
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Progress, Reply, Watcher
from graphs.providers.presets import OLLAMA
from graphs.providers.refusals import WRONG_MODEL, Refusal
from graphs.providers.remedies import Remedy


async def chat(
    connection: Connection,
    request: ChatRequest,
    listener: Listener,
    watcher: Watcher,
    learnt: list[Remedy],
    has_fallback: bool = False,
) -> Reply:
    calls = Chat(connection, watcher, learnt, has_fallback)
    if connection.is_builtin:
        return await local_chat.ask(calls, request, listener)
    if not request.model:
        request = replace(request, model=connection.model or await model_list.choose(connection, "chat"))
    if connection.accepts(request.model).protocol == OLLAMA:
        return await ollama_chat.ask(calls, request, listener)
    return await calls.ask(request, listener)


async def list_models(connection: Connection) -> list[str]:
    return [model.name for model in await model_list.listed(connection)]


async def embedding_model(connection: Connection, named: str) -> str:
    if connection.is_builtin:
        return named if named in builtin.EMBEDDING_MODELS else builtin.EMBEDDING_MODEL
    return named or await model_list.choose(connection, "embedding")


async def embed(connection: Connection, model: str, texts: list[str], progress: Progress) -> list[list[float]]:
    model = await embedding_model(connection, model)
    if connection.is_builtin:
        async with builtin.EMBEDDER.serving(connection, model, progress) as served:
            return await scoring.embed(served.connection, model, texts, progress)
    return await scoring.embed(connection, model, texts, progress)


async def can_embed(connection: Connection, model: str, progress: Progress) -> bool:
    """An embedding model's name need not say what it is."""
    try:
        await embed(connection, model, ["Test"], progress)
    except Refusal as refusal:
        if refusal.status not in WRONG_MODEL:
            raise
        return False
    return True


async def rerank(connection: Connection, model: str, query: str, texts: list[str], progress: Progress) -> list[float]:
    """A score for each text, in their order."""
    if connection.is_builtin:
        model = model if model in builtin.RERANK_MODELS else builtin.RERANK_MODEL
        async with builtin.RERANKER.serving(connection, model, progress) as served:
            return await scoring.rerank(served.connection, model, query, texts, progress)
    return await scoring.rerank(connection, model or connection.model, query, texts, progress)
