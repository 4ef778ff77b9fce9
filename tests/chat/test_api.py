"""The endpoint, through the official client and the real server."""

import json
import urllib.request

import openai
import pytest

from tests.support.graphs import CHAT, document, node
from tests.support.provider import DROP, Pause, Refuse, finish, tool_call
from tests.support.server import until

AGENT = "start.output>agent.input model.llm>agent.llm agent.output>out.input"
AGENT += " notes.memory>agent.memory calc.extension>agent.extensions"
GRAPHS = {
    "chat": document(f"{CHAT} past.data>reply.history reply.thinking>side.input", "chat", side=node("extra_section")),
    "whole": document(f"{CHAT}=off", "whole"),
    "agent": document(AGENT, "agent", notes=node("window_memory", turns=1), calc=node("tool_calculator")),
    "two": document(
        f"{CHAT} start.output>b.input model.llm>b.llm b.output>out.input", "two", b=node("llm_response", system="B")
    ),
    "short": document(f"{CHAT} past.data>reply.history", "short", past=node("chat_history", limit=1)),
    "helper": document(
        "start.data>t.data t.output>out.input", "helper", t=node("template", template="frozen {{ data.variables.x }}")
    ),
    "caller": document("start.output>sub.input sub.output>out.input", "caller", sub=node("subgraph", graph="helper")),
}
SET_UP = """
import json
import urllib.request
from django.contrib.auth.models import User
from graphs.editing import edits, library
from graphs.engine import graphfile
from graphs.publishing import launches
ada = User.objects.get(username="ada")
files = {name: graphfile.from_document(document) for name, document in json.loads(%r).items()}
made = {name: library.create_graph(ada.home_team, ada, file) for name, file in files.items()}
for name, graph in made.items():
    if name != "helper":
        launches.publish(graph, ada)
edits.apply(made["helper"], ada, {"op": "settings", "node": "t", "settings": {"template": "the draft moved on"}})
print(json.dumps({name: str(graph.pk) for name, graph in made.items()}))
"""
HELLO = [{"role": "user", "content": "hello there"}]


@pytest.fixture(autouse=True)
def _other_threads_see_the_database():
    """The server has a database of its own."""


@pytest.fixture(scope="module")
def site(new_site):
    site = new_site()
    site.ids = json.loads(site.command("shell", "--command", SET_UP % json.dumps(GRAPHS)).stdout.splitlines()[-1])
    site.client_of = lambda user: openai.OpenAI(
        base_url=f"{site.url}/v1", api_key=site.command("token", user).stdout.split()[-1]
    )
    site.client = site.client_of("ada")
    yield site
    site.close()


@pytest.fixture
def ask(site, provider):
    return lambda name, messages=HELLO, **more: site.client.chat.completions.create(
        model=site.ids[name], messages=messages, **more
    )


def contents(stream):
    return (chunk.choices[0].delta.content for chunk in stream if chunk.choices and chunk.choices[0].delta.content)


def test_the_models_are_the_published_graphs_that_one_can_open(site):
    assert {model.id for model in site.client.models.list()} == set(site.ids.values()) - {site.ids["helper"]}
    assert site.client.models.retrieve(site.ids["chat"]).name == "chat"
    outsider = site.client_of("bob")
    assert not outsider.models.list().data
    with pytest.raises(openai.NotFoundError):
        outsider.chat.completions.create(model=site.ids["chat"], messages=HELLO)
    site.command("token", "bob", "--revoke", "Command line")
    with pytest.raises(openai.AuthenticationError):
        outsider.models.list()


def test_an_answer_has_its_reasoning_and_usage(ask, provider):
    provider.script({"reasoning_content": "hm"}, "Hi", "!")
    reply = ask("chat")
    assert (reply.choices[0].message.content, reply.choices[0].message.reasoning_content) == ("Hi!", "hm")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens, reply.usage.total_tokens) == (11, 7, 18)


def test_tokens_stream_as_they_are_written(ask, provider):
    provider.script({"reasoning_content": "hm"}, thought := Pause(), "one", rest := Pause(), " two")
    stream = ask("chat", stream=True, stream_options={"include_usage": True})
    assert next(stream).choices[0].delta.reasoning_content == "hm"
    thought.set()
    assert next(stream).choices[0].delta.content == "one"
    rest.set()
    two, end, usage = stream
    assert (two.choices[0].delta.content, end.choices[0].finish_reason, usage.usage.total_tokens) == (
        " two",
        "stop",
        18,
    )


def test_the_stream_switch_is_obeyed(ask):
    assert list(contents(ask("whole", stream=True))) == ["echo: hello there"]


@pytest.mark.parametrize("name", ["chat", "agent"])
def test_earlier_messages_are_the_history_and_seed_the_memory(ask, provider, name):
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "one"}]},
        {"role": "assistant", "content": "two"},
        *HELLO,
    ]
    ask(name, messages)
    assert [message["content"] for message in provider.requests[-1]["messages"]] == ["one", "two", "hello there"]


def test_parallel_answers_come_one_after_another_in_the_plans_order(ask, provider):
    class AfterTheOther(Pause):
        def is_set(self):
            return len(provider.seen) == 2

    provider.respond = lambda body: ["b1", " b2"] if len(body["messages"]) == 2 else [AfterTheOther(), *["a"] * 200]
    assert "".join(contents(ask("two", stream=True))) == "a" * 200 + "\n\nb1 b2"


def test_text_that_is_taken_back_is_followed_by_a_blank_line(ask, provider):
    provider.script("Let me see.", go := Pause(), tool_call("calculator", {"expression": "6*7"}))
    stream = contents(ask("agent", stream=True))
    assert next(stream) == "Let me see."
    go.set()
    assert "".join(stream) == "\n\ntool said: 42"


def test_publishing_froze_the_called_graph_and_metadata_sets_variables(ask):
    assert ask("caller", metadata={"x": "7"}).choices[0].message.content == "frozen 7"


def test_errors_have_openais_shape_and_a_failed_run_is_not_repeated(ask, provider):
    provider.script(Refuse(400))
    with pytest.raises(openai.InternalServerError, match="“LLM response” failed") as caught:
        ask("chat", stream=True)
    assert caught.value.code == "run_failed" and len(provider.requests) == 1
    provider.script("half", go := Pause(), DROP)
    stream = contents(ask("chat", stream=True))
    assert next(stream) == "half"
    go.set()
    with pytest.raises(openai.APIError, match="“LLM response” failed"):
        next(stream)
    for messages in (
        [],
        [{"role": "assistant", "content": "x"}],
        [{"role": "user", "content": [{"type": "image_url"}]}],
    ):
        with pytest.raises(openai.BadRequestError) as caught:
            ask("chat", messages)
        assert caught.value.param == "messages"


def test_hanging_up_closes_the_providers_request(ask, provider):
    provider.script("one", Pause())
    with ask("chat", stream=True) as stream:
        assert next(contents(stream)) == "one"
    until(provider.seen[0].closed_early.is_set)


@pytest.mark.parametrize("name", ["short", "agent"])
def test_a_callers_system_messages_become_one_and_outlast_any_window(ask, provider, name):
    turns = [{"role": role, "content": role} for role in ("user", "assistant") * 2]
    ask(name, [{"role": "system", "content": "First."}, *turns, *HELLO, {"role": "developer", "content": "Last."}])
    first, *rest = provider.requests[-1]["messages"]
    assert (first, rest[-1]) == ({"role": "system", "content": "First.\n\nLast."}, HELLO[0])
    assert "system" not in [each["role"] for each in rest]


def test_an_answer_that_was_cut_ends_with_length(ask, provider):
    provider.script("half", finish("length"))
    assert ask("chat").choices[0].finish_reason == "length"


def test_a_graphs_name_is_a_model_for_those_who_can_open_it(site, provider):
    assert site.client.chat.completions.create(model="whole", messages=HELLO).model == "whole"
    assert site.client.models.retrieve("whole").id == site.ids["whole"]
    with pytest.raises(openai.NotFoundError):
        site.client_of("bob").chat.completions.create(model="whole", messages=HELLO)


def test_a_page_of_another_site_may_call(site):
    asked = {"Origin": "https://app.example.com", "Access-Control-Request-Headers": "authorization,x-stainless-os"}
    answer = urllib.request.urlopen(
        urllib.request.Request(f"{site.url}/v1/chat/completions", None, asked, method="OPTIONS")
    )
    assert (answer.status, answer.headers["Access-Control-Allow-Headers"]) == (204, "authorization,x-stainless-os")
    assert site.client.models.with_raw_response.list().headers["Access-Control-Allow-Origin"] == "*"
