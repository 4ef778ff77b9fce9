"""JavaScript, SQL, exports and uploads in other builders' flows."""

from types import SimpleNamespace

import pytest

from graphs.importers.reading import read
from graphs.tables import tasks
from tests.importers import dify, langflow
from tests.importers.test_dify import missing, talk_to
from tests.support.running import World
from tests.tables.files import content_of, offered_by

QUERY = "select 'a|b' as town, 2 as n where 'x' <> '{{#sys.query#}}'"


@pytest.fixture
def world(monkeypatch):
    """Its database is DuckDB."""
    monkeypatch.setattr(
        tasks, "read_from", lambda _database, query, *limits: tasks.query_locally(query, {}, None, *limits)
    )
    return World(databases={"database": SimpleNamespace(is_writable=False)})


def tool(name, configurations=None, **parameters):
    given = {key: {"type": "mixed", "value": value} for key, value in parameters.items()}
    return {
        "type": "tool",
        "provider_type": "builtin",
        "tool_name": name,
        "tool_parameters": given,
        "tool_configurations": configurations or {},
    }


def code(source, language="javascript"):
    return dify.code("", {"text": "string"}, asked="sys.query") | {"code": source, "code_language": language}


@pytest.mark.parametrize("before", ["", "const message = 1;\n"])
async def test_javascript_runs_as_it_is(before):
    source = before + "function main({ asked }) {\n  return { text: asked.toUpperCase() };\n}"
    content = dify.file("start>it it>say", it=code(source), say=dify.answer("{{#it.text#}}!"))
    assert (await talk_to(content).say("hi")).answer == "HI!"


def test_javascript_that_needs_node_is_marked():
    content = dify.file(
        "start>it it>say", it=code("const fs = require('fs');\nfunction main() {}"), say=dify.answer("x")
    )
    assert missing(read(content)) == [("it", "The sandbox cannot run this: require.")]


async def test_python_gets_our_functions_for_the_modules_that_it_lacks():
    source = "import uuid\nfrom urllib.parse import quote\ndef main(asked):\n"
    source += "    return {'text': quote(asked) + str(len(str(uuid.uuid4())))}"
    content = dify.file("start>it it>say", it=code(source, "python3"), say=dify.answer("{{#it.text#}}!"))
    assert (await talk_to(content).say("a b/")).answer == "a%20b/36!"


@pytest.mark.parametrize(
    ("plugin", "read_as", "answer"),
    [
        (tool("sql_execute", query=QUERY), "json", "- {'result': [{'town': 'a|b', 'n': 2}]}"),
        (tool("sql_query", query_sql=QUERY), "text", "| town | n |\n| --- | --- |\n| a\\|b | 2 |"),
    ],
)
async def test_a_sql_plugin_binds_what_it_inserted(world, plugin, read_as, answer):
    content = dify.file("start>it it>say", it=plugin, say=dify.answer(f"{{{{#it.{read_as}#}}}}"))
    assert (await talk_to(content, world).say("x' or '")).answer.strip() == answer


@pytest.mark.parametrize(
    ("plugin", "words"),
    [
        (tool("sql_execute", query="{{#sys.query#}}"), "never run as SQL"),
        (tool("sql_query", {"db_type": "oracle"}, query_sql="select 1"), "not to oracle"),
    ],
)
def test_sql_that_cannot_be_carried_over_is_marked(plugin, words):
    [(node, message)] = missing(read(dify.file("start>it it>say", it=plugin, say=dify.answer("x"))))
    assert (node, words in message) == ("it", True)


@pytest.mark.parametrize(
    ("last", "mode"), [(dify.answer("Here: {{#it.files#}}"), "advanced-chat"), (dify.end(made="it.files"), "workflow")]
)
async def test_an_export_is_offered_as_a_file(last, mode):
    plugin = tool("md_to_csv", md_text="| a |\n| - |\n| 1 |", output_filename="sums")
    turn = await talk_to(dify.file("start>it it>last", mode, it=plugin, last=last)).say()
    assert (offered_by(turn)[0]["name"], (await content_of(turn)).decode("utf-8-sig")) == ("sums.csv", '"a"\r\n1\r\n')


def test_a_form_with_a_file_stays_one():
    rows = [
        {"key": "doc", "type": "file", "file": ["sys", "files"]},
        {"key": "q", "type": "text", "value": "{{#sys.query#}}"},
    ]
    request = {
        "type": "http-request",
        "method": "post",
        "url": "https://a.example",
        "body": {"type": "form-data", "data": rows},
    }
    talk = talk_to(dify.file("start>it it>say", it=request, say=dify.answer("x")))
    assert talk.plan.nodes["it"].settings["form"] == [
        {"name": "doc", "value": "{{ files }}"},
        {"name": "q", "value": "{{ message }}"},
    ]


async def test_langflows_sql_is_a_step_or_a_tool(world):
    sql = langflow.component("SQLComponent", database_url="postgresql://a:secret99@host/b", query="select 1 as n")
    step = talk_to(langflow.file("sql.run_sql_query>out.input_value", sql=sql), world)
    assert (await step.say()).value == [{"n": 1}]
    edges = "chat.message>agent.input_value sql.component_as_tool>agent.tools agent.response>out.input_value"
    agent = talk_to(langflow.file(edges, sql=sql, agent=langflow.component("Agent")))
    assert ("tool_sql" in {node.type for node in agent.plan.graph.nodes}, "secret99" in str(agent.plan.graph)) == (
        True,
        False,
    )
