"""A call of a model that Ollama serves. It asks for the context that the request needs, up to the model's size.

Ollama loads a model again for each change of that size, so the size doubles, and a larger one that is loaded is kept.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import Struct

from graphs.engine.phrases import Failure, _
from graphs.engine.shapes import Malformed
from graphs.providers import api, outbound, retries, sight, sizes
from graphs.providers.chatting import Chat
from graphs.providers.connection import Connection
from graphs.providers.learnt import Learnt
from graphs.providers.messages import UNWATCHED, ChatRequest, Listener, Progress, Reply
from graphs.providers.metering import before_sending
from graphs.providers.presets import CHAT_COMPLETIONS, Accepts
from graphs.providers.protocols.ollama import with_own_names
from graphs.providers.refusals import ContextOverflow, Refusal

SMALLEST_CONTEXT = 4096
LARGEST_IF_UNKNOWN = 131_072
REPLY_TOKENS, REASONING_TOKENS = 3072, 4096  # left free where the LLM node sets no limit
MOST_CUTS = 2  # of replies that are asked for again. A small model may never stop

_models = Learnt["ServedModel"](60)


class ServedModel(NamedTuple):
    largest_context: int | None
    own_context: int  # what its Modelfile asks for
    sees: bool
    reasons: bool


class _Shown(Struct):
    model_info: dict[str, Any]
    parameters: str = ""
    capabilities: list[str] | None = None


class _Loaded(Struct):
    name: str
    context_length: int = 0


class _LoadedModels(Struct):
    models: list[_Loaded] | None = None


async def ask(chat: Chat, request: ChatRequest, listener: Listener) -> Reply:
    connection = chat.connection
    with before_sending("chat", connection, request.model):
        model = await _shown(connection, request.model, chat.watcher.progress)
    if not model:
        if connection.protocol:
            raise api.not_understood(connection)
        chat.watcher.note(_("Ollama's own protocol is not served at this address, so Chat Completions was used."))
        return await replace(chat, connection=replace(connection, protocol=CHAT_COMPLETIONS)).ask(request, listener)
    accepts = Accepts(sees=model.sees)  # Ollama passes over a picture in silence if the model cannot see
    reply = await _ask_with_room(chat, model, sight.with_latest(request, accepts), listener)
    reply.cautions += sight.cautions(request, accepts)
    return reply


async def context_size(connection: Connection, model: str) -> int | None:
    shown = await _shown(connection, model, UNWATCHED.progress)
    return _fixed_context(connection) or (shown.largest_context if shown else None)


async def _ask_with_room(chat: Chat, model: ServedModel, request: ChatRequest, listener: Listener) -> Reply:
    connection, fields = chat.connection, with_own_names(chat.connection.body_fields)
    fixed = _fixed_context(connection)
    largest = fixed or model.largest_context or LARGEST_IF_UNKNOWN
    size = fixed or _size_for(request, model, await _loaded_context(connection, request.model))
    cuts = 0
    while True:
        size = min(size, largest)
        sized = fields | {"options": fields["options"] | {"num_ctx": size}}
        sized_chat = replace(chat, connection=replace(_at_root(connection), body_fields=sized))
        try:
            reply = await sized_chat.ask(request, listener)
        except ContextOverflow as overflow:
            if listener.has_output or size == largest:
                raise ContextOverflow(overflow.sentence, size) from None
        except Refusal as refusal:
            if size > SMALLEST_CONTEXT * 2 and "requires more system memory" in refusal.said:
                raise ContextOverflow(refusal.sentence) from None
            raise
        else:
            is_cut = reply.out_of_tokens and reply.input_tokens + reply.output_tokens >= size * 0.98
            if not is_cut or size == largest or (cuts := cuts + 1) > MOST_CUTS:
                return reply
            chat.watcher.note(_("The reply filled the context, so it was asked for again with a larger one."))
            listener.start_over()
        size *= 2


def _size_for(request: ChatRequest, model: ServedModel, loaded: int) -> int:
    reply = request.max_tokens or REPLY_TOKENS + REASONING_TOKENS * model.reasons
    needed = (sizes.size_of(request.messages) + sizes.size_of_tools(request.tools)) / sizes.BYTES_PER_TOKEN + reply
    size = SMALLEST_CONTEXT
    while size < needed:
        size *= 2
    return next(each for each in (loaded, model.own_context, size) if each >= needed)


def _fixed_context(connection: Connection) -> int | None:
    size = with_own_names(connection.body_fields)["options"].get("num_ctx")
    return size if isinstance(size, int) and size > 0 else None


async def _shown(connection: Connection, name: str, progress: Progress) -> ServedModel | None:
    """None if something other than Ollama answers there, such as a proxy that serves only `/v1`."""

    async def attempt() -> _Shown | None:
        try:
            async with api.call(_at_root(connection), "/api/show", {"model": name}) as response:
                with suppress(Malformed):
                    return api.read(await outbound.read(response), _Shown)
        except Refusal as refusal:
            if refusal.status not in (403, 404, 405) or f"'{name}'" in refusal.said:
                raise
        return None

    model = _models.get((connection, name))
    if not model and (shown := await retries.in_turn(connection, name, attempt, progress)):
        largest = shown.model_info.get(f"{shown.model_info.get('general.architecture')}.context_length")
        own = re.search(r"^num_ctx\s+(\d{1,9})$", shown.parameters, re.M)
        able = ["vision"] if shown.capabilities is None else shown.capabilities  # older versions do not say
        largest = largest if isinstance(largest, int) and largest > 0 else None
        model = ServedModel(largest, int(own[1]) if own else 0, "vision" in able, "thinking" in able)
        _models.set((connection, name), model)
    return model


async def _loaded_context(connection: Connection, name: str) -> int:
    with suppress(Failure):  # the call itself will meet the same fault, and tell of it
        async with api.call(_at_root(connection), "/api/ps", None) as response:
            loaded = api.read(await outbound.read(response), _LoadedModels).models or []
        return next((each.context_length for each in loaded if each.name in (name, f"{name}:latest")), 0)
    return 0


def _at_root(connection: Connection) -> Connection:
    """Its address ends in `/v1`, under which it lists its models and embeds."""
    return replace(connection, base_url=connection.base_url.rstrip("/").removesuffix("/v1"))
