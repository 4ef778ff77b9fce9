"""Ollama itself, with a real model whose context is 8,192 tokens, and a default of its own that is far smaller."""

import json
import os
import subprocess
from urllib.request import urlopen

import pytest

from graphs.providers.connection import Connection
from tests.support.graphs import CHAT, node
from tests.support.running import World, constant, run
from tests.support.server import until
from tests.support.services import free_port, listening, program

pytestmark = pytest.mark.slow

TEMPLATE = """\
{{ if .Tools }}<|im_start|>system
Tools: {{ .Tools }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}
</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
BRIEF = node("llm", temperature=0, max_tokens=12)


@pytest.fixture(scope="module")
def address(model_file, tmp_path_factory):
    ollama, home, port = program("ollama", "ollama"), tmp_path_factory.mktemp("ollama"), free_port()
    own = {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": "512",
    }
    quietly = {"env": os.environ | own, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (home / "Modelfile").write_text(f'FROM {model_file}\nTEMPLATE """{TEMPLATE}"""\n')
    with subprocess.Popen([ollama, "serve"], **quietly) as server:
        try:
            until(lambda: listening(port))
            subprocess.run([ollama, "create", "small", "--file", home / "Modelfile"], check=True, **quietly)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def served(address, model="small", **more):
    return World(connections={"default": Connection("it", "ollama", f"{address}/v1", model=model, **more)})


def loaded_context(address):
    with urlopen(f"{address}/api/ps") as reply:
        return json.load(reply)["models"][0]["context_length"]


async def test_a_request_that_its_v1_cuts_is_read_whole(address):
    question = "It is a fine day. " * 120 + "What is the capital of France?"
    cut = await run(CHAT, question, served(address, protocol="chat_completions"), model=BRIEF)
    whole = await run(CHAT, question, served(address), model=BRIEF)
    assert "Ollama read only 512 tokens" in str(cut.of("note", in_chat=True))
    assert (whole.of("model_call")[0]["input_tokens"] > 700, "read only" in str(whole.of("note"))) == (True, False)
    assert (len(whole.tokens()) > 1, loaded_context(address)) == (True, 4096)


async def test_past_the_models_size_the_oldest_turn_goes_and_the_larger_context_stays_loaded(address):
    history = constant([{"role": "user", "content": "7" * 9000}, {"role": "assistant", "content": "Noted."}])
    question = "What is the capital of France?"
    turn = await run(f"{CHAT} k.data>reply.history", question, served(address), k=history, model=BRIEF)
    assert ("Paris" in turn.answer, "too long for the model" in str(turn.of("note", in_chat=True))) == (True, True)
    await run(CHAT, question, served(address), model=BRIEF)
    assert loaded_context(address) == 8192


async def test_a_tool_is_called_and_its_result_goes_back(address):
    call = '<tool_call>\n{"name": "weather", "arguments": {"city":"Paris"}}\n</tool_call>'
    examples = [{"role": "user", "content": "Weather in Paris?"}, {"role": "assistant", "content": call}] * 3
    nodes = {
        "agent": node("ai_agent", examples=examples, max_steps=2),
        "model": node("llm", temperature=0, max_tokens=60, reasoning="low"),
        "tool": node("tool_code", name="weather", parameters=[{"name": "city"}], code="'Snow in ' + city"),
    }
    wires = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"
    turn = await run(wires, "Weather in Paris?", served(address), **nodes)
    first, second, *_again = turn.of("model_call")  # so small a model may answer with nothing
    assert [each["result"] for each in turn.of("tool_returned")] == ["Snow in Paris"]
    assert (second["request"]["messages"][-1]["tool_name"], second["cut"]) == ("weather", False)
    assert "think" not in first["request"]  # this model has no reasoning, and Ollama refuses the request for it


async def test_a_structured_reply_is_held_to_its_schema(address):
    schema = {"type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"]}
    turn = await run(CHAT, "Which city?", served(address), reply=node("structured_output_llm", schema=schema))
    assert (turn.value, len(turn.of("model_call"))) == ({"city": "Oslo"}, 1)


async def test_a_model_that_is_not_there_is_named(address):
    assert "model 'large' not found" in (await run(world=served(address, "large"))).error
