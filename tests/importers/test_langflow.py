import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.engine.graphfile import write
from graphs.importers.reading import read
from tests.importers.langflow import component, file
from tests.importers.test_dify import missing, said, talk_to
from tests.support.provider import tool_call
from tests.support.running import World

MODEL = component("LanguageModelComponent", model=[{"name": "gpt-4o"}], temperature=0.1)
ROWS = [{"name": "city", "type": "str", "description": "Where", "multiple": "False"}]


def prompt(template, **fields):
    return component("Prompt Template", template=template, **fields)


async def test_a_prompt_becomes_the_models_instructions_and_its_reply_streams(provider):
    edges = "chat.message>m.input_value p.prompt>m.system_message chat.message>p.asked m.text_output>out.input_value"
    talk = talk_to(file(edges, m=MODEL, p=prompt('Be {tone} on {asked}, as {{"a": {{}}}}.', tone="{{kind}}")))
    assert "".join((await talk.say("cats")).tokens()) == "echo: cats"
    assert said(provider.requests[0])[0] == ("system", 'Be {{kind}} on cats, as {"a": {}}.')
    assert sorted(node.type for node in talk.plan.graph.nodes) == ["entry", "exit", "llm", "llm_response"]


async def test_without_a_chat_it_is_a_form(provider):
    edges = "topic.text>p.topic p.prompt>m.input_value m.text_output>out.input_value"
    talk = talk_to(
        file(edges, topic=component("TextInput", input_value="cats"), p=prompt("{n} on {topic}", n="A poem"), m=MODEL)
    )
    assert talk.plan.entry.settings["form"]
    assert (await talk.say("", variables={"n": "A song"})).answer == "echo: A song on cats"


async def test_the_history_is_text_in_a_prompt(provider):
    edges = "past.messages_text>p.past chat.message>p.now p.prompt>m.input_value m.text_output>out.input_value"
    talk = talk_to(file(edges, past=component("Memory", n_messages=2), p=prompt("{past}> {now}"), m=MODEL))
    await talk.say("one")
    assert (await talk.say("two")).answer == "echo: User: one\nAI: echo: > one\n> two"


async def test_an_agent_hands_a_task_to_another_which_calculates(provider):
    edges = "chat.message>lead.input_value aide.component_as_tool>lead.tools sum.component_as_tool>aide.tools"
    aide = component("Agent", system_prompt="Count", tools_metadata=[{"name": "counter", "description": "Counts"}])
    nodes = {"lead": component("Agent"), "aide": aide, "sum": component("CalculatorComponent"), "m": MODEL}
    provider.script(tool_call("counter", {"task": "6*7"}))
    provider.script(tool_call("calculator", {"expression": "6*7"}))
    talk = talk_to(file(f"{edges} m.model_output>lead.model lead.response>out.input_value", **nodes))
    assert (await talk.say()).answer == "tool said: tool said: 42"
    assert provider.requests[0]["temperature"] == 0.1


@pytest.mark.parametrize(
    ("operator", "sought", "message", "is_true"),
    [
        ("contains", "CAT", "a cat", True),
        ("equals", "cat", "a cat", False),
        ("regex", "c|x", "a cat", False),
        ("greater than", "9", "10", True),
        ("less than", "9", "few", False),
    ],
)
async def test_only_the_branch_that_the_router_takes_runs(operator, sought, message, is_true):
    edges = "chat.message>r.input_text r.true_result>p.a chat.message>p.b p.prompt>out.input_value"
    edges += " r.false_result>no.input_value"
    router = component("ConditionalRouter", operator=operator, match_text=sought, false_case_message="No")
    turn = await talk_to(file(edges, r=router, p=prompt("{a}/{b}"), no=component("ChatOutput"))).say(message)
    assert turn.answer == (f"{message}/{message}" if is_true else "No")


async def test_a_loop_goes_through_what_structured_output_found(provider):
    edges = (
        "chat.message>s.input_value s.dataframe_output>each.data each.item>line.input_data "
        "line.parsed_text>m.input_value m.text_output>each.item "
        "each.done>all.input_data all.parsed_text>out.input_value"
    )
    parsers = {
        key: component("ParserComponent", pattern=text, sep=";")
        for key, text in (("line", "In {city}"), ("all", "{text}"))
    }
    nodes = {"s": component("StructuredOutput", output_schema=ROWS), "each": component("LoopComponent"), "m": MODEL}
    provider.script('{"results": [{"city": "Oslo"}, {"city": "Rome"}]}')
    assert (await talk_to(file(edges, **nodes, **parsers)).say()).answer == "echo: In Oslo;echo: In Rome"


async def test_a_store_of_vectors_becomes_knowledge_and_its_filling_is_reported():
    edges = (
        "doc.message>split.data_inputs split.dataframe>store.ingest_data e.embeddings>store.embedding "
        "chat.message>store.search_query store.dataframe>text.input_data text.parsed_text>out.input_value"
    )
    nodes = {"doc": component("File"), "split": component("SplitText"), "e": component("OpenAIEmbeddings")}
    nodes |= {
        "store": component("Chroma", collection_name="Docs"),
        "text": component("ParserComponent", pattern="- {text}"),
    }
    talk = talk_to(content := file(edges, **nodes), World(passages={"Docs": [{"text": "open at 9", "score": 1}]}))
    assert (await talk.say("open")).answer == "- open at 9"
    assert "File, SplitText, OpenAIEmbeddings" in str(read(content).notes())


async def test_a_request_and_a_sum_are_steps():
    async def handle(request):
        return web.json_response(f"{request.query['a']} * {(await request.json())['b']}")

    async with RawTestServer(handle) as server:
        given = {"query_params": {"a": 6}, "body": [{"key": "b", "value": "7"}]}
        call = component("APIRequest", method="POST", url_input=str(server.make_url("/")), **given)
        edges = "call.data>sum.expression sum.result>out.input_value"
        assert (await talk_to(file(edges, call=call, sum=component("CalculatorComponent"))).say()).answer == "42"


@pytest.mark.parametrize("output", ["prompt>out.input_value", "component_as_tool>agent.tools"])
def test_customised_code_is_reported_and_kept_but_for_its_secrets(output):
    changed = component("Prompt", code='api_key = "hush1hush2"', template="Hi", token_of_mine="short")
    imported = read(file(f"p.{output} agent.response>out.input_value", p=changed, agent=component("Agent")))
    [marked] = [node for node in imported.graph.nodes if node.type.startswith("missing")]
    assert missing(imported) == [(marked.id, "Its code was customised, and Provod does not run that.")]
    assert marked.settings["original"]["code"] == 'api_key = "SECRET_REMOVED"'
    assert "short" not in write(imported.graph)


def test_a_wire_that_is_not_carried_over_is_reported():
    edges = "chat.message>m.input_value t.text>m.temperature m.text_output>out.input_value"
    [(_node, message)] = missing(read(file(edges, m=MODEL, t=component("TextInput"))))
    assert "“temperature”" in message


def test_a_circle_opens_and_is_reported():
    edges = "chat.message>p.a r.false_result>p.b p.prompt>r.input_text r.true_result>out.input_value"
    assert "leads back" in str(missing(read(file(edges, p=prompt("{a}{b}"), r=component("ConditionalRouter")))))
