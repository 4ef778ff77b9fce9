"""Each protocol against a server that we did not write: llama.cpp's, with a real model."""

from dataclasses import replace

import pytest

from graphs.providers import client
from graphs.providers.builtin.supervisor import ModelServer
from graphs.providers.connection import BUILTIN, Connection
from graphs.providers.messages import UNWATCHED, ChatRequest, ToolSpec, Watcher, arguments_of, tool_call
from graphs.providers.presets import CHAT_COMPLETIONS, MESSAGES, RESPONSES
from tests.support.graphs import CHAT, node
from tests.support.running import World, constant, run

pytestmark = pytest.mark.slow

CITY = {"type": "object", "properties": {"city": {"enum": ["Paris"]}}, "required": ["city"]}
WEATHER = ToolSpec("weather", "Tells the weather.", CITY)
# It is too small to make a call unless it has seen one.
QUESTION = [
    {"role": "user", "content": "Weather in Paris?"},
    {"role": "assistant", "content": "", "tool_calls": [tool_call("call_0", "weather", '{"city": "Paris"}')]},
    {"role": "tool", "tool_call_id": "call_0", "content": "Rain."},
    {"role": "assistant", "content": "Rain."},
    {"role": "user", "content": "Weather in Paris?"},
]


class Collector:
    def __init__(self):
        self.has_output, self.written = False, ""

    def text(self, text):
        self.has_output, self.written = True, self.written + text

    reasoning = text


@pytest.fixture(scope="module")
def server():
    yield (started := ModelServer("chat"))
    started.stop()


@pytest.fixture(params=[CHAT_COMPLETIONS, RESPONSES, MESSAGES])
async def connection(request, server, model_file):
    async with server.serving(Connection("default", "compatible"), model_file, UNWATCHED.progress) as served:
        # This server drops a kept-alive connection after a stream.
        yield replace(served.connection, protocol=request.param, headers=(("Connection", "close"),))


async def test_a_reply_streams_with_its_system_prompt_and_history(connection):
    history = constant([{"role": "user", "content": "I am Ada."}, {"role": "assistant", "content": "Hello, Ada."}])
    nodes = {"k": history, "model": node("llm", temperature=0), "reply": node("llm_response", system="Be brief.")}
    world = World(connections={"default": connection})
    turn = await run(f"{CHAT} k.data>reply.history", "What is the capital of France?", world, **nodes)
    [call] = turn.of("model_call")
    assert ("Paris" in turn.answer, len(turn.tokens()) > 3, turn.of("note")) == (True, True, [])
    assert call["input_tokens"] > 30 and call["output_tokens"] > 3


async def test_a_reply_that_is_cut_is_marked(connection):
    world = World(connections={"default": connection})
    turn = await run(CHAT, "Tell a long story.", world, model=node("llm", temperature=0, max_tokens=16))
    assert turn.answer and "limit of tokens" in turn.of("note")[0]["text"]


async def test_a_request_that_is_too_long_says_so(connection):
    turn = await run(CHAT, "word " * 9000, World(connections={"default": connection}))
    assert "longer than the model can read" in turn.error


async def test_a_tool_is_called_and_its_result_is_taken(connection):
    request = ChatRequest("m", QUESTION, (WEATHER,), temperature=0, max_tokens=100)
    forced = {"tool_choice": {"type": "any"} if connection.protocol == "messages" else "required"}
    reply = await client.chat(replace(connection, body_fields=forced), request, Collector(), UNWATCHED, [])
    call = reply.tool_calls[0]
    assert (call["function"]["name"], arguments_of(call)) == ("weather", {"city": "Paris"})

    messages = [
        *QUESTION,
        {"role": "assistant", "content": "", "tool_calls": [call], "opaque": reply.opaque},
        {"role": "tool", "tool_call_id": call["id"], "content": "It is snowing. " * 20},
    ]
    later = await client.chat(
        connection, replace(request, messages=messages, max_tokens=16), Collector(), UNWATCHED, []
    )
    assert later.input_tokens > reply.input_tokens + 80


async def test_a_template_with_a_form_for_tools_is_used(model_file, monkeypatch):
    monkeypatch.setenv("PROVOD_LOCAL_MODEL", model_file)
    monkeypatch.setattr("graphs.providers.builtin.CHAT", own := ModelServer("chat"))
    sent = []
    request = ChatRequest("", QUESTION, (WEATHER,), max_tokens=2)
    await client.chat(
        Connection(BUILTIN, BUILTIN), request, Collector(), Watcher(UNWATCHED.progress, sent.append, print), []
    )
    own.stop()
    assert [body["tools"][0]["function"]["name"] for body in sent] == ["weather"]
