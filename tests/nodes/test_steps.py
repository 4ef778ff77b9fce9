"""The node types that have no file of their own."""

import json
import re

import pytest

from graphs.engine.phrases import Failure
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.tool_calculator import calculate
from tests.support.graphs import CHAT, node
from tests.support.provider import Refuse, tool_call
from tests.support.running import Talk, World, constant, plan, run, run_step

NUMBER = {"type": "object", "properties": {"a": {"type": "integer"}}, "required": ["a"]}
PASSAGE = {"text": "cats purr", "source": "pets.md", "page": None, "score": 0.5}
LIBRARY = World(passages={"pets": [PASSAGE, PASSAGE | {"text": "cats hunt"}]})


def structured():
    return run(CHAT, reply=node("structured_output_llm", schema=NUMBER))


async def tool_result(provider, tool, name, **arguments):
    provider.script(tool_call(name, arguments))
    wires = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions"
    return (await run(wires, world=LIBRARY, tool=tool)).of("tool_returned")[0]["result"]


@pytest.mark.parametrize("key", CATALOGUE)
def test_a_new_node_lacks_only_what_has_no_default(key):
    faults = plan("", it=node(key)).nodes["it"].faults
    assert all(str(fault).endswith(("It must be filled in.", "or give its address.")) for fault in faults.values())


async def test_entry_gives_variables_over_their_defaults():
    talk = Talk("start.data>out.input", start=node("entry", variables={"a": 1, "b": 2}), memo=node("note", text="x"))
    turn = await talk.say("hi", variables={"b": 3}, conversation="c", user="ada")
    assert json.loads(turn.answer) == {
        "message": "hi",
        "variables": {"a": 1, "b": 3},
        "conversation": "c",
        "user": "ada",
        "account": "",
    }


@pytest.mark.parametrize(("message", "port"), [("ab", "case_a"), ("b", "case_b"), ("c", "default")])
async def test_switch_fires_the_first_true_case(message, port):
    cases = [{"name": name, "expression": f"'{name}' in input"} for name in "ab"]
    turn = await run("start.output>it.input", message, it=node("switch", cases=cases))
    assert turn.of("node_finished", node="it", fired=[port], output=message)


@pytest.mark.parametrize(("limit", "sent"), [(None, 5), (2, 3), (0, 1)])
async def test_history_reaches_the_model(provider, limit, sent):
    talk = Talk(CHAT + " past.data>reply.history", past=node("chat_history", limit=limit))
    for message in "abc":
        await talk.say(message)
    said = [message["content"] for message in provider.requests[-1]["messages"]]
    assert said == ["a", "echo: a", "b", "echo: b", "c"][-sent:]


async def test_braces_in_a_prompt_reach_the_model_unchanged(provider):
    prompt = 'Reply {"foo": "bar"} or {{ x }} {% y %} %(z)s'
    await run(CHAT, prompt, reply=node("llm_response", system=prompt))
    assert provider.requests[0]["messages"] == [
        {"role": "system", "content": prompt},
        {"role": "user", "content": prompt},
    ]


async def test_the_llm_node_and_a_wired_system_prompt_shape_the_request(provider):
    model = node("llm", model="big", temperature=0, max_tokens=9)
    await run(
        CHAT + " k.data>reply.system", model=model, k=constant("Wired."), reply=node("llm_response", system="Own.")
    )
    [sent] = provider.requests
    assert (sent["model"], sent["temperature"], sent["max_tokens"]) == ("big", 0, 9)
    assert sent["messages"][0]["content"] == "Wired."


@pytest.mark.parametrize("reply", ['<think>{"a":1}</think>{"a":2}', 'Here:\n```json\n{"a": 2}\n```'])
async def test_structured_output_reads_past_thinking_and_fences(provider, reply):
    provider.script(*reply)
    assert (await structured()).output("reply") == {"a": 2}
    assert provider.requests[0]["response_format"]["json_schema"]["schema"] == NUMBER


async def test_structured_output_is_repaired(provider):
    provider.script('{"a": "two"}')
    provider.script('{"a": 2}')
    assert (await structured()).output("reply") == {"a": 2}
    assert "'two' is not of type 'integer'" in provider.requests[1]["messages"][-1]["content"]


async def test_structured_output_gives_up(provider):
    assert "after 2 repairs" in (await structured()).error
    assert len(provider.requests) == 3


async def test_structured_output_does_without_a_native_mode(provider):
    provider.script(Refuse(400))
    provider.script('{"a": 2}')
    assert (await structured()).output("reply") == {"a": 2}
    assert "response_format" not in provider.requests[1]


@pytest.mark.parametrize("schema", ["text", {"type": "word"}, {"pattern": "("}, {"pattern": "a{99999999999}"}])
def test_a_faulty_schema_is_a_bad_setting(schema):
    assert [each.code for each in plan(reply=node("structured_output_llm", schema=schema)).errors] == ["bad_setting"]


async def test_a_schema_fetches_nothing(provider):
    provider.script("{}")
    turn = await run(CHAT, reply=node("structured_output_llm", schema={"$ref": f"{provider.origin}/schema"}))
    assert ("cannot be used" in turn.error, len(provider.seen)) == (True, 1)


async def test_embed_text_gives_a_vector_for_each_text(provider):
    async def embed(value):
        wires = "k.data>it.input how.embedding_config>it.embedding_config"
        turn = await run(wires, start=node("entry"), k=constant(value), it=node("embed_text"), how=node("embedding"))
        return turn.output("it")

    assert [sum(vector) for vector in await embed(["word " * count for count in range(40)])] == list(range(40))
    assert (sum(await embed("two words")), await embed([])) == (2, [])
    assert provider.seen[-1].body["model"] == "scripted-embedding"


async def test_rerank_puts_the_best_first_and_keeps_a_passages_source(provider):
    nodes = {"k": constant(["dogs", PASSAGE, "cats"]), "it": node("rerank", top_n=2), "start": node("entry")}
    wires = "k.data>it.input how.rerank_config>it.rerank_config"
    turn = await run(wires, "do cats purr", how=node("rerank_config", model="ranker"), **nodes)
    assert turn.output("it") == [PASSAGE | {"score": 2}, {"text": "cats", "score": 1}]


async def test_knowledge_is_searched_by_a_step_and_by_a_tool(provider):
    turn = await run_step(node("knowledge_search", knowledge="pets", top_k=1), "cats", world=LIBRARY)
    found = await tool_result(provider, node("tool_knowledge", knowledge="pets"), "search_knowledge", query="purr")
    assert turn.output("it") == json.loads(found) == [PASSAGE]


async def test_the_date_tool(provider):
    told = await tool_result(provider, node("tool_datetime"), "datetime", timezone="Asia/Tokyo")
    assert re.fullmatch(r"\w+day, [\d-]{10}T[\d:]{8}\+09:00 \(Asia/Tokyo\)", told)
    assert "not a time zone" in await tool_result(provider, node("tool_datetime"), "datetime", timezone="Mars")


async def test_the_code_tool_reads_its_parameters(provider):
    tool = node(
        "tool_code", parameters=[{"name": "n", "type": "integer"}, {"name": "spare", "required": False}], code="n * 2"
    )
    result = await tool_result(provider, tool, "code", n=21)
    assert result == "42"


@pytest.mark.parametrize(
    ("expression", "result"),
    [("17 * 23", "391"), ("0.1 + 0.2", "0.3"), ("6 / 3", "2"), ("-2 ^ 10", "-1024"), ("max(sqrt(16), pi)", "4")],
)
async def test_the_calculator(expression, result):
    assert await calculate({"expression": expression}) == result


@pytest.mark.parametrize(
    "expression", ["9**9**9", "open('x')", "'a' * 9", "1e999", "(-1) ** 0.5", "2 +", "", "*".join(["9**999"] * 70)]
)
async def test_the_calculator_refuses_all_else(expression):
    with pytest.raises(Failure, match="cannot be calculated"):
        await calculate({"expression": expression})
