"""Tool calls for a model whose chat template has no form for them.

A very small model cannot weigh everything at once. So it gets one narrow question after another, each with examples and
a reply that is held to a schema: is this small talk, which tool fits, and with which arguments.
`python -m benchmarks.tool_choice` measures a change to any of these words.
"""

import json
import re
from dataclasses import replace
from typing import Any

from graphs.engine.phrases import _
from graphs.engine.values import as_text, parse_json
from graphs.providers.chatting import Chat
from graphs.providers.messages import ChatRequest, Listener, Message, Reply, ToolSpec, arguments_of, tool_call
from graphs.providers.refusals import Refusal

CALLS_PER_TURN = 4
ARGUMENT_TOKENS = 400
MESSAGE_CHARS = 1_000  # these two where a tool is chosen
DESCRIPTION_CHARS = 300
RESULT_CHARS = 12_000  # of all results of a turn together, so that they fit the context

NO_TOOL = "general"
# Added to a word's log-odds. Left alone, the starter takes many short requests for small talk.
LEANING_TO_TASKS = {"task": 1.6}
LEANING_TO_TOOLS = {NO_TOOL: -1.3}

_SORTING = (
    "Sort each message. It is small talk (a greeting, thanks, chatting) "
    "or a task (it asks for a fact, a number or an action)."
)
_SORTED = {
    "Hey, good morning!": "small talk",
    "How much is Apple stock?": "task",
    "Thank you, that helps.": "small talk",
    "Hi, put this into German: cat": "task",
    "What is 48 / 6?": "task",
    "What can you do?": "small talk",
    "Find the refund policy": "task",
    "I am Sam, nice to meet you.": "small talk",
    "Write a line about the sea.": "small talk",
    "Is the museum open today?": "task",
    "Bye for now": "small talk",
    "Спасибо!": "small talk",
    "Когда поезд в Казань?": "task",
}
_NEED_NO_TOOL = ("Who wrote Hamlet?", "Write a line about the sea.", "Why do leaves fall?", "What is a volcano?")


async def ask(chat: Chat, request: ChatRequest, listener: Listener) -> Reply:
    planner = _Planner(chat, request)
    if request.tools and request.may_call and (call := await planner.next_call()):
        reply = Reply([call])
    else:
        # A result must be copied digit for digit.
        temperature = 0 if request.temperature is None and planner.made else request.temperature
        plain = replace(request, messages=_without_calls(request.messages), tools=(), temperature=temperature)
        reply = await chat.ask(plain, listener)
        if sum(len(result) for _call, result in planner.made) > RESULT_CHARS:
            reply.cautions.append(_("The tools' results were too long for the built-in model, and were shortened."))
    reply.input_tokens += planner.input_tokens
    reply.output_tokens += planner.output_tokens
    return reply


async def opens_with_small_talk(chat: Chat, request: ChatRequest) -> bool:
    return await _Planner(chat, request).opens_with_small_talk()


class _Planner:
    """Works out the next call of the turn under way, if it needs one."""

    def __init__(self, chat: Chat, request: ChatRequest) -> None:
        self._chat = chat
        self._request = request
        turn = [message for message, is_fresh in request.with_freshness() if is_fresh]
        self._question = turn[0]["content"].rpartition("</file>\n\n")[2]  # attachments would crowd it out
        self.made = _calls_with_results(turn)
        self.input_tokens = 0
        self.output_tokens = 0

    async def next_call(self) -> dict[str, Any] | None:
        if len(self.made) >= CALLS_PER_TURN or await self.opens_with_small_talk():
            return None
        worked = {_name(call) for call, result in self.made if not result.startswith("Error:")}
        tool = await self._choose_tool()
        # Given a second go at a tool that has worked, it feeds that tool its own result.
        if not tool or tool.name in worked:
            tool = self._cued_tool()
        if not tool:
            return None
        if (arguments := await self._fill_in(tool)) is None:
            return None
        arguments = self._without_guesses(arguments, tool)
        is_a_repeat = any(_name(call) == tool.name and arguments_of(call) == arguments for call, _result in self.made)
        return None if is_a_repeat else tool_call(None, tool.name, as_text(arguments))

    def _cued_tool(self) -> ToolSpec | None:
        """One that makes a chart or a file of a result. It may fill in only what is required, or it makes up data."""
        called = {_name(call) for call, _result in self.made}
        for tool in self._request.tools:
            if tool.cue and tool.name not in called and re.search(tool.cue, self._question, re.IGNORECASE):
                required = {name: tool.parameters["properties"][name] for name in tool.parameters.get("required", ())}
                return replace(tool, parameters=tool.parameters | {"properties": required})
        return None

    def _without_guesses(self, arguments: dict[str, Any], tool: ToolSpec) -> dict[str, Any]:
        """It fills in every optional argument, so one stays only if a word of it comes from the conversation.

        For free text, such as a task, it tends to copy the parameter's description. The user's message is better.
        """
        said = set(_words(" ".join(message["content"] for message in self._request.messages)))
        kept = {}
        for name, value in arguments.items():
            if name in tool.parameters.get("required", ()):
                declared = as_text(tool.parameters.get("properties", {}).get(name))
                is_copied = value == "string" or (
                    isinstance(value, str) and len(value.split()) > 2 and value in declared
                )
                kept[name] = self._question if is_copied and "enum" not in declared else value
            elif isinstance(value, bool) or not said.isdisjoint(_words(as_text(value))):
                kept[name] = value
        return kept

    async def opens_with_small_talk(self) -> bool:
        if self.made:
            return False
        kind = await self._pick("kind", _SORTING, list(_SORTED.items()), self._question, LEANING_TO_TASKS)
        return kind == "small talk"

    async def _choose_tool(self) -> ToolSpec | None:
        called = {_name(call) for call, _result in self.made}
        tools = {
            tool.name: tool
            for tool in self._request.tools
            if not tool.cue and (tool.name not in called or tool.parameters.get("properties"))  # or only a repeat
        }
        if not tools:
            return None
        no_tool = NO_TOOL if NO_TOOL not in tools else f"{NO_TOOL}.only"  # no tool's name holds a dot
        listing = "".join(f"- {name}: {tool.description[:DESCRIPTION_CHARS]}\n" for name, tool in tools.items())
        instructions = (
            f"You route messages to tools.\nTools:\n{listing}"
            f"- {no_tool}: Answers questions of general knowledge, and writes texts.\n"
            "Reply with JSON naming the tool for the user's message."
        )
        # The examples of each answer are spread evenly, since it leans to whichever it has just seen.
        placed = []
        for place, (name, tool) in enumerate(tools.items()):
            samples = tool.samples or (tool.description[:DESCRIPTION_CHARS] or name,)
            share = (place + 0.6) / len(tools)
            placed += [((number + share) / len(samples), text, name) for number, text in enumerate(samples)]
        placed += [(place / len(_NEED_NO_TOOL), text, no_tool) for place, text in enumerate(_NEED_NO_TOOL)]
        examples = [(text, name) for _place, text, name in sorted(placed)]
        leaning = {} if self.made else LEANING_TO_TOOLS
        return tools.get(await self._pick("tool", instructions, examples, self._question, leaning))

    async def _fill_in(self, tool: ToolSpec) -> dict[str, Any] | None:
        if not tool.parameters.get("properties"):
            return {}
        instructions = (
            f"You fill in the arguments of the tool {tool.name}. {tool.description}\n"
            f"Its parameters: {as_text(tool.parameters['properties'])}\n"
            "Take the values from the user's message. Do not work out the answer. Reply with JSON."
        )
        conversation = _without_calls(self._request.conversation)[-3:]
        if tool.worked:
            pairs = ((("user", asked), ("assistant", as_text(arguments))) for asked, arguments in tool.worked)
            turns = (*(turn for pair in pairs for turn in pair), ("user", self._question[:MESSAGE_CHARS]))
            conversation = [{"role": role, "content": text} for role, text in turns]
        messages = [{"role": "system", "content": instructions}, *conversation]
        try:
            return await self._answer(messages, tool.parameters | {"type": "object"}, {})
        except Refusal:  # llama.cpp cannot make a grammar of every schema
            return await self._answer(messages, {"type": "object"}, {})

    async def _pick(
        self, key: str, instructions: str, examples: list[tuple[str, str]], message: str, leaning: dict[str, float]
    ) -> str:
        """One of the examples' answers."""
        messages = [{"role": "system", "content": instructions}]
        for asked, answer in examples:
            messages += [
                {"role": "user", "content": asked},
                {"role": "assistant", "content": json.dumps({key: answer})},
            ]
        messages.append({"role": "user", "content": message[:MESSAGE_CHARS]})
        options = list(dict.fromkeys(answer for _asked, answer in examples))
        schema = {"type": "object", "properties": {key: {"enum": options}}, "required": [key]}
        return (await self._answer(messages, schema, leaning) or {}).get(key, "")

    async def _answer(
        self, messages: list[Message], schema: dict[str, Any], leaning: dict[str, float]
    ) -> dict[str, Any] | None:
        fields = {"logit_bias": list(leaning.items()), "chat_template_kwargs": {"enable_thinking": False}}
        chat = replace(self._chat, connection=replace(self._chat.connection, body_fields=fields))
        request = ChatRequest(self._request.model, messages, schema=schema, temperature=0, max_tokens=ARGUMENT_TOKENS)
        collector = _Collector()
        reply = await chat.ask(request, collector)
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        try:
            return parse_json("".join(collector.pieces))
        except ValueError:
            self._chat.watcher.note(_("The model did not finish a tool call, so it answered without it."))
            return None


class _Collector:
    has_output = True  # so that no notice of silence comes and goes for each question

    def __init__(self) -> None:
        self.pieces: list[str] = []

    def text(self, text: str) -> None:
        self.pieces.append(text)

    def reasoning(self, text: str) -> None:
        pass

    def start_over(self) -> None:
        self.pieces.clear()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _name(call: dict[str, Any]) -> str:
    return call["function"]["name"]


def _calls_with_results(turn: list[Message]) -> list[tuple[dict[str, Any], str]]:
    calls = [call for message in turn for call in message.get("tool_calls", ())]
    results = [message["content"] for message in turn if message["role"] == "tool"]
    return list(zip(calls, results, strict=False))


def _without_calls(messages: list[Message]) -> list[Message]:
    """The same conversation in plain turns: what the tools gave stands in the user's message."""
    turns: list[list[Message]] = []
    for message in messages:
        if message["role"] in ("system", "user") or not turns:
            turns.append([])
        turns[-1].append(message)
    plain = []
    for turn in turns:
        said = [{"role": each["role"], "content": each["content"]} for each in turn if _is_plain(each)]
        if made := _calls_with_results(turn):
            said[0]["content"] = _with_results(said[0]["content"], made)
        plain += said
    return plain


def _is_plain(message: Message) -> bool:
    return message["role"] != "tool" and "tool_calls" not in message


def _with_results(question: str, made: list[tuple[dict[str, Any], str]]) -> str:
    share = RESULT_CHARS // len(made) if sum(len(result) for _call, result in made) > RESULT_CHARS else None
    results = "".join(f"Result from {_name(call)}: {result[:share]}\n" for call, result in made)
    return f"Question: {question}\n{results}\nAnswer the question in a sentence, using this result."
