"""/v1/responses, wishes for JSON, and Open WebUI's chores, through the real clients and the real server."""

import base64
import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import BaseModel, TypeAdapter

from tests.support.graphs import CHAT, document, node
from tests.support.provider import DROP, Beat, Refuse, finish

GRAPHS = {
    "chat": document(f"{CHAT} past.data>reply.history", "chat"),
    "reader": document(
        "start.output>a.input a.output>out.input", "reader", a=node("template", template="{{ files[0].text }}")
    ),
}
HISTORY = "\n### Chat History:\n<chat_history>\nUSER: Refund order 7\nASSISTANT: Done.\n</chat_history>"


class Town(BaseModel):
    name: str
    people: int


@pytest.fixture(scope="module")
def site(new_site):
    started = new_site()
    for graph in GRAPHS.values():
        started.publish(graph)
    started.access = {"base_url": f"{started.url}/v1", "api_key": started.command("token", "ada").stdout.split()[-1]}
    yield started
    started.close()


@pytest.fixture
def client(site, provider):
    with openai.OpenAI(**site.access, max_retries=0) as opened:
        yield opened


@pytest.fixture
async def agents(site, provider, monkeypatch):
    """On its defaults, but for its traces, which it would send to OpenAI."""
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    import agents

    agents.set_trace_processors([])
    async with openai.AsyncOpenAI(**site.access) as opened:
        agents.set_default_openai_client(opened, use_for_tracing=False)
        yield agents


async def test_the_agents_sdk_talks_streams_and_gets_typed_output(agents, provider):
    agent = agents.Agent(name="Helper", instructions="Be brief.", model="chat")
    first = await agents.Runner.run(agent, "one")
    assert (first.final_output, first.context_wrapper.usage.total_tokens) == ("echo: one", 18)
    second = agents.Runner.run_streamed(agent, [*first.to_input_list(), {"role": "user", "content": "two words"}])
    raw = [each.data async for each in second.stream_events() if each.type == "raw_response_event"]
    assert "".join(each.delta for each in raw if each.type == "response.output_text.delta") == "echo: two words"
    assert second.final_output == "echo: two words"
    assert [each["content"] for each in provider.requests[1]["messages"]] == [
        "Be brief.",
        "one",
        "echo: one",
        "two words",
    ]
    provider.script('Here:\n```json\n{"name": "Riga", "people": 6}\n```')
    assert (await agents.Runner.run(agent.clone(output_type=Town), "town")).final_output == Town(name="Riga", people=6)


def test_the_response_and_each_event_are_of_the_sdks_types(client, provider):
    Response.model_validate_json(client.responses.with_raw_response.create(model="chat", input="hi").text)
    provider.script("Cut", finish("length"))
    with client.responses.with_streaming_response.create(model="chat", input="hi", stream=True) as reply:
        lines = [line.removeprefix("data: ") for line in reply.iter_lines() if line.startswith("data: ")]
    events = list(map(TypeAdapter(ResponseStreamEvent).validate_json, lines))
    assert [each.sequence_number for each in events] == list(range(len(events)))
    assert (events[0].type, events[-1].type) == ("response.created", "response.incomplete")


def test_a_file_in_the_input_is_attached(client):
    part = {
        "type": "input_file",
        "filename": "a.txt",
        "file_data": f"data:text/plain;base64,{base64.b64encode(b'inside').decode()}",
    }
    assert client.responses.create(model="reader", input=[{"role": "user", "content": [part]}]).output_text == "inside"


def test_a_failure_is_an_error_before_the_stream_and_within_it(client, provider):
    provider.script(Refuse(400))
    with pytest.raises(openai.InternalServerError, match="Reference"):
        client.responses.create(model="chat", input="hi", stream=True)
    provider.script("Half", Beat(0.2), DROP)
    provider.script(Refuse(400))
    with pytest.raises(openai.APIError, match="Reference"):
        list(client.responses.create(model="chat", input="hi", stream=True))


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ({"previous_response_id": "resp_1"}, "previous_response_id"),
        ({"background": True}, "background"),
        ({"tool_choice": "required"}, "tool_choice"),
        ({"text": {"format": {"type": "grammar"}}}, "text.format"),
        ({"text": {"format": {"type": "json_schema", "name": "a", "schema": {"type": "thing"}}}}, "text.format"),
        ({"input": [{"type": "item_reference", "id": "msg_1"}]}, "input"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name_and_runs_nothing(client, provider, given, name):
    with pytest.raises(openai.BadRequestError) as refused:
        client.responses.create(**{"model": "chat", "input": "hi"} | given)
    assert refused.value.param == name and not provider.requests


def test_langchains_structured_output_fits_or_is_refused_by_name(site, provider):
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="chat", **site.access).with_structured_output(Town)
    provider.script('{"name": "Riga",', ' "people": 6}')
    assert list(model.stream("town"))[-1] == Town(name="Riga", people=6)
    assert '"people"' in provider.requests[0]["messages"][0]["content"]
    provider.script('{"name": "Riga"}')
    with pytest.raises(openai.BadRequestError, match=r"response_format.*people"):
        model.invoke("town")


@pytest.mark.parametrize(
    ("text", "task", "reply"),
    [
        (f'### Task:\nName it.\nJSON format: {{ "title": "x" }}{HISTORY}', "", {"title": "Refund order 7"}),
        (f'### Task:\nTag it.\nJSON format: {{ "tags": ["x"] }}{HISTORY}', "", {"tags": []}),
        (f'### Task:\nGuess.\nJSON format: {{ "follow_ups": ["x"] }}{HISTORY}', "", {"follow_ups": []}),
        ("A prompt of the administrator's own.", "tags_generation", {"tags": []}),
    ],
)
def test_open_webuis_chores_run_no_graph(client, provider, text, task, reply):
    messages, headers = [{"role": "user", "content": text}], {"X-OpenWebUI-Task": task}
    given = client.chat.completions.create(model="chat", messages=messages, extra_headers=headers)
    assert json.loads(given.choices[0].message.content) == reply and not provider.requests


def test_its_question_about_documents_is_no_chore(client, provider):
    text = f'### Task:\nAnswer from these.\n<context>{{"title": "x"}}{HISTORY}</context>\nWhy?'
    client.chat.completions.create(model="chat", messages=[{"role": "user", "content": text}])
    assert provider.requests
