"""One call of a chat model, on behalf of a step."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from graphs.engine.declaration import Settings
from graphs.engine.events import ModelCall
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.run import EvaluationContext
from graphs.engine.settings import Names
from graphs.engine.step import Step
from graphs.engine.wires import RV, RVT, T, V, WireType
from graphs.inputs import contents
from graphs.providers import builtin
from graphs.providers.connection import Connection
from graphs.providers.context_window import TurnsToSend, size_of
from graphs.providers.messages import ChatRequest, Message, Reply, ToolSpec, Watcher
from graphs.replies import reuse, stored_reply
from graphs.replies.reuse import ModelExchange
from graphs.replies.stored_reply import KeptReply
from graphs.replies.tags import OUTPUT, THINKING, TagSplitter

if TYPE_CHECKING:
    from graphs.providers.remedies import Remedy

FAILED_CALL = "Error: the call failed."

LLM_PORT = Port("llm", link=WireType.LINK_LLM, required=True)
PROMPT_PORTS = (Port("input", RV), Port("system", V))
STREAM_PORTS = (Port(OUTPUT, RVT), Port(THINKING, T, title=_("Thinking")))
CATCH = Names(
    "catch",
    _("Catch tags"),
    placeholder="plan, notes",
    help=_("Text inside one of these tags leaves the output and goes to a port of its own. A tag in code stays."),
)


def catch_ports(settings: Settings) -> Iterable[Port]:
    return (Port(f"catch_{tag}", T) for tag in settings["catch"])


@dataclass(frozen=True)
class Model:
    connection: Connection
    name: str
    temperature: float | None
    max_tokens: int | None
    reasoning: str
    learnt: list["Remedy"] = field(default_factory=list)  # from what the provider has refused in this step
    remarks_in_chat: bool = True  # false where the step has a way round a cut or empty reply


@dataclass
class Prompt:
    system: str
    current: list[Message]
    earlier: list[list[Message]] = field(default_factory=list)  # whole turns, which may be dropped
    holding_errors: list[Message] = field(default_factory=list)  # those of `current` that hold a step's error
    additions: list[str] = field(default_factory=list)  # to the system prompt: a caller's, a summary, a server's
    examples: list[Message] = field(default_factory=list)

    def turn_to_remember(self) -> list[Message]:
        """A call needs its result, but no step's error enters memory."""
        return [each | {"content": FAILED_CALL} if each in self.holding_errors else each for each in self.current]

    def messages(self) -> list[Message]:
        """With one system message, since many models take no more, and only at the start."""
        text = "\n\n".join(filter(None, dict.fromkeys((self.system, *self.additions))))
        system = [{"role": "system", "content": text}] if text else []
        return [*system, *self.examples, *(message for turn in self.earlier for message in turn), *self.current]


@dataclass(frozen=True)
class ModelAnswer:
    text: str
    reply: Reply


class _Listener:
    def __init__(self, step: Step, streams: bool) -> None:
        self._step = step
        self._streams = streams
        self._pieces: defaultdict[str, list[str]] = defaultdict(list)
        self.has_output = False
        self.splitter = TagSplitter(step.settings.get("catch", ()), self.write, self._was_thinking)

    @property
    def written(self) -> dict[str, str]:
        return {port: "".join(pieces) for port, pieces in self._pieces.items()}

    def text(self, text: str) -> None:
        self.has_output = True
        self.splitter.feed(text)

    def reasoning(self, text: str) -> None:
        self.has_output = True
        self.splitter.may_be_thinking = False  # this server sends reasoning apart
        self.write(THINKING, text)

    def write(self, port: str, text: str) -> None:
        self._pieces[port].append(text)
        if self._streams:
            self._step.stream(port, text)

    def _was_thinking(self) -> bool:
        if "".join(self._pieces.get(OUTPUT, ())).count("```") % 2:  # the tag stands in a block of code
            return False
        if self._streams:
            self._step.take_back(OUTPUT)
        if thought := "".join(self._pieces.pop(OUTPUT, ())):
            self.write(THINKING, thought)
        return True


async def ask(
    step: Step,
    model: Model,
    prompt: Prompt,
    *,
    streams: bool = False,
    tools: tuple[ToolSpec, ...] = (),
    schema: dict[str, Any] | None = None,
) -> ModelAnswer:
    """A run that resumes takes the reply from its journal, and streams it again at once.

    Earlier turns that do not fit are removed from the prompt, so that an agent's next call fits at once.
    """
    request = ChatRequest(model.name, [], tools, schema, model.temperature, model.max_tokens, model.reasoning)
    was_called = False

    async def fresh() -> dict[str, Any]:
        nonlocal was_called
        was_called = True
        return stored_reply.write(await _call_for_an_answer(step, model, request, prompt, streams))

    kept = stored_reply.read(await step.once(fresh))
    # A run that resumes after an upgrade may find fewer earlier turns than it did at first.
    prompt.earlier = [prompt.earlier[index] for index in kept.turns if -index <= len(prompt.earlier)]
    if streams and not was_called:
        for port, text in kept.written.items():
            step.stream(port, text)
    return ModelAnswer(kept.written.get(OUTPUT, ""), kept.reply)


async def _call_for_an_answer(
    step: Step, model: Model, request: ChatRequest, prompt: Prompt, streams: bool
) -> KeptReply:
    """A model that writes nothing is asked once more. Silence may be its task, but reasoning alone is a fault."""
    earlier = [await contents.opened(step, turn) for turn in prompt.earlier]
    prompt = replace(prompt, earlier=earlier, current=await contents.opened(step, prompt.current))
    turns = TurnsToSend(list(map(size_of, earlier)), size_of(replace(prompt, earlier=[]).messages()))
    listener = _Listener(step, streams)
    reply = await _call_within_context(step, model, request, prompt, turns, listener)
    if _is_blank(reply, listener.written):
        step.note(_("The model wrote no answer, so it was asked once more."))
        if streams:
            step.take_back(OUTPUT)
        listener = _Listener(step, streams)
        reply = await _call_within_context(step, model, request, prompt, turns, listener)
    if _is_blank(reply, listener.written):
        if reply.reasoning_tokens or listener.written.get(THINKING, "").strip():
            raise Failure(_("The model only reasoned and wrote no answer, twice. Try again, or choose another model."))
        step.note(_("The model wrote nothing."), in_chat=model.remarks_in_chat)
    for remark in turns.remarks():
        step.note(remark, in_chat=True)
    return KeptReply(reply, listener.written, [index - len(earlier) for index in turns.indexes])


def _is_blank(reply: Reply, written: dict[str, str]) -> bool:
    """Text inside a caught tag is something that the graph asked for."""
    return not reply.tool_calls and not any(text.strip() for port, text in written.items() if port != THINKING)


async def _call_within_context(
    step: Step, model: Model, request: ChatRequest, prompt: Prompt, turns: TurnsToSend, listener: _Listener
) -> Reply:
    """Leaves out earlier turns for as long as the model finds the request too long."""
    from graphs.providers.refusals import ContextOverflow

    while True:
        messages = replace(prompt, earlier=[prompt.earlier[index] for index in turns.indexes]).messages()
        try:
            return await _call(step, model, replace(request, messages=messages), listener)
        except ContextOverflow:
            if not turns.indexes or listener.has_output:
                raise
            turns.shorten()


async def _call(step: Step, model: Model, request: ChatRequest, listener: _Listener) -> Reply:
    step.run.count_model_call()
    if step.run.evaluation_context:
        exchange = await _reuse_or_send(step, step.run.evaluation_context, model, request, listener)
    else:
        exchange = await _send(step, model, request, listener)
    _tell_the_ending(step, model, exchange.reply, exchange.written.get(OUTPUT, ""))
    return exchange.reply


async def _reuse_or_send(
    step: Step, evaluation_context: EvaluationContext, model: Model, request: ChatRequest, listener: _Listener
) -> ModelExchange:
    digest = reuse.digest_of(model.connection, request, step.settings.get("catch", ()))
    if saved := await evaluation_context.earlier_reply(digest):
        exchange = reuse.take(saved, model.connection)
        listener.has_output = True
        for port, text in exchange.written.items():
            listener.write(port, text)
        event = _as_event(step, model, exchange._replace(reply=Reply()), step.run.clock(), cut=False)
        event["reused"] = True
        step.emit(event)
        return exchange
    exchange = await _send(step, model, request, listener)
    if not (exchange.reply.failure or _is_blank(exchange.reply, exchange.written)):
        await evaluation_context.keep_reply(digest, reuse.write(exchange))
    return exchange


async def _send(step: Step, model: Model, request: ChatRequest, listener: _Listener) -> ModelExchange:
    from graphs.providers import client

    started, reply, cut = step.run.clock(), Reply(), True
    sent: list[dict[str, Any]] = []
    try:
        watcher = Watcher(step.waiting, sent.append, step.note)
        reply = await client.chat(model.connection, request, listener, watcher, model.learnt)
        listener.splitter.finish()
        cut = False
    finally:
        exchange = ModelExchange(sent[-1] if sent else {}, listener.written, reply)
        if sent:
            step.emit(_as_event(step, model, exchange, started, cut))
    return exchange


def _as_event(step: Step, model: Model, exchange: ModelExchange, started: float, cut: bool) -> ModelCall:
    return {
        "event": "model_call",
        **step.stamp(),
        "request": exchange.body,
        "input_tokens": exchange.reply.input_tokens,
        "output_tokens": exchange.reply.output_tokens,
        "started": started,
        "starter": model.connection.is_builtin and builtin.is_starter(model.connection.model),
        "written": exchange.written,
        "cut": cut,
        "at_limit": exchange.reply.out_of_tokens,
        "within": step.enclosing_call,
    }


def _tell_the_ending(step: Step, model: Model, reply: Reply, text: str) -> None:
    if reply.failure:
        raise Failure(reply.failure)
    if reply.out_of_tokens and reply.tool_calls:  # its arguments may be half written, and still look whole
        raise Failure(
            _("The model used up its tokens in the middle of a tool call. Raise “Max tokens” in its LLM node.")
        )
    if reply.out_of_tokens and not text.strip():
        raise Failure(_("The model used up its tokens before it began to answer. Raise “Max tokens” in its LLM node."))
    for caution in reply.cautions:
        step.note(caution, in_chat=model.remarks_in_chat)
