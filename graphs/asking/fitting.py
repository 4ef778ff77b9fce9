"""Makes one prompt into a request that a model's context can hold.

Tool results give way first, and before the context is full. Earlier turns go only when the provider refuses a
request, or to keep within a size that the LLM node states.
"""

import math
from dataclasses import replace

from graphs.asking import last_step
from graphs.asking.earlier_turns import TurnsToSend
from graphs.asking.model import Model
from graphs.asking.prompt import Prompt
from graphs.asking.set_aside import Rounds
from graphs.engine.fairness import in_thread
from graphs.engine.step import Step
from graphs.inputs import contents
from graphs.providers.messages import ChatRequest, Message, Reply, ToolSpec
from graphs.providers.sizes import PICTURE_BYTES, size_of, size_of_tools

FEW_CHARS = 3_000  # of calls and results. So few fit any context, and are worth neither a look-up nor a thread
CALL_CHARS = 100  # its id and its name
LEAST_SHARE_FOR_ROUNDS = 0.25  # of the room, however much the earlier turns take


class Fitting:
    """One prompt on its way to one model. `prompt` has its attachments opened."""

    def __init__(self, step: Step, model: Model, prompt: Prompt, reader: ToolSpec | None) -> None:
        self._step = step
        self._model = model
        self._prompt = prompt
        self._reader = reader  # the tool that reads a result again. It is offered once there is a need
        self.turns = TurnsToSend(len(prompt.earlier))
        self.set_aside = prompt.set_aside
        self.is_shortened = False
        self.newly_set_aside: list[str] = []  # by the latest request
        self._traced = prompt.set_aside
        self._sent: ChatRequest | None = None
        self._has_rounds = sum(map(_chars_of_rounds, (*prompt.earlier, prompt.current))) > FEW_CHARS

    async def request(self, asked: ChatRequest) -> ChatRequest:
        """`asked` with its messages."""
        if self._has_rounds:
            await self._look_up_the_size()
        request = await self._build(asked)
        while self._model.room.stated and self.turns.indexes and _size_of(request) > self._room:
            await self._drop_turns(request)
            request = await self._build(asked)
        self._sent = request
        if self._has_rounds and self._traced != self.set_aside:
            self.newly_set_aside = await in_thread(self._changes_since_traced)
        else:
            self.newly_set_aside = []
        return replace(request, messages=await contents.with_pictures_of_tools(self._step, request.messages))

    def note_accepted(self, reply: Reply) -> None:
        if self._has_rounds and self._sent:
            self._model.room.note_accepted(_size_of(self._sent), reply.input_tokens)

    def has_filled_the_context(self, reply: Reply) -> bool:
        """Some servers take a request that leaves next to no room, and then cut the reply."""
        size, limit = self._model.room.known or math.inf, self._model.max_tokens or math.inf
        is_full = reply.input_tokens + reply.output_tokens >= size * 0.95 and reply.input_tokens > size / 2
        return self._has_rounds and reply.out_of_tokens and reply.output_tokens < limit and is_full

    async def shorten(self, asked: ChatRequest, context_size: int | None = None) -> bool:
        """After the latest request has proved too long. Returns whether there is a shorter one."""
        from graphs.providers import context_sizes

        assert self._sent
        model, refused = self._model, _size_of(self._sent)
        model.room.note_refused(refused)
        if context_size:
            model.room.known = context_size
            context_sizes.learn(model.connection, model.name, context_size)
        turns_fill_it = self.turns.indexes and self._size_of_the_rest(asked, self._rounds()) > self._room / 2
        if not turns_fill_it and _size_of(await self._build(asked)) < refused:
            return True
        if not self.turns.indexes:
            return False
        await self._drop_turns(self._sent)
        return True

    @property
    def _room(self) -> float:
        return self._model.room.in_bytes(self._model.max_tokens)

    async def _look_up_the_size(self) -> None:
        from graphs.providers import context_sizes

        room = self._model.room
        if not room.was_looked_up:
            room.known = room.known or await context_sizes.of(self._model.connection, self._model.name)
            room.was_looked_up = True

    async def _build(self, asked: ChatRequest) -> ChatRequest:
        earlier, current = self._earlier(), self._prompt.current
        if self._has_rounds:
            *earlier, current = await in_thread(self._shown_turns, asked)
        if not asked.may_call:
            current = last_step.with_the_order_to_answer(current)
        reader = self._reader if self.is_shortened and self._reader not in asked.tools else None
        tools = (*asked.tools, reader) if reader else asked.tools
        return replace(asked, messages=replace(self._prompt, earlier=earlier, current=current).messages(), tools=tools)

    def _shown_turns(self, asked: ChatRequest) -> list[list[Message]]:
        rounds = self._rounds()
        if self._room < math.inf:
            room = max(self._room - self._size_of_the_rest(asked, rounds), self._room * LEAST_SHARE_FOR_ROUNDS)
            if rounds.size(self.set_aside) > room:
                self.set_aside = rounds.fitted(self.set_aside, room)
        self.is_shortened = bool(rounds.lacking(self.set_aside))
        return rounds.shown(self.set_aside)

    def _changes_since_traced(self) -> list[str]:
        rounds = self._rounds()
        before, self._traced = rounds.lacking(self._traced), self.set_aside
        return [call for key, call in rounds.lacking(self.set_aside).items() if key not in before]

    async def _drop_turns(self, request: ChatRequest) -> None:
        earlier = self._prompt.earlier
        if self._has_rounds:
            rounds = Rounds([*earlier, self._prompt.current], self._prompt.results)
            earlier = (await in_thread(rounds.shown, self.set_aside))[:-1]
        sizes = list(map(size_of, earlier))
        self.turns.shorten(sizes, max(0, _size_of(request) - sum(sizes[index] for index in self.turns.indexes)))

    def _earlier(self) -> list[list[Message]]:
        return [self._prompt.earlier[index] for index in self.turns.indexes]

    def _rounds(self) -> Rounds:
        return Rounds([*self._earlier(), self._prompt.current], self._prompt.results, self._prompt.instructing_tools)

    def _size_of_the_rest(self, asked: ChatRequest, rounds: Rounds) -> int:
        instructions = replace(self._prompt, earlier=[], current=[]).messages()
        tools = {tool.name: tool for tool in (*asked.tools, self._reader) if tool}
        return size_of(instructions) + size_of_tools(tools.values()) + rounds.size_of_the_rest()


def _size_of(request: ChatRequest) -> int:
    return size_of(request.messages) + size_of_tools(request.tools)


def _chars_of_rounds(turn: list[Message]) -> int:
    calls = (call["function"]["arguments"] for each in turn for call in each.get("tool_calls", ()))
    results = [each for each in turn if each["role"] == "tool"]
    pictures = sum(len(each.get("files", ())) for each in results)
    return (
        sum(len(call) + CALL_CHARS for call in calls)
        + sum(len(each["content"]) for each in results)
        + pictures * PICTURE_BYTES
    )
