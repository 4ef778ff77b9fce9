"""A call of the built-in chat model."""

from dataclasses import replace

from graphs.providers import builtin, sight
from graphs.providers.builtin import prompted_tools
from graphs.providers.chatting import Chat
from graphs.providers.messages import ChatRequest, Listener, Reply
from graphs.providers.presets import Accepts

MAX_TOKENS = 1024  # small models sometimes never stop by themselves
MAX_TOKENS_WITH_REASONING = 4096


async def ask(chat: Chat, request: ChatRequest, listener: Listener) -> Reply:
    blind = Accepts(sees=False)
    reply = await _ask(chat, sight.with_latest(request, blind), listener)
    reply.cautions += sight.cautions(request, blind)
    return reply


async def _ask(chat: Chat, request: ChatRequest, listener: Listener) -> Reply:
    model = builtin.chat_model(chat.connection.model)
    async with builtin.CHAT.serving(chat.connection, model, chat.watcher.progress) as served:
        connection = served.connection
        if model in builtin.OFFERED:  # on a processor, reasoning takes minutes, so it must be asked for
            switch = {"chat_template_kwargs": {"enable_thinking": bool(request.reasoning)}}
            connection = replace(connection, body_fields=switch)
        limit = request.max_tokens or (MAX_TOKENS_WITH_REASONING if request.reasoning else MAX_TOKENS)
        chat, request = replace(chat, connection=connection), replace(request, model=connection.model, max_tokens=limit)
        if not served.knows_tools:
            return await prompted_tools.ask(chat, request, listener)
        # Left to itself, SmolLM3 answers most greetings with a call.
        if request.tools and model in builtin.OFFERED and await prompted_tools.opens_with_small_talk(chat, request):
            request = replace(request, tools=())
        return await chat.ask(request, listener)
