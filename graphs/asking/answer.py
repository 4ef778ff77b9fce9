"""Gets one answer for a step, from its model or a fallback, or else from the journal of a run that resumes."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from graphs.asking import fallback, last_step
from graphs.asking.call import call, is_blank
from graphs.asking.fitting import Fitting
from graphs.asking.listener import ReplyListener
from graphs.asking.model import Model
from graphs.asking.prompt import Prompt
from graphs.asking.set_aside import SetAside
from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.step import Step
from graphs.inputs import contents
from graphs.providers.messages import ChatRequest, Reply, ToolSpec
from graphs.providers.refusals import ContextOverflow, Refusal
from graphs.replies import stored_reply
from graphs.replies.reuse import ModelExchange
from graphs.replies.stored_reply import KeptReply
from graphs.replies.tags import OUTPUT, THINKING


@dataclass(frozen=True)
class ModelAnswer:
    text: str
    reply: Reply
    offered_the_reader: bool = False


async def ask(
    step: Step,
    model: Model,
    prompt: Prompt,
    *,
    streams: bool = False,
    tools: tuple[ToolSpec, ...] = (),
    schema: dict[str, Any] | None = None,
    may_call: bool = True,
    reader: ToolSpec | None = None,
    remarks_in_chat: bool = True,
) -> ModelAnswer:
    """A run that resumes takes the reply from its journal, and streams it again at once.

    The prompt and the model take on what this call has settled, so that an agent's next call goes on from there: which
    earlier turns and results fit, and which model answers. `reader` is the tool that reads a result which does not fit.
    `remarks_in_chat` is false where the step has a way round a cut or empty reply.
    """
    request = ChatRequest("", [], tools, schema, may_call=may_call)
    asking = _Asking(step, prompt, request, streams, reader, remarks_in_chat)
    kept = stored_reply.read(await step.once(lambda: asking.with_fallbacks(model)))
    # A run that resumes after an upgrade may find fewer earlier turns than it did at first.
    prompt.earlier = [prompt.earlier[index] for index in kept.turns if -index <= len(prompt.earlier)]
    prompt.set_aside = SetAside(**kept.set_aside)
    if model.in_charge not in (None, kept.model):
        prompt.forget_reasoning()
    model.in_charge = min(kept.model, len(model.chain) - 1)
    model.chain[model.in_charge].room.measured = dict(kept.room)
    if streams and not asking.listener:
        for port, text in kept.written.items():
            step.stream(port, text)
    return ModelAnswer(kept.written.get(OUTPUT, ""), kept.reply, bool(kept.set_aside))


@dataclass
class _Asking:
    """One answer that the journal does not hold yet."""

    step: Step
    prompt: Prompt
    request: ChatRequest  # with neither a model nor messages
    streams: bool
    reader: ToolSpec | None
    remarks_in_chat: bool
    listener: ReplyListener | None = None  # of the latest request

    async def with_fallbacks(self, first: Model) -> dict[str, Any]:
        """No model takes over an answer that has begun to stream, unless it may only have led up to a tool call."""
        chain, failures = first.chain, list[Failure]()
        before = chain[first.in_charge or 0]
        for model in fallback.in_order(first):
            if model is not before:
                self.prompt.forget_reasoning()
            try:
                kept = await self._from(model)
            except LimitReached:
                raise
            except Failure as failure:
                model.has_failed = True
                failures.append(failure)
                if not self.request.tools and self.listener and self.listener.has_streamed_an_answer:
                    raise fallback.failure_in_mid_answer(failure, model) from None
            else:
                if model is not before:
                    cause = failures[0].sentence if failures else ""
                    self.step.note(fallback.remark(before, model), self.remarks_in_chat, cause)
                return stored_reply.write(kept._replace(model=chain.index(model)))
        raise fallback.failure_of_all(failures)

    async def _from(self, model: Model) -> KeptReply:
        """A model that writes nothing is asked once more. Silence may be its task, but reasoning alone is a fault."""
        step, prompt = self.step, self.prompt
        opener = contents.Opener(step, 0 if prompt.shortens_sheets else model.room.in_bytes(model.max_tokens) / 2)
        earlier = [await opener.opened(turn) for turn in prompt.earlier]
        opened = replace(prompt, earlier=earlier, current=await opener.opened(prompt.current))
        fitting = Fitting(step, model, opened, self.reader)
        request = replace(self.request, model=model.name, reasoning=model.reasoning)
        request = replace(request, temperature=model.temperature, max_tokens=model.max_tokens)
        try:
            exchange = await self._within_the_context(model, fitting, request, may_shorten=not opener.could_shorten)
        except ContextOverflow:
            if not opener.could_shorten or (self.listener and self.listener.has_output):
                raise
            prompt.shortens_sheets = True  # before any turn is left out
            return await self._from(model)
        if request.forbids_calls and last_step.calls_anyway(exchange):
            step.note(_("The model called a tool when it had to answer, so it was asked once more, with no tools."))
            exchange = await self._within_the_context(model, fitting, request, shows_tools=False)
            if last_step.is_only_a_call(exchange):
                self._take_back()
                raise Failure(_("The model went on calling tools when it had to answer. Choose another model."))
        elif is_blank(exchange):
            step.note(_("The model wrote no answer, so it was asked once more."))
            exchange = await self._within_the_context(model, fitting, request)
        if is_blank(exchange):
            if exchange.reply.reasoning_tokens or exchange.written.get(THINKING, "").strip():
                raise Failure(
                    _("The model only reasoned and wrote no answer, twice. Try again, or choose another model.")
                )
            step.note(_("The model wrote nothing."), in_chat=self.remarks_in_chat)
        for remark in fitting.turns.remarks():
            step.note(remark, in_chat=True)
        turns = [index - len(earlier) for index in fitting.turns.indexes]
        set_aside = asdict(fitting.set_aside) if fitting.is_shortened else {}
        return KeptReply(exchange.reply, exchange.written, turns, set_aside, dict(model.room.measured))

    async def _within_the_context(
        self, model: Model, fitting: Fitting, asked: ChatRequest, shows_tools: bool = True, may_shorten: bool = True
    ) -> ModelExchange:
        """Shortens the request for as long as the model finds it too long."""
        was_cut = False
        while True:
            self._take_back()
            self.listener = listener = ReplyListener(self.step, self.streams)
            request = await fitting.request(asked)
            request = request if shows_tools else last_step.without_tools(request)
            try:
                exchange = await self._call(model, request, listener, fitting.newly_set_aside)
            except ContextOverflow as overflow:
                if listener.has_output or not (may_shorten and await fitting.shorten(asked, overflow.context_size)):
                    raise
            else:
                fitting.note_accepted(exchange.reply)
                if was_cut or not (fitting.has_filled_the_context(exchange.reply) and await fitting.shorten(asked)):
                    self._tell_the_ending(exchange)
                    return exchange
                was_cut = True  # such a reply is paid for, so it is asked for only once more

    async def _call(
        self, model: Model, request: ChatRequest, listener: ReplyListener, set_aside: list[str]
    ) -> ModelExchange:
        """The prompt asks for a schema too, so a provider's own mode for it can be done without."""
        if request.schema and not model.refuses_schemas:
            try:
                return await call(self.step, model, request, listener, set_aside)
            except Refusal as refusal:
                if listener.has_output or refusal.status not in (400, 422):
                    raise
            self.step.note(_("The provider refused its own schema mode, so the prompt alone asks for the schema."))
            model.refuses_schemas = True
        return await call(self.step, model, replace(request, schema=None), listener, set_aside)

    def _take_back(self) -> None:
        if self.listener and self.listener.has_output:
            self.listener.start_over()

    def _tell_the_ending(self, exchange: ModelExchange) -> None:
        reply = exchange.reply
        if reply.failure:
            raise Failure(reply.failure)
        if reply.out_of_tokens and reply.tool_calls:  # its arguments may be half written, and still look whole
            raise Failure(
                _("The model used up its tokens in the middle of a tool call. Raise “Max tokens” in its LLM node.")
            )
        if reply.out_of_tokens and not exchange.written.get(OUTPUT, "").strip():
            raise Failure(
                _("The model used up its tokens before it began to answer. Raise “Max tokens” in its LLM node.")
            )
        for caution in reply.cautions:
            self.step.note(caution, in_chat=self.remarks_in_chat)
