"""One request to a model, and its event in the journal. In a test, an earlier test's reply may stand in for it."""

from typing import Any

from graphs.asking import fallback
from graphs.asking.listener import ReplyListener
from graphs.asking.model import Model
from graphs.engine.events import ModelCall
from graphs.engine.phrases import Failure
from graphs.engine.step import Step
from graphs.providers import builtin
from graphs.providers.messages import ChatRequest, Reply, Watcher
from graphs.providers.refusals import ContextOverflow
from graphs.replies import reuse
from graphs.replies.reuse import ModelExchange
from graphs.replies.tags import THINKING


async def call(
    step: Step, model: Model, request: ChatRequest, listener: ReplyListener, set_aside: list[str]
) -> ModelExchange:
    """`set_aside` names, for the trace, the results that this request is the first to lack or to cut."""
    step.run.count_model_call()
    if not (test := step.run.evaluation_context):
        return await _send(step, model, request, listener, set_aside)
    digest = reuse.digest_of(model.connection, request, step.settings.get("catch", ()))
    if saved := await test.earlier_reply(digest):
        exchange = reuse.take(saved, model.connection)
        listener.has_output = True
        for port, text in exchange.written.items():
            listener.write(port, text)
        event = _as_event(step, model, exchange._replace(reply=Reply()), step.run.clock(), set_aside)
        event["reused"] = True
        step.emit(event)
        return exchange
    exchange = await _send(step, model, request, listener, set_aside)
    if not (exchange.reply.failure or is_blank(exchange)):
        await test.keep_reply(digest, reuse.write(exchange))
    return exchange


def is_blank(exchange: ModelExchange) -> bool:
    """Text inside a caught tag is something that the graph asked for."""
    texts = (text for port, text in exchange.written.items() if port != THINKING)
    return not exchange.reply.tool_calls and not any(map(str.strip, texts))


async def _send(
    step: Step, model: Model, request: ChatRequest, listener: ReplyListener, set_aside: list[str]
) -> ModelExchange:
    from graphs.providers import client

    started, reply, cut = step.run.clock(), Reply(), True
    sent: list[dict[str, Any]] = []
    fault: Failure | None = None
    try:
        watcher = Watcher(step.waiting, sent.append, step.note)
        reply = await client.chat(model.connection, request, listener, watcher, model.learnt, bool(model.fallback))
        listener.splitter.finish()
        cut = False
        fallback.note_success(model)
    except Failure as failure:
        fallback.note_failure(model, fault := failure)
        raise
    finally:
        exchange = ModelExchange(sent[-1] if sent else {}, listener.written, reply)
        if sent:
            event = _as_event(step, model, exchange, started, set_aside)
            event["cut"] = cut
            if fault:
                event["fault"], event["too_long"] = str(fault), isinstance(fault, ContextOverflow)
            step.emit(event)
    return exchange


def _as_event(step: Step, model: Model, exchange: ModelExchange, started: float, set_aside: list[str]) -> ModelCall:
    event: ModelCall = {
        "event": "model_call",
        **step.stamp(),
        "request": exchange.body,
        "input_tokens": exchange.reply.input_tokens,
        "output_tokens": exchange.reply.output_tokens,
        "started": started,
        "starter": model.connection.is_builtin and builtin.is_starter(model.connection.model),
        "written": exchange.written,
        "cut": False,
        "at_limit": exchange.reply.out_of_tokens,
        "within": step.enclosing_call,
    }
    if set_aside:
        event["set_aside"] = set_aside
    return event
